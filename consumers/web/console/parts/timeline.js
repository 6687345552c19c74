import { html } from "../dom.js";
import { compact, counted } from "../format.js";
import { columnChart } from "./chart.js";
import { quiet } from "./layout.js";

const HOUR = 3_600_000;
const MOST_COLUMNS = 120;
// Each period has a length, and is named by this many characters of its start.
const PERIODS = {
  hour: { length: HOUR, letters: 16 },
  day: { length: 24 * HOUR, letters: 10 },
  week: { length: 168 * HOUR, letters: 10 },
  month: { length: 730 * HOUR, letters: 7 },
  year: { length: 8766 * HOUR, letters: 4 },
};

/** Returns the shortest period that keeps a span of time to few enough columns. */
export function periodFor({ earliest, latest }) {
  const span = Date.parse(latest) - Date.parse(earliest);
  return Object.keys(PERIODS).find((name) => span <= MOST_COLUMNS * PERIODS[name].length) ?? "year";
}

export function timelinePlot({ period, counts }) {
  if (!counts.some(({ count }) => count)) return quiet("Nothing to plot yet.");
  const { length, letters } = PERIODS[period];
  const name = ({ start }) => start.slice(0, letters).replace("T", " ");
  const rate = ({ count, tokens }) => (1e6 * count) / tokens;
  const first = Date.parse(counts[0].start);
  const span = Date.parse(counts.at(-1).start) + length - first;
  const column = (each) => ({
    x: (Date.parse(each.start) - first) / span,
    width: (0.85 * length) / span,
    value: rate(each),
    title: `${name(each)}: ${counted(each.count, "time")}, ${compact(rate(each))} per million`,
  });
  const peak = counts.reduce((best, each) => (rate(each) > rate(best) ? each : best));
  const summary = `By ${period}, in UTC. Highest in ${column(peak).title}.`;
  const ends = [...new Set([counts[0], counts.at(-1)])].map((end) => html("small", {}, name(end)));
  const plot = columnChart(counts.map(column), summary);
  return [html("div", { class: "plot" }, plot, html("p", { class: "times" }, ends)), quiet(summary)];
}
