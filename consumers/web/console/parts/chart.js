import { html, svg } from "../dom.js";
import { compact } from "../format.js";

/** An area chart of `[x, value]` points, with x from 0 to 1. */
export function areaChart(points, label) {
  const top = roundUp(Math.max(10, ...points.map(([, value]) => value)));
  const corners = points.map(([x, value]) => `${x},${1 - value / top}`).join(" ");
  const base = points.length ? `${points.at(-1)[0]},1 ${points[0][0]},1` : "";
  const area = svg("polygon", { points: `${corners} ${base}` });
  return chart(top, label, area, svg("polyline", { points: corners }));
}

/** A chart of columns, each with an `x` and a `width` from 0 to 1, a `value` and a `title`. */
export function columnChart(columns, label) {
  const top = roundUp(Math.max(...columns.map(({ value }) => value)) || 1);
  const column = ({ x, width, value, title }) =>
    svg(
      "g",
      {},
      svg("title", {}, title),
      svg("rect", { x, width, height: 1, class: "slot" }),
      value > 0 && svg("rect", { x, width, y: 1 - value / top, height: value / top }),
    );
  return chart(top, label, columns.map(column));
}

function chart(top, label, ...shapes) {
  return html(
    "div",
    { class: "chart" },
    html(
      "div",
      { class: "axis" },
      [top, top / 2, 0].map((tick) => html("span", {}, compact(tick))),
    ),
    svg(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { d: "M0 0H1M0 .5H1M0 1H1" }),
      shapes,
    ),
  );
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}
