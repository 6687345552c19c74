// Offsets here count code points, as the service's do. A string's own indices do not.

import { html } from "../dom.js";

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
  if (!match) return [];
  const start = [...text.slice(0, match.index)].length;
  return [{ start, end: start + [...match[0]].length }];
}

/** The tokens of a phrase in a reply, which has spaces between them except around a hyphen. */
export const tokens = (phrase) => phrase.split(/ |(?<=[\p{L}\p{N}_])(-)(?=\p{L})/u).filter(Boolean);

export const highlight = (text, spans) =>
  marked(text, spans, (_, covered) => html("mark", {}, covered));

export const change = (before, after, attributes = {}) => [
  before ? html("del", attributes, before) : null,
  after ? html("ins", attributes, after) : null,
];

/** The changes between two texts, from their longest common subsequence of words. */
export function wordDiff(before, after) {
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
  const pieces = [];
  let [removed, added] = ["", ""];
  for (let i = 0, j = 0; i < old.length || j < fresh.length;) {
    if (i < old.length && j < fresh.length && same(i, j)) {
      pieces.push(change(removed, added), fresh[j++]);
      [removed, added, i] = ["", "", i + 1];
    } else if (j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      removed += old[i++];
    } else {
      added += fresh[j++];
    }
  }
  return [...pieces, change(removed, added)];
}
