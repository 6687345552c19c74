import { html, svg } from "../dom.js";
import { compact } from "../format.js";

/** An area chart of `[x, value]` points, with x from 0 to 1. */
export function areaChart(points, label) {
  const top = roundUp(Math.max(10, ...points.map(([, value]) => value)));
  const corners = points.map(([x, value]) => `${x},${1 - value / top}`).join(" ");
  const base = points.length ? `${points.at(-1)[0]},1 ${points[0][0]},1` : "";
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
      svg("polygon", { points: `${corners} ${base}` }),
      svg("polyline", { points: corners }),
    ),
  );
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}
