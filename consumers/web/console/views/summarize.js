import { askReworded } from "../api.js";
import { byId, html } from "../dom.js";
import { Editor } from "../editor.js";
import { REPORTS } from "../examples.js";
import { counted } from "../format.js";
import { Boxes } from "../parts/boxes.js";
import { badge, card, notice, quiet, table } from "../parts/layout.js";
import { findCleaned, highlight, wordDiff } from "../parts/marks.js";
import { outputCard } from "../parts/output.js";
import { peopleCard } from "../parts/people.js";

const DISPUTES = { fact: "On what happened", number: "On a number", name: "On a name" };

const listed = (items) => new Intl.ListFormat("en").format(items);

const { words } = byId("summarize-form").elements;
const boxes = new Boxes(byId("reports"), "Report");
const editor = new Editor("summarize", {
  question: () => ({ reports: boxes.filled, most: words.valueAsNumber }),
  answer,
  draw,
  example: boxes.fields(REPORTS),
  boxes,
});

export const reload = () => editor.reload();

byId("add-report").addEventListener("click", () => boxes.add().focus());

async function answer({ reports, most }) {
  // The service counts the documents that it was sent, and those leave out the empty boxes.
  const renamed = (message) =>
    message.replace(/\bDocument (\d+)(?=:)/g, (_, number) => reports[number - 1][0]);
  const request = { documents: reports.map(([, text]) => text), max_words: most };
  return { reports, ...(await askReworded("summarize", request, renamed)) };
}

function draw({ reports, text, words, sentences, disagreements, people, warnings }) {
  const names = (documents) => listed(documents.map((index) => reports[index][0]));
  const support = (documents) => [
    `${documents.length} of ${counted(reports.length, "report")}`,
    quiet(names(documents)),
  ];
  const report = ([name, content], index) => {
    const used = sentences.filter(({ source }) => source.document === index);
    const spans = used.flatMap(({ source }) => findCleaned(content, source.text));
    const marks = html("p", { class: "text" }, highlight(content, spans));
    return html("div", { class: "source" }, html("h3", {}, name), marks);
  };
  const row = ({ text, source, documents }) => [
    html("span", { class: "text" }, wordDiff(source.text, text)),
    names([source.document]),
    support(documents),
  ];
  const disputes = disagreements.map((each) => drawDisagreement(each, names));
  return [
    warnings.map(notice),
    sentences.length > 0 && outputCard("Summary", counted(words, "word"), text),
    disputes.length > 0 && card("Where the reports disagree", null, disputes),
    sentences.length > 0 &&
      card(
        "Sources",
        "with the chosen sentences marked",
        html("div", { class: "side-by-side" }, reports.map(report)),
        table(["Sentence", "From", "Said by"], sentences.map(row)),
      ),
    sentences.length > 0 && peopleCard(people),
  ];
}

function drawDisagreement({ kind, majority, sides }, names) {
  const side = ({ text, documents }, rank) =>
    html(
      "div",
      { class: "source" },
      html("h3", {}, names(documents), " ", majority && rank === 0 && badge("majority")),
      html("p", { class: "text" }, text),
    );
  return html(
    "div",
    { class: "disagreement" },
    quiet(DISPUTES[kind], !majority && ", with no majority"),
    html("div", { class: "side-by-side" }, sides.map(side)),
  );
}
