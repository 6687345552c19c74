// Lets the user choose the period and the source that every view reads.

import { ask } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { counted } from "./format.js";
import { onSubmit, writeForm } from "./forms.js";
import { Panel } from "./panel.js";
import { chooseView, chosenView, describeView, viewIn } from "./view.js";

const [box, form] = [byId("picker"), byId("picker-form")];
const holdings = new Panel(byId("holdings"), drawHoldings, { live: true });
const alphabetically = new Intl.Collator("en", { numeric: true }).compare;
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
  writeForm(form, view ?? {});
  fill(byId("picked"), describeView(view));
  box.classList.toggle("narrowed", Boolean(view));
  countText();
  return true;
}

export const draw = ({ info }) => offerSources(info.sources.map((source) => source.name));

/** Adds names to each list of sources, in order. None is removed, so that a choice stays. */
export function offerSources(names) {
  for (const list of document.querySelectorAll("select.sources")) {
    const offered = new Set([...list.options].map((option) => option.value));
    for (const name of names.filter((each) => each && !offered.has(each))) {
      const next = [...list.options].find(({ value }) => alphabetically(value, name) > 0);
      list.add(html("option", { value: name }, name), next);
    }
  }
}

function countText() {
  if (box.open) holdings.show(() => ask("info"));
  else holdings.clear();
}

function drawHoldings({ tokens, earliest, latest, source_count: sources }) {
  if (!earliest) return "That holds no text.";
  const [first, last] = [earliest, latest].map((time) => time.slice(0, 16).replace("T", " "));
  return `${counted(tokens, "token")} from ${counted(sources, "source")}, ${first} to ${last} UTC`;
}
