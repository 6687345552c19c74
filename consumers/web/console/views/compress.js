import { ask } from "../api.js";
import { byId, fill, html } from "../dom.js";
import { Editor } from "../editor.js";
import { SENTENCE } from "../examples.js";
import { chance, counted, percent, score } from "../format.js";
import { badge, card, notice, quiet, table } from "../parts/layout.js";
import { briefDiff, change, marked } from "../parts/marks.js";
import { outputCard } from "../parts/output.js";

const OUTPUTS = 5;
// A comma between two digits belongs to a number.
const SEPARATOR = /(?<!\p{Nd}),|,(?!\p{Nd})/u;

const form = byId("compress-form");
const { text, limited, ratio, style, keep, lossless } = Object.fromEntries(
  [...form.elements].map((it) => [it.name, it]),
);

ratio.addEventListener("input", () => (limited.checked = true));
const editor = new Editor("compress", {
  question,
  answer: async (request) => ({ original: request.text, best: await ask("compress", request) }),
  draw,
  example: { text: SENTENCE },
  label: () => fill(byId("ratio"), describeLength()),
});

export const reload = () => editor.reload();

function describeLength() {
  if (limited.checked) return `at most ${ratio.value}% of the words`;
  return style.value === "concise" ? "now: shortest with nothing lost" : "now: the style's own";
}

function question() {
  return {
    text: text.value,
    ratio: limited.checked ? ratio.value / 100 : undefined,
    lossless: lossless.checked || undefined,
    style: style.value,
    keep: keep.value.split(SEPARATOR).map((each) => each.trim()).filter(Boolean),
    nbest: OUTPUTS,
  };
}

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
      html("span", { class: "text" }, output === best ? "The best" : briefDiff(best.text, output.text)),
      facts(output),
    );
  const options = [best, ...best.alternatives].map(option);
  return [chosen, options.length > 1 && card("Alternatives", "and how each differs", options)];
}

const lossBadge = () => badge("loses detail", "lossy");

function facts({ ratio, lossless, risk }) {
  return html(
    "span",
    { class: "facts" },
    lossless ? badge("nothing lost") : lossBadge(),
    html("span", {}, `${percent(ratio)} of the words`),
    html("span", {}, `risk ${chance(risk)}`),
  );
}

function drawEdit({ source, target, rule, lossless, risk }) {
  const title = `${rule}\n${lossless ? "Nothing lost" : "Loses detail"}, risk ${chance(risk)}`;
  return change(source, target, { title, class: lossless ? null : "lossy" });
}

function drawOutput(original, output) {
  const { text, reason, notes, edits } = output;
  const row = (edit) => [
    badge(edit.kind, "plain"),
    html("span", { class: "text" }, drawEdit(edit)),
    edit.lossless ? "nothing lost" : lossBadge(),
    chance(edit.risk),
    [html("code", {}, edit.rule), edit.evidence && quiet(edit.evidence)],
    score(edit.scores?.blend ?? edit.scores?.ppmi ?? edit.scores?.syntax ?? edit.scores?.ngram),
  ];
  return [
    reason && notice(reason),
    notes.map((note) => notice(note)),
    outputCard(
      "Output",
      null,
      text,
      facts(output),
      quiet("Risk is the chance that the result is ungrammatical or misleading."),
    ),
    card(
      "Changes",
      counted(edits.length, "edit"),
      html("p", { class: "text diff" }, marked(original, edits, drawEdit)),
      edits.some((edit) => !edit.lossless) && quiet("A dashed box marks an edit that loses detail."),
      edits.length
        ? table(["Kind", "Edit", "Detail", "Risk", "Rule", "Similarity"], edits.map(row))
        : quiet("Nothing was changed."),
    ),
  ];
}
