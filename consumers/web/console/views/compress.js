import { ask } from "../api.js";
import { byId, fill, html, onSubmit } from "../dom.js";
import { SENTENCE } from "../examples.js";
import { counted, percent, score } from "../format.js";
import { Panel } from "../panel.js";
import { badge, card, figure, notice, quiet, table } from "../parts/layout.js";
import { change, marked } from "../parts/marks.js";

const OUTPUTS = 5;
// A comma between two digits belongs to a number.
const SEPARATOR = /(?<!\p{Nd}),|,(?!\p{Nd})/u;

const form = byId("compress-form");
const { text, ratio, style, keep } = Object.fromEntries(
  [...form.elements].map((it) => [it.name, it]),
);
const panel = new Panel(byId("compression"), draw);

function compress() {
  fill(byId("ratio"), `at most ${ratio.value}% of the words`);
  if (!text.value) return;
  const request = {
    text: text.value,
    ratio: ratio.value / 100,
    style: style.value,
    keep: keep.value.split(SEPARATOR).map((each) => each.trim()).filter(Boolean),
    nbest: OUTPUTS,
  };
  panel.show(async () => ({ original: request.text, best: await ask("compress", request) }));
}

onSubmit(form, compress);
ratio.addEventListener("input", compress);
style.addEventListener("change", compress);
byId("compress-example").addEventListener("click", () => {
  text.value = SENTENCE;
  ratio.focus();
  compress();
});
compress();

function draw({ original, best }) {
  const chosen = html("div", { class: "stack" }, drawOutput(original, best));
  const option = (output) =>
    html(
      "label",
      { class: "option" },
      html("input", {
        type: "radio",
        name: "output",
        checked: output === best ? "" : null,
        onchange: () => fill(chosen, drawOutput(original, output)),
      }),
      html("span", { class: "text" }, output.text),
      figure(percent(output.ratio)),
    );
  const options = [best, ...best.alternatives].map(option);
  return [chosen, options.length > 1 && card("Alternatives", "best first", options)];
}

function drawOutput(original, { text, ratio, met, edits }) {
  const diff = marked(original, edits, (edit, source) => change(source, edit.target, edit.rule));
  const row = ({ kind, source, target, rule, scores }) => [
    badge(kind, kind),
    html("span", { class: "text" }, change(source, target)),
    html("code", {}, rule),
    score(scores?.ppmi ?? scores?.syntax ?? scores?.ngram),
  ];
  return [
    !met && notice("No safe output is that short. This is the closest."),
    card("Output", `${percent(ratio)} of the words`, html("p", { class: "text output" }, text)),
    card(
      "Changes",
      counted(edits.length, "edit"),
      html("p", { class: "text diff" }, diff),
      edits.length
        ? table(["Kind", "Edit", "Rule", "Similarity"], edits.map(row))
        : quiet("Nothing was changed."),
    ),
  ];
}
