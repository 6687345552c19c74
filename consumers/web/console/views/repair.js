import { ask } from "../api.js";
import { byId, fill, html, onSubmit } from "../dom.js";
import { TRANSLATIONS } from "../examples.js";
import { counted } from "../format.js";
import { Panel } from "../panel.js";
import { Boxes } from "../parts/boxes.js";
import { badge, card, notice, table } from "../parts/layout.js";
import { change, find, marked } from "../parts/marks.js";
import { peopleCard } from "../parts/people.js";

const form = byId("repair-form");
const { base } = form.elements;
const boxes = new Boxes(byId("translations"), "Translation");
const panel = new Panel(byId("repaired"), draw);

export const reload = () => panel.reload();

function listBases(chosen = base.value) {
  const consensus = html("option", { value: "" }, "The best of each sentence");
  fill(
    base,
    consensus,
    boxes.names.map((name) => html("option", {}, name)),
  ).value = chosen;
}

function repair() {
  const lines = boxes.filled.map(([name, text]) => [name, text.split("\n")]);
  const request = { translations: Object.fromEntries(lines), base: base.value || null };
  panel.show(async () => ({ lines, ...(await ask("repair", request)) }));
}

onSubmit(form, repair);
byId("add-translation").addEventListener("click", () => {
  boxes.add().focus();
  listBases();
});
byId("repair-example").addEventListener("click", () => {
  boxes.set(TRANSLATIONS);
  listBases(boxes.names[0]);
  base.focus();
  repair();
});
listBases();

function draw({ lines, sentences, sources, edits, people, warnings }) {
  const sentence = (text, index) => {
    const own = edits.filter((edit) => edit.sentence === index);
    const input = ([name, texts]) => drawInput(name, texts[index] ?? "", sources[index], own);
    const output = marked(text, own, (_, covered) => html("ins", {}, covered));
    return card(
      `Sentence ${index + 1}`,
      counted(own.length, "edit"),
      html("p", { class: "text output" }, output),
      html("div", { class: "side-by-side" }, lines.map(input)),
      own.length > 0 && table(["Kind", "Edit", "Wordings considered"], own.map(editRow)),
    );
  };
  return [warnings.map(notice), sentences.map(sentence), peopleCard(people)];
}

/** The rewritten translation shows what it lost, and the others how they worded it. */
function drawInput(name, text, source, edits) {
  const rewritten = name === source;
  const wordings = (edit) =>
    rewritten
      ? [edit.before]
      : edit.alternatives.filter((each) => each.sources.includes(name)).map((each) => each.text);
  const spans = edits.flatMap((edit) => wordings(edit).flatMap((it) => find(text, it, edit.start)));
  const marks = marked(text, spans, (_, covered) => html(rewritten ? "del" : "mark", {}, covered));
  return html(
    "div",
    { class: "source" },
    html("h3", {}, name, " ", rewritten && badge("base")),
    html("p", { class: "text" }, marks),
  );
}

function editRow({ kind, before, after, alternatives }) {
  const wording = ({ text, support }) =>
    html("div", {}, text, " ", html("small", {}, `×${support}`));
  return [
    badge(kind.replace("_", " ")),
    html("span", { class: "text" }, change(before, after)),
    alternatives.length ? alternatives.map(wording) : "–",
  ];
}
