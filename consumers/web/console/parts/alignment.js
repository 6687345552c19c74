import { html, svg } from "../dom.js";

// A word's column is as wide as its letters and this many more.
const MARGIN = 3;

/** A rule's two sides in rows, with a curve for each link. */
export function alignmentDiagram({ source, target, alignment }) {
  const [above, below] = [source, target].map(layOut);
  const curve = ([from, to]) => {
    const [start, end] = [above.middles[from], below.middles[to]];
    return svg("path", { d: `M${start} 0C${start} .5 ${end} .5 ${end} 1` });
  };
  const links = alignment.map(([from, to]) => `${source[from]} to ${target[to]}`).join(", ");
  const curves = svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": links },
    alignment.map(curve),
  );
  const words = Math.max(source.length, target.length);
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": "Alignment" },
    html("div", { class: "alignment", "--words": words }, above.row, curves, below.row),
  );
}

/** Returns the row of words, and the middle of each as a share of its width. */
function layOut(words) {
  const widths = words.map((word) => word.length + MARGIN);
  let total = 0;
  const middles = widths.map((width) => (total += width) - width / 2);
  const cell = (text) =>
    html("div", {}, html("span", { class: /^\[.+,\d+\]$/.test(text) ? "gap" : null }, text));
  const columns = widths.map((width) => `minmax(0, ${width}fr)`).join(" ");
  const row = html("div", { class: "side", "--columns": columns }, words.map(cell));
  return { row, middles: middles.map((middle) => middle / total) };
}
