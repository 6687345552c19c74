// Lets the user choose the period and the source that every view reads.

import { ask } from "./api.js";
import { byId, fill, html, onSubmit, restore } from "./dom.js";
import { counted } from "./format.js";
import { Panel } from "./panel.js";
import { chooseView, chosenView, describeView, viewIn } from "./view.js";

const [box, form] = [byId("picker"), byId("picker-form")];
const holdings = new Panel(byId("holdings"), drawHoldings);
let followed;

onSubmit(form, () => chooseView(viewIn(new FormData(form))));
byId("read-all").addEventListener("click", () => {
  form.reset();
  chooseView(null);
});
box.addEventListener("toggle", countText);

export const isStale = () => followed !== location.search;

/** Shows the view that the address names, and says whether it is another than before. */
export function follow() {
  if (!isStale()) return false;
  followed = location.search;
  const view = chosenView();
  offerSources([view?.source]);
  restore(form, new URLSearchParams(followed));
  fill(byId("picked"), describeView(view));
  box.classList.toggle("narrowed", Boolean(view));
  countText();
  return true;
}

export function draw({ info, changing }) {
  offerSources(info.sources.map((source) => source.name));
  if (changing) holdings.refresh();
}

/** Adds names to each list of sources. None is removed, so that an open list holds still. */
export function offerSources(names) {
  for (const list of document.querySelectorAll("select.sources")) {
    const offered = new Set([...list.options].map((option) => option.value));
    const added = names.filter((name) => name && !offered.has(name));
    list.append(...added.map((name) => html("option", { value: name }, name)));
  }
}

function countText() {
  if (box.open) holdings.show(() => ask("info"));
  else holdings.clear();
}

function drawHoldings({ tokens, earliest, latest, source_count: sources }) {
  if (!earliest) return "No dated text is here.";
  const [first, last] = [earliest, latest].map((time) => time.slice(0, 16).replace("T", " "));
  return `${counted(tokens, "token")} of ${counted(sources, "source")}, ${first} to ${last} UTC`;
}
