import { ask } from "../api.js";
import { byId, html } from "../dom.js";
import { chance, counted, precise, score } from "../format.js";
import { keepInAddress } from "../forms.js";
import { Panel } from "../panel.js";
import { alignmentDiagram } from "../parts/alignment.js";
import { bitGrid, bitsOf } from "../parts/bits.js";
import { bar, bars, card, figure, notice, phraseLink, quiet, table } from "../parts/layout.js";
import { find, highlight, tokens } from "../parts/marks.js";

const STREAM_MODELS = {
  ppmi: "weighted contexts",
  ngram: "signatures of adjacent words",
  syntax: "signatures of parsed contexts",
};
const RELATIONS = {
  same: ["Same meaning", "The right side can replace the left."],
  narrower: ["Narrower", "The right side says more: it is more specific or stronger."],
  broader: ["Broader", "The right side says less: it is more general or weaker."],
  opposite: ["Opposite", "The right side says the reverse of the left."],
  different: ["Different", "The right side says something else, or has the wrong form."],
};
const SIGNATURES = { ngram: "signature", syntax: "syntax_signature" };
const LONGEST_PHRASE = 12;

const restorers = ["pair-form", "rule-form"].map((id) => keepInAddress(byId(id), "compare"));
const draw = (result) => (result.pairs ? drawRule(result) : drawPair(result));
const panel = new Panel(byId("comparison"), draw, { live: true });

export function open(parameters) {
  restorers.forEach((restore) => restore(parameters));
  const { a, b, rule, context } = Object.fromEntries(parameters);
  if (rule) panel.show(() => ask("rule", { rule, context: context?.trim() || null }));
  else if (a && b) panel.show(() => comparePhrases(a, b));
  else panel.clear();
}

async function comparePhrases(a, b) {
  const result = await similarity({ a, b, explain: true });
  const short = [result.a, result.b].every((each) => tokens(each).length <= LONGEST_PHRASE);
  const phrases = short ? await Promise.all([a, b].map((phrase) => ask("phrase", { phrase }))) : [];
  return { ...result, phrases };
}

/** `blend` may need a download. Where that fails, the stream's own models still answer. */
async function similarity(request) {
  try {
    return await ask("similarity", request);
  } catch (error) {
    if (error.code !== "unavailable") throw error;
    return { ...(await ask("similarity", { ...request, model: "ppmi" })), trouble: error.message };
  }
}

const meter = (name, share, shown, note, kind = "") =>
  html(
    "div",
    { class: `meter ${kind}`, "--share": Math.max(0, share ?? 0) },
    html("dt", {}, name),
    html("dd", {}, shown),
    html("dd", {}, note),
  );

const streamMeters = (scores) =>
  Object.entries(STREAM_MODELS).map(([model, meaning]) =>
    meter(model, scores[model], score(scores[model]), scores[model] === null ? "no evidence" : meaning),
  );

const tiles = (...content) => html("dl", { class: "tiles scores" }, content);

const quoted = (words) => new Intl.ListFormat("en").format(words.map((word) => `“${word}”`));

function drawPair(result) {
  const { a, b, scores, counts, unknown, phrases, trouble, shared_contexts: shared } = result;
  const onlyInParts = (phrase, index) =>
    !counts[index] && !tokens(phrase).some((word) => unknown.includes(word));
  const unseen = [a, b].filter(onlyInParts);
  const blend = scores.blend === null ? "not available" : "a pretrained prior and the stream";
  const bits = Object.entries(SIGNATURES)
    .filter(([, field]) => phrases.length && phrases.every((each) => each[field]))
    .map(([model, field]) => drawBits(model, phrases, field));
  return [
    trouble && notice(trouble),
    unknown.length > 0 && notice(`The stream has not seen ${quoted(unknown)}.`),
    unseen.length > 0 && notice(`The stream has seen ${quoted(unseen)} only in parts.`),
    tiles(meter("blend", scores.blend, score(scores.blend), blend, "leading"), streamMeters(scores)),
    bits,
    shared?.length > 0 && drawShared(shared),
  ];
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
      figure(precise(weight)),
    );
  const list = html("div", { class: "flowing" }, bars(contexts.map(line)));
  return card("Shared contexts", "and each one's part in the cosine", list);
}

function drawRule(result) {
  const models = Object.keys(STREAM_MODELS);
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
    drawVerdict(result),
    tiles(streamMeters(result.scores)),
    card("Alignment", result.alignment_given ? "as given" : "guessed", alignmentDiagram(result)),
    card("Scored pairs", "behind the ppmi, ngram and syntax scores", pairs),
  ];
}

function drawVerdict({ relation, scores: { blend }, contexts, source }) {
  const [name, meaning] = RELATIONS[relation];
  const line = (text) => html("li", { class: "text" }, highlight(text, find(text, source.join(" "))));
  return html(
    "div",
    { class: `card verdict ${relation}` },
    html(
      "div",
      { class: "columns" },
      html("div", {}, html("h2", {}, name), html("p", {}, meaning)),
      html("dl", {}, meter("blend", blend, chance(blend), "the probability that the meaning is kept")),
    ),
    contexts.length > 0
      ? html("div", {}, html("h3", {}, "Judged in"), html("ul", { class: "lines" }, contexts.map(line)))
      : quiet("Judged with no words around it."),
  );
}
