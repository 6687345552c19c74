import { ask } from "../api.js";
import { byId, html } from "../dom.js";
import { chance, score, whole } from "../format.js";
import { keepInAddress } from "../forms.js";
import { Panel } from "../panel.js";
import { bitGrid, bitsOf } from "../parts/bits.js";
import { badge, bar, bars, card, figure, phraseLink, quiet } from "../parts/layout.js";
import { find, highlight, tokens } from "../parts/marks.js";
import { periodFor, timelinePlot } from "../parts/timeline.js";

const CONTEXTS = 6;
const NEIGHBORS = 18;
const REACH = 12;

const form = byId("phrase-form");
const restore = keepInAddress(form, "phrase");
const usage = new Panel(byId("usage"), drawUsage, { live: true });
const neighbors = new Panel(byId("neighbors"), drawNeighbors, { live: true });
const paraphrases = new Panel(byId("paraphrases"), drawParaphrases, { live: true });
const timeline = new Panel(byId("timeline"), timelinePlot, { live: true });
const vector = new Panel(byId("vector"), drawVector, { once: true });
const panels = [usage, paraphrases, neighbors, timeline];
let asked;
let options;
let earlier;

/** Following a link keeps the model and the period that are chosen. */
const link = (phrase) => phraseLink(phrase, options);

form.addEventListener("change", ({ target }) => {
  if (target.matches("select") && form.checkValidity()) form.requestSubmit();
});

byId("download-vector").addEventListener("click", () => vector.show(downloadVector));

export function open(parameters) {
  vector.clear();
  restore(parameters);
  const { phrase, ...chosen } = Object.fromEntries(parameters);
  const { model, period } = (options = chosen);
  asked = phrase;
  byId("phrase-hint").hidden = Boolean(phrase);
  byId("phrase-results").hidden = !phrase;
  if (!phrase) return panels.forEach((panel) => panel.clear());
  usage.show(() => ask("phrase", { phrase }));
  paraphrases.show(() => ask("paraphrases", { phrase }));
  // A store that was made from counts has no `blend`, and answers with its own default.
  const named = model === "blend" ? null : model;
  neighbors.show(() => ask("neighbors", { phrase, model: named, k: NEIGHBORS }));
  timeline.show(() => countByPeriod(phrase, period));
}

async function countByPeriod(phrase, period) {
  period ||= periodFor(await ask("info"));
  return { period, counts: (await ask("phrase", { phrase, timeline: period })).timeline };
}

async function downloadVector() {
  const result = await ask("vectors", { phrases: [asked], model: options.model || "blend" });
  if (!result.vectors[0].some(Boolean)) return result;
  const href = URL.createObjectURL(new Blob([JSON.stringify(result)], { type: "application/json" }));
  html("a", { href, download: `${result.phrases[0]}.${result.model}.json` }).click();
  URL.revokeObjectURL(href);
  return result;
}

function drawVector({ model, vectors: [numbers] }) {
  if (!numbers.some(Boolean)) return quiet(`The ${model} model has no evidence for this phrase.`);
  return quiet(`Saved ${whole(numbers.length)} numbers of the ${model} model, as JSON.`);
}

function drawUsage({ phrase, count, signature, contexts, examples }) {
  const heading = html(
    "div",
    { class: "card headword" },
    html(
      "div",
      {},
      html("h2", { class: "text" }, phrase),
      count
        ? quiet("seen ", html("strong", {}, whole(count)), count === 1 ? " time" : " times")
        : quiet("Not seen yet. It will show here as soon as it arrives."),
    ),
    signature &&
      html(
        "figure",
        {},
        bitGrid(bitsOf(signature), "The phrase's n-gram signature"),
        html("figcaption", {}, html("small", {}, "Its signature, from the words beside it")),
      ),
  );
  const sides = [side(contexts, "left", "Before it"), side(contexts, "right", "After it")];
  const sentence = (text) => html("li", { class: "text", title: text }, quotation(text, phrase));
  return [
    heading,
    contexts.length > 0 && html("div", { class: "card pair" }, sides),
    examples.length > 0 &&
      card("Examples", "as normalised", html("ul", { class: "lines" }, examples.map(sentence))),
  ];
}

/** Shows the words around a phrase in one of the stream's sentences, with the phrase marked. */
function quotation(sentence, phrase) {
  const [span] = [phrase, tokens(phrase).join(" ")].flatMap((form) => find(sentence, form));
  if (!span) return sentence;
  const [head, mark, tail] = highlight(sentence, [span]);
  const [before, after] = [head.split(" "), tail.split(" ")];
  if (before.length > REACH) before.splice(0, before.length - REACH, "…");
  if (after.length > REACH) after.splice(REACH, Infinity, "…");
  return [before.join(" "), mark, after.join(" ")];
}

function side(contexts, name, title) {
  const top = contexts.filter((each) => each.side === name).slice(0, CONTEXTS);
  const edge = html("em", {}, name === "left" ? "sentence start" : "sentence end");
  const line = ({ word, count }) =>
    bar(count / top[0].count, word ? link(word) : edge, figure(whole(count)));
  return html("div", {}, html("h2", {}, title), bars(top.map(line)));
}

function drawParaphrases(result) {
  if (!result.paraphrases.length) return quiet("None found in this text.");
  const line = ({ phrase, kind, count, score: probability, examples: [example] }) =>
    html(
      "li",
      {},
      html(
        "p",
        { class: "facts" },
        html("strong", {}, link(phrase)),
        badge(kind, "plain"),
        occurrences(count),
        figure(`${chance(probability)} sure`),
      ),
      example && quiet(quotation(example, phrase)),
    );
  return html("ol", { class: "lines" }, result.paraphrases.map(line));
}

const occurrences = (count) => html("small", { title: "Times seen" }, `${whole(count)}×`);

function drawNeighbors(result) {
  const { phrase, model, composed, min_count: floor } = result;
  const sameQuestion = earlier?.phrase === phrase && earlier.model === model;
  const before = sameQuestion ? earlier.neighbors.map((each) => each.phrase) : null;
  earlier = result;
  if (!result.neighbors.length) return quiet("None yet. Neighbours need more text.");
  const line = (each, rank) => {
    const facts = [occurrences(each.count), figure(score(each.score))];
    const item = bar(each.score, link(each.phrase), facts);
    const was = before ? before.indexOf(each.phrase) : rank;
    if (was !== rank) item.className = was < 0 ? "arrived" : "moved";
    item.style.setProperty("--rows", was - rank);
    return item;
  };
  return [
    bars(result.neighbors.map(line)),
    quiet(
      `By ${model}, among phrases seen ${whole(floor)} times or more.`,
      composed && " The phrase itself is unseen, so it is composed from its words.",
    ),
  ];
}
