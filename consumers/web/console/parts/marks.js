// Offsets here count code points, as the service's do. A string's own indices do not.

import { html } from "../dom.js";

// Leaving out or adding a word costs 1. A changed word costs less, so that one at an end is marked.
const REPLACEMENT = 0.9;
const LOOSE_MARK = 0.1;
const MOST_EDITS = 0.5;
const WORDS_AROUND_A_CHANGE = 5;

/** The text, with `draw(span, covered)` in place of each span. An overlapping span is skipped. */
export function marked(text, spans, draw) {
  const points = [...text];
  const pieces = [];
  let done = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (span.start < done) continue;
    pieces.push(points.slice(done, span.start).join(""));
    pieces.push(draw(span, points.slice(span.start, span.end).join("")));
    done = span.end;
  }
  return [...pieces, points.slice(done).join("")];
}

/** Where `part` stands as whole words, closest to `near`, as a list of one span or none. */
export function find(text, part, near = 0) {
  const literal = part
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "giu");
  const distance = ({ index }) => Math.abs(index - near);
  const [match] = literal
    ? [...text.matchAll(pattern)].sort((a, b) => distance(a) - distance(b))
    : [];
  return match ? [spanOf(text, match.index, match.index + match[0].length)] : [];
}

/**
 * Like `find`, for a part that the service has cleaned of escapes, footnotes and odd spacing.
 *
 * Failing an exact match, it takes the run of words that the fewest edits turn into the part.
 */
export function findCleaned(text, part, near = 0) {
  const exact = find(text, part, near);
  if (exact.length) return exact;
  const [words, wanted] = [[...text.matchAll(/\S+/g)], part.match(/\S+/g)?.map(letters) ?? []];
  // Cell i holds the cheapest run that ends at this word and stands for the first i wanted ones.
  let cells = Array.from({ length: wanted.length + 1 }, (_, cost) => ({ cost, first: 0 }));
  let best = { cost: MOST_EDITS * wanted.length };
  words.forEach(([word], last) => {
    const [own, next] = [letters(word), [{ cost: 0, first: last + 1 }]];
    wanted.forEach((each, i) => {
      const steps = [
        [cells[i], each === own ? 0 : REPLACEMENT],
        [cells[i + 1], own ? 1 : LOOSE_MARK],
        [next[i], 1],
      ].map(([{ cost, first }, price]) => ({ cost: cost + price, first }));
      next.push(steps.reduce((a, b) => (b.cost < a.cost ? b : a)));
    });
    cells = next;
    const closes = best.last === last - 1 && !own && part.endsWith(word);
    if (cells.at(-1).cost < best.cost) best = { ...cells.at(-1), last };
    else if (closes) best.last = last;
  });
  if (best.last === undefined) return [];
  const [first, last] = [words[best.first], words[best.last]];
  return [spanOf(text, first.index, last.index + last[0].length)];
}

const letters = (word) => word.normalize("NFKD").toLowerCase().replace(/&#?\w+;|[^\p{L}\p{N}]/gu, "");

const spanOf = (text, from, to) => ({
  start: [...text.slice(0, from)].length,
  end: [...text.slice(0, to)].length,
});

/** The tokens of a phrase in a reply, which has spaces between them except around a hyphen. */
export const tokens = (phrase) => phrase.split(/ |(?<=[\p{L}\p{N}_])(-)(?=\p{L})/u).filter(Boolean);

export const highlight = (text, spans) =>
  marked(text, spans, (_, covered) => html("mark", {}, covered));

export const change = (before, after, attributes = {}) => [
  before ? html("del", attributes, before) : null,
  after ? html("ins", attributes, after) : null,
];

/** Cuts two texts into runs: words that both have, and then those that only one of them has. */
function compareWords(before, after) {
  const [old, fresh] = [before, after].map((text) => text.match(/\s*(?:[\p{L}\p{N}]+|\S)/gu) ?? []);
  const same = (i, j) => old[i].trim() === fresh[j].trim();
  const common = Array.from({ length: old.length + 1 }, () => new Uint32Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      common[i][j] = same(i, j)
        ? common[i + 1][j + 1] + 1
        : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [{ kept: "", removed: "", added: "" }];
  for (let i = 0, j = 0; i < old.length || j < fresh.length; ) {
    const run = runs.at(-1);
    if (i < old.length && j < fresh.length && same(i, j)) {
      if (run.removed || run.added) runs.push({ kept: "", removed: "", added: "" });
      runs.at(-1).kept += fresh[j++];
      i++;
    } else if (j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      run.removed += old[i++];
    } else {
      run.added += fresh[j++];
    }
  }
  return runs;
}

export const wordDiff = (before, after) =>
  compareWords(before, after).map(({ kept, removed, added }) => [kept, change(removed, added)]);

/** Like `wordDiff`, but it leaves out the words that are far from any change. */
export function briefDiff(before, after) {
  return compareWords(before, after).map(({ kept, removed, added }, index) => {
    const words = kept.match(/\s*\S+/g) ?? [];
    const [head, tail] = [index > 0, removed || added].map((it) => (it ? WORDS_AROUND_A_CHANGE : 0));
    const far = words.length - head - tail;
    if (far > WORDS_AROUND_A_CHANGE) words.splice(head, far, head ? " …" : "…");
    const [space] = (removed || added).match(/^\s*/);
    return [words.join(""), space, change(removed.trimStart(), added.trimStart())];
  });
}
