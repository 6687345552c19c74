import { addText } from "../api.js";
import { byId, fill, html, onSubmit } from "../dom.js";
import { compact, counted, duration, size, whole } from "../format.js";
import { Panel } from "../panel.js";
import { areaChart } from "../parts/chart.js";
import { badge, table } from "../parts/layout.js";
import { HISTORY_SECONDS } from "../pulse.js";

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const lagOf = (store) => sum(Object.values(store.lag));

export function draw({ info, missing, replaying, rate, history, freshness, kafka }) {
  const texts = {
    "token-rate": rate ? compact(rate.tokens) : "–",
    "token-total": info.tokens ? `${whole(info.tokens)} in all` : "no text yet",
    "sentence-rate": rate ? compact(rate.sentences) : "–",
    "sentence-total": info.sentences ? `${whole(info.sentences)} in all` : "no text yet",
    lag: kafka ? compact(sum(info.stores.map(lagOf))) : "–",
    "lag-note": kafka === undefined ? "running without Kafka" : "messages to count",
    freshness: freshness === null ? "–" : duration(freshness),
    recipe: `${info.models.join(", ")} · ${info.recipe.bits} bits`,
  };
  for (const [id, text] of Object.entries(texts)) {
    if (byId(id).textContent !== text) fill(byId(id), text);
  }
  const now = history.at(-1).time;
  const points = history
    .filter((each) => each.rate)
    .map((each) => [1 - (now - each.time) / HISTORY_SECONDS, each.rate.tokens]);
  fill(byId("throughput"), areaChart(points, "Tokens a second over the last two minutes"));
  const nodes = nodeTable(info.stores, missing, replaying);
  // Left alone while nothing changes, so that a store's id can be copied.
  if (!nodes.isEqualNode(byId("nodes").firstChild)) fill(byId("nodes"), nodes);
}

function nodeTable(stores, missing, replaying) {
  const present = (store) => [
    [html("code", {}, store.id), replaying.includes(store.id) && [" ", badge("replaying")]],
    store.url ?? "–",
    whole(store.tokens),
    whole(store.accumulators),
    size(store.bytes),
    html("span", { title: Object.keys(store.lag).join(", ") }, Object.keys(store.lag).length),
    whole(lagOf(store)),
  ];
  const absent = (id) => [html("code", {}, id), badge("no answer", "down"), ..."–––––"];
  const headings = ["Store", "Address", "Tokens", "Accumulators", "Size", "Partitions", "Lag"];
  return table(headings, [...stores.map(present), ...missing.map(absent)]);
}

const form = byId("add");
const box = form.elements.text;
const receipt = new Panel(
  byId("added"),
  (text) => `Added ${counted([...text].length, "character")}.`,
);

// The key lasts as long as the text, so that sending it again after an error counts it once.
let key;
box.addEventListener("input", () => (key = null));

onSubmit(form, () => {
  if (box.readOnly) return;
  key ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
  box.readOnly = true;
  receipt.show(async () => {
    const text = box.value;
    await addText(text, key).finally(() => (box.readOnly = false));
    box.value = "";
    return text;
  });
});
