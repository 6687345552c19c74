import { html, svg } from "../dom.js";
import { compact } from "../format.js";

/** An area chart of `[x, value]` points, with x from 0 to 1. A value of null leaves a gap. */
export function areaChart(points, label) {
  const top = roundUp(Math.max(10, ...points.map(([, value]) => value)));
  const runs = [[]];
  for (const point of points) {
    if (point[1] === null) runs.push([]);
    else runs.at(-1).push(point);
  }
  const area = (run) => {
    const corners = run.map(([x, value]) => `${x},${1 - value / top}`).join(" ");
    const base = `${run.at(-1)[0]},1 ${run[0][0]},1`;
    return [svg("polygon", { points: `${corners} ${base}` }), svg("polyline", { points: corners })];
  };
  return chart(top, label, runs.filter((run) => run.length).map(area));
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
