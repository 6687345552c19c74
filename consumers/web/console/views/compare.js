import { ask } from "../api.js";
import { byId, html, keepInAddress, restore } from "../dom.js";
import { counted, score } from "../format.js";
import { Panel } from "../panel.js";
import { alignmentDiagram } from "../parts/alignment.js";
import { bitGrid, bitsOf } from "../parts/bits.js";
import {
  badge,
  bar,
  bars,
  card,
  figure,
  notice,
  phraseLink,
  quiet,
  table,
} from "../parts/layout.js";

const MODELS = {
  ppmi: "weighted contexts",
  ngram: "signatures of adjacent words",
  syntax: "signatures of parsed contexts",
};
const SIGNATURES = { ngram: "signature", syntax: "syntax_signature" };
const LONGEST_PHRASE = 4;

const forms = [byId("pair-form"), byId("rule-form")];
const panel = new Panel(byId("comparison"), (it) => (it.pairs ? drawRule(it) : drawPair(it)));

forms.forEach((form) => keepInAddress(form, "compare"));

export function open(parameters) {
  forms.forEach((form) => restore(form, parameters));
  const { a, b, rule } = Object.fromEntries(parameters);
  if (rule) panel.show(() => ask("rule", { rule }));
  else if (a && b) panel.show(() => comparePhrases(a, b));
  else panel.clear();
}

export const refresh = () => panel.refresh();

async function comparePhrases(a, b) {
  const result = await ask("similarity", { a, b, explain: true });
  const short = [result.a, result.b].every((each) => each.split(" ").length <= LONGEST_PHRASE);
  const phrases = short ? await Promise.all([a, b].map((phrase) => ask("phrase", { phrase }))) : [];
  return { ...result, phrases };
}

function scoreTiles({ scores, model: best }) {
  const tile = ([model, meaning]) =>
    html(
      "div",
      { class: "meter", "--share": Math.max(0, scores[model] ?? 0) },
      html("dt", {}, model, " ", model === best && badge("most accurate")),
      html("dd", {}, score(scores[model])),
      html("dd", {}, scores[model] === null ? "no evidence" : meaning),
    );
  return html("dl", { class: "tiles" }, Object.entries(MODELS).map(tile));
}

function drawPair(result) {
  const { a, b, counts, composed, phrases, shared_contexts: shared } = result;
  const unseen = (phrase, index) =>
    !counts[index] &&
    notice(
      `“${phrase}” is not seen yet${composed[index] ? ", so it is scored by its parts" : ""}.`,
    );
  const bits = Object.entries(SIGNATURES)
    .filter(([, field]) => phrases.length && phrases.every((each) => each[field]))
    .map(([model, field]) => drawBits(model, phrases, field));
  return [[a, b].map(unseen), scoreTiles(result), bits, shared?.length > 0 && drawShared(shared)];
}

function drawBits(model, phrases, field) {
  const signatures = phrases.map((each) => bitsOf(each[field]));
  const differing = signatures[0].map((bit, index) => bit !== signatures[1][index]);
  const summary = `${differing.filter(Boolean).length} of ${differing.length} bits differ`;
  const plate = (grid, ...caption) => html("figure", {}, grid, html("figcaption", {}, caption));
  const own = ({ phrase, count }, index) =>
    plate(
      bitGrid(signatures[index], `The signature of ${phrase}`),
      phraseLink(phrase),
      html("small", {}, `seen ${counted(count, "time")}`),
    );
  const difference = plate(bitGrid(differing, summary, "differing"), summary);
  return card(
    "Signatures",
    model,
    html("div", { class: "side-by-side" }, phrases.map(own), difference),
  );
}

function drawShared(contexts) {
  const places = { left: "before", right: "after", near: "nearby" };
  const line = ({ side, word, weight }) =>
    bar(
      weight / contexts[0].weight,
      word ? phraseLink(word) : html("em", {}, "sentence edge"),
      html("small", {}, places[side]),
      figure(weight.toFixed(3)),
    );
  const list = html("div", { class: "flowing" }, bars(contexts.map(line)));
  return card("Shared contexts", "and each one's part in the cosine", list);
}

function drawRule(result) {
  const models = Object.keys(MODELS);
  const row = ({ source, target, scores, has_evidence: known }) => [
    html("span", { class: "text" }, source),
    html("span", { class: "text" }, target),
    ...models.map((model) => score(scores[model])),
    known ? "yes" : "no evidence",
  ];
  const pairs = result.pairs.length
    ? table(["Source", "Target", ...models, "In the mean"], result.pairs.map(row))
    : quiet("The rule has no pair of phrases to score.");
  return [
    scoreTiles(result),
    card("Alignment", result.alignment_given ? "as given" : "guessed", alignmentDiagram(result)),
    card("Scored pairs", null, pairs),
  ];
}
