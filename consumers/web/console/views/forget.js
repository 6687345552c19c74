// The Stream view's card that removes text. It says how much, and asks first.

import { ask } from "../api.js";
import { byId, html } from "../dom.js";
import { counted } from "../format.js";
import { onSubmit } from "../forms.js";
import { Panel } from "../panel.js";
import { notice, quiet } from "../parts/layout.js";
import { chosenView, describeView } from "../view.js";

const form = byId("forget-form");
const panel = new Panel(byId("forgetting"), draw, { once: true });

/** A count holds only for the phrase and the view that it was made with. */
export const reload = () => panel.clear();
form.addEventListener("input", reload);

const send = (request) => panel.show(async () => ({ request, ...(await ask("forget", request)) }));

onSubmit(form, () => {
  const containing = form.elements.containing.value.trim() || null;
  send({ view: chosenView(), containing, dry_run: true });
});

function draw({ request, view, texts, sentences, tokens, expired_tokens: expired }) {
  const parts = `${counted(sentences, "sentence")}, ${counted(tokens, "token")}`;
  const amount = `${counted(texts, "text")} (${parts})`;
  if (!request.dry_run) {
    const left = `Retention had already dropped ${counted(expired, "token")}. They could not be searched, and still count in the sums of frequent phrases.`;
    return [notice(`Forgot ${amount}.`), expired > 0 && quiet(left)];
  }
  if (!texts) return quiet("No text matches.");
  const phrase = request.containing ? ` with “${request.containing}”` : "";
  const question = `This would forget ${amount}${phrase} in ${describeView(request.view)}. It cannot be undone.`;
  const confirm = ({ target }) => {
    target.disabled = true;
    form.elements.containing.focus();
    send({ ...request, view, dry_run: false });
  };
  const button = html("button", { class: "danger", onclick: confirm }, "Forget for good");
  return html("p", { class: "notice error action" }, question, button);
}
