import { ask } from "../api.js";
import { byId, html, keepInAddress, restore } from "../dom.js";
import { compact, score, whole } from "../format.js";
import { Panel } from "../panel.js";
import { bitGrid, bitsOf } from "../parts/bits.js";
import { badge, bar, bars, card, figure, phraseLink, quiet } from "../parts/layout.js";
import { find, highlight, tokens } from "../parts/marks.js";
import { periodFor, timelinePlot } from "../parts/timeline.js";

const CONTEXTS = 6;
const NEIGHBORS = 18;
const REACH = 12;

const form = byId("phrase-form");
const usage = new Panel(byId("usage"), drawUsage);
const neighbors = new Panel(byId("neighbors"), drawNeighbors);
const paraphrases = new Panel(byId("paraphrases"), drawParaphrases);
const timeline = new Panel(byId("timeline"), timelinePlot);
const panels = [usage, paraphrases, neighbors, timeline];
let earlier;

keepInAddress(form, "phrase");

export function open(parameters) {
  restore(form, parameters);
  const { phrase, model, period } = Object.fromEntries(parameters);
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

export const refresh = () => panels.forEach((panel) => panel.refresh());

async function countByPeriod(phrase, period) {
  period ||= periodFor(await ask("info"));
  return { period, counts: (await ask("phrase", { phrase, timeline: period })).timeline };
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
    signature && bitGrid(bitsOf(signature), "The phrase's n-gram signature"),
  );
  const sides = [side(contexts, "left", "Before it"), side(contexts, "right", "After it")];
  const spaced = tokens(phrase).join(" ");
  const sentence = (text) => {
    const shown = excerpt(text, spaced);
    return html("li", { class: "text", title: text }, highlight(shown, find(shown, spaced)));
  };
  return [
    heading,
    contexts.length > 0 && html("div", { class: "card pair" }, sides),
    examples.length > 0 &&
      card("Examples", "as normalised", html("ul", { class: "lines" }, examples.map(sentence))),
  ];
}

function excerpt(sentence, phrase) {
  const start = ` ${sentence} `.indexOf(` ${phrase} `);
  if (start < 0) return sentence;
  const before = sentence.slice(0, start).split(" ").filter(Boolean);
  const after = sentence
    .slice(start + phrase.length)
    .split(" ")
    .filter(Boolean);
  if (before.length > REACH) before.splice(0, before.length - REACH, "…");
  if (after.length > REACH) after.splice(REACH, Infinity, "…");
  return [...before, phrase, ...after].join(" ");
}

function side(contexts, name, title) {
  const top = contexts.filter((each) => each.side === name).slice(0, CONTEXTS);
  const edge = html("em", {}, name === "left" ? "sentence start" : "sentence end");
  const line = ({ word, count }) =>
    bar(count / top[0].count, word ? phraseLink(word) : edge, figure(whole(count)));
  return html("div", {}, html("h2", {}, title), bars(top.map(line)));
}

function drawParaphrases(result) {
  if (!result.paraphrases.length) return quiet("The stream supports none.");
  const line = (each) => {
    const count = html("small", { title: "Occurrences" }, compact(each.count));
    const facts = [badge(each.kind), count, figure(score(each.score))];
    const item = bar(each.score, phraseLink(each.phrase), ...facts);
    item.title = each.examples.join("\n");
    return item;
  };
  return bars(result.paraphrases.map(line));
}

function drawNeighbors(result) {
  const { phrase, model, composed, min_count: floor } = result;
  const sameQuestion = earlier?.phrase === phrase && earlier.model === model;
  const before = sameQuestion ? earlier.neighbors.map((each) => each.phrase) : null;
  earlier = result;
  if (!result.neighbors.length) return quiet("None yet. Neighbours need more text.");
  const line = (each, rank) => {
    const count = html("small", { title: "Occurrences" }, compact(each.count));
    const item = bar(each.score, phraseLink(each.phrase), count, figure(score(each.score)));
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
