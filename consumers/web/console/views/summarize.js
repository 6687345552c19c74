import { ask } from "../api.js";
import { byId, html, onSubmit } from "../dom.js";
import { REPORTS } from "../examples.js";
import { counted } from "../format.js";
import { Panel } from "../panel.js";
import { Boxes } from "../parts/boxes.js";
import { card, notice, table } from "../parts/layout.js";
import { find, highlight, wordDiff } from "../parts/marks.js";
import { peopleCard } from "../parts/people.js";

const form = byId("summarize-form");
const { words } = form.elements;
const boxes = new Boxes(byId("reports"), "Report");
const panel = new Panel(byId("summary"), draw);

export const reload = () => panel.reload();

function summarize() {
  const reports = boxes.filled;
  const request = { documents: reports.map(([, text]) => text), max_words: words.valueAsNumber };
  panel.show(async () => ({ reports, ...(await ask("summarize", request)) }));
}

onSubmit(form, summarize);
byId("add-report").addEventListener("click", () => boxes.add().focus());
byId("summarize-example").addEventListener("click", () => {
  boxes.set(REPORTS);
  words.focus();
  summarize();
});

function draw({ reports, text, words, sentences, people, warnings }) {
  if (!sentences.length) return warnings.map(notice);
  const report = ([name, content], index) => {
    const used = sentences.filter(({ source }) => source.document === index);
    const spans = used.flatMap(({ source }) => find(content, source.text));
    const marks = html("p", { class: "text" }, highlight(content, spans));
    return html("div", { class: "source" }, html("h3", {}, name), marks);
  };
  const row = ({ text, source, support }) => [
    html("span", { class: "text" }, wordDiff(source.text, text)),
    reports[source.document][0],
    `${support} of ${counted(reports.length, "report")}`,
  ];
  return [
    warnings.map(notice),
    card("Summary", counted(words, "word"), html("p", { class: "text output" }, text)),
    card(
      "Sources",
      "with the chosen sentences marked",
      html("div", { class: "side-by-side" }, reports.map(report)),
      table(["Sentence", "From", "Support"], sentences.map(row)),
    ),
    peopleCard(people),
  ];
}
