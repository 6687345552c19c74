import { html, svg } from "../dom.js";

/** A rule's two sides in rows of equal columns, with a curve for each link. */
export function alignmentDiagram({ source, target, alignment }) {
  const word = (text) => html("span", { class: /^\[.+,\d+\]$/.test(text) ? "gap" : null }, text);
  const side = (words) =>
    html(
      "div",
      { class: "side" },
      words.map((each) => html("div", {}, word(each))),
    );
  const curve = ([from, to]) => {
    const [start, end] = [(from + 0.5) / source.length, (to + 0.5) / target.length];
    return svg("path", { d: `M${start} 0C${start} .5 ${end} .5 ${end} 1` });
  };
  const links = alignment.map(([from, to]) => `${source[from]} to ${target[to]}`).join(", ");
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": "Alignment" },
    html(
      "div",
      { class: "alignment", "--words": Math.max(source.length, target.length) },
      side(source),
      svg(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": links },
        alignment.map(curve),
      ),
      side(target),
    ),
  );
}
