import { addText } from "../api.js";
import { byId, html, patch } from "../dom.js";
import { compact, counted, duration, size, whole } from "../format.js";
import { onSubmit, readForm, recall, remember, writeForm } from "../forms.js";
import { Panel } from "../panel.js";
import { areaChart } from "../parts/chart.js";
import { badge, notice, quiet, table } from "../parts/layout.js";
import { history, HISTORY_SECONDS } from "../pulse.js";

export { reload } from "./forget.js";

const UNKNOWN = "–";

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const lagOf = (store) => sum(Object.values(store.lag));

// What has not changed is left alone, so that a figure or a store's id can be copied.
const show = (id, content) => patch(byId(id), html("div", {}, content));

export function draw({ info, missing, replaying, rate, freshness, kafka }) {
  const notes = { undefined: "running without Kafka", 0: "Kafka is out of reach" };
  const contents = {
    "token-rate": rate ? compact(rate.tokens) : UNKNOWN,
    "token-total": info.tokens ? `${whole(info.tokens)} in all` : "no text yet",
    "sentence-rate": rate ? compact(rate.sentences) : UNKNOWN,
    "sentence-total": info.sentences ? `${whole(info.sentences)} in all` : "no text yet",
    lag: kafka ? compact(sum(info.stores.map(lagOf))) : UNKNOWN,
    "lag-note": notes[kafka] ?? "messages to count",
    freshness: freshness === null ? UNKNOWN : duration(freshness),
    recipe: `${info.models.join(", ")} · ${info.recipe.bits} bits`,
    nodes: nodeTable(info.stores, missing, replaying, kafka),
    throughput: throughput(),
  };
  for (const [id, content] of Object.entries(contents)) show(id, content);
}

/** Takes away the figures that hold only while the service answers. */
export function drawUnknown() {
  for (const id of ["token-rate", "sentence-rate", "lag", "freshness"]) show(id, UNKNOWN);
  show("nodes", quiet("Unknown until the service answers."));
  show("throughput", throughput());
}

function throughput() {
  const now = history.at(-1).time;
  const point = ({ time, rate }) => [1 - (now - time) / HISTORY_SECONDS, rate?.tokens ?? null];
  return areaChart(history.map(point), "Tokens a second over the last two minutes");
}

function nodeTable(stores, missing, replaying, kafka) {
  const present = (store) => [
    [html("code", {}, store.id), replaying.includes(store.id) && [" ", badge("replaying")]],
    store.url ?? UNKNOWN,
    whole(store.tokens),
    whole(store.accumulators),
    size(store.bytes),
    html("span", { title: Object.keys(store.lag).join(", ") }, Object.keys(store.lag).length),
    kafka ? whole(lagOf(store)) : UNKNOWN,
  ];
  const absent = (id) => [html("code", {}, id), badge("no answer", "down"), ...UNKNOWN.repeat(5)];
  const headings = ["Store", "Address", "Tokens", "Accumulators", "Size", "Partitions", "Lag"];
  return table(headings, [...stores.map(present), ...missing.map(absent)]);
}

const form = byId("add");
const { text: box, key } = form.elements;
const receipt = new Panel(byId("added"), drawReceipt, { once: true });

function drawReceipt({ text, accepted, warnings = [] }) {
  const outcome = accepted ? `Added ${counted([...text].length, "character")}.` : "Nothing was added.";
  return [outcome, warnings.map(notice)];
}

writeForm(form, recall(form.id) ?? {});

// The key lasts as long as the text, so that sending it again after an error counts it once.
box.addEventListener("input", () => {
  key.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember(form.id, readForm(form));
});

onSubmit(form, () => {
  if (box.readOnly) return;
  box.readOnly = true;
  receipt.show(async () => {
    const text = box.value;
    const reply = await addText(text, key.value).finally(() => (box.readOnly = false));
    if (reply.accepted) box.value = "";
    remember(form.id, readForm(form));
    return { text, ...reply };
  });
});
