import { askReworded } from "../api.js";
import { byId, html } from "../dom.js";
import { Editor } from "../editor.js";
import { TRANSLATIONS } from "../examples.js";
import { counted } from "../format.js";
import { Boxes } from "../parts/boxes.js";
import { badge, card, notice, table } from "../parts/layout.js";
import { change, findCleaned, marked } from "../parts/marks.js";
import { outputCard } from "../parts/output.js";
import { peopleCard } from "../parts/people.js";

const shorten = (message) => message.replace(/The translation (?=Translation)/g, "");

const { base } = byId("repair-form").elements;
const boxes = new Boxes(byId("translations"), "Translation", (name) =>
  base.add(html("option", {}, name)),
);
const editor = new Editor("repair", {
  question,
  answer: async (request) => ({ ...request, ...(await askReworded("repair", request, shorten)) }),
  draw,
  example: { ...boxes.fields(TRANSLATIONS), base: "Translation 1" },
  boxes,
});

export const reload = () => editor.reload();

byId("add-translation").addEventListener("click", () => boxes.add().focus());

function question() {
  const lines = boxes.filled.map(([name, text]) => [name, text.split("\n")]);
  return { translations: Object.fromEntries(lines), base: base.value || null };
}

function draw({ translations, sentences, sources, edits, people, warnings }) {
  const editsOf = (index) => edits.filter((edit) => edit.sentence === index);
  const mended = (index) =>
    marked(sentences[index], editsOf(index), (_, covered) => html("ins", {}, covered));
  // The service drops the empty lines if the translations line up only without them.
  const inputs = Object.entries(translations).map(([name, lines]) => [
    name,
    lines.length === sentences.length ? lines : lines.filter((line) => line.trim()),
  ]);
  const rows = [...sentences.keys()].filter((index) => sentences[index]);
  const sentence = (index) => {
    const own = editsOf(index);
    const input = ([name, lines]) => drawInput(name, lines[index] ?? "", sources[index], own);
    return card(
      `Sentence ${index + 1}`,
      counted(own.length, "edit"),
      html("div", { class: "side-by-side" }, inputs.map(input)),
      own.length > 0 && table(["Kind", "Edit", "Wordings considered"], own.map(editRow)),
    );
  };
  const whole = sentences.map((_, index) => [index > 0 && "\n", mended(index)]);
  return [
    warnings.map(notice),
    outputCard("Repaired text", counted(edits.length, "edit"), whole),
    rows.map(sentence),
    peopleCard(people),
  ];
}

/** The rewritten translation shows what it lost, and the others how they worded it. */
function drawInput(name, text, source, edits) {
  const rewritten = name === source;
  const wordings = (edit) =>
    rewritten
      ? [edit.before]
      : edit.alternatives.filter((each) => each.sources.includes(name)).map((each) => each.text);
  const spans = edits.flatMap((edit) =>
    wordings(edit).flatMap((wording) => findCleaned(text, wording, edit.start)),
  );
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
