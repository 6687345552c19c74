// Polls the service once a second, for every view.

import { metrics, query } from "./api.js";

export const HISTORY_SECONDS = 120;
const RATE_SECONDS = 5;
// The neighbour index follows the text by some seconds, so answers change for a while after it.
const SETTLING_SECONDS = 60;
const PATIENCE_MS = 10_000;

const history = [];
const counters = { sum: 0, count: 0 };
let freshness = null;
let lastGrowth = -Infinity;

/** Calls `onBeat` or `onTrouble` after each poll. Only the first asks for the token. */
export async function followService(onBeat, onTrouble) {
  for (let first = true; ; first = false) {
    if (first || !document.hidden) await poll(first).then(onBeat, onTrouble);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

async function poll(prompt) {
  const timeout = () => AbortSignal.timeout(PATIENCE_MS);
  const reply = await query({ op: "info", allow_partial: true }, { prompt, signal: timeout() });
  const [info, missing, time] = [reply.result, reply.missing_stores ?? [], Date.now() / 1000];
  const replaying = reply.replaying_stores ?? [];
  const lacking = reply.lacking_messages ?? 0;
  const metric = await metrics(timeout());
  const rate = record(time, info.stores);
  noteFreshness(metric);
  const kafka = metric("streamer_kafka_connected");
  const changing = time - lastGrowth < SETTLING_SECONDS;
  return { info, missing, replaying, lacking, rate, history, freshness, kafka, changing };
}

/** Rates are summed by store, so that a node that comes back is not taken for new text. */
function record(time, stores) {
  const since = history.findLast((each) => time - each.time >= RATE_SECONDS) ?? history[0];
  const perSecond = (unit) =>
    stores.reduce((sum, store) => {
      const before = since?.stores.find(({ id }) => id === store.id);
      return before ? sum + Math.max(0, store[unit] - before[unit]) / (time - since.time) : sum;
    }, 0);
  const rate = since ? { tokens: perSecond("tokens"), sentences: perSecond("sentences") } : null;
  if (!rate || rate.tokens) lastGrowth = time;
  history.push({ time, stores, rate });
  while (time - history[0].time > HISTORY_SECONDS) history.shift();
  return rate;
}

/** The mean over the batches since the last poll that saw any. */
function noteFreshness(metric) {
  const sum = metric("streamer_freshness_seconds_sum");
  const count = metric("streamer_freshness_seconds_count");
  if (count > counters.count) freshness = (sum - counters.sum) / (count - counters.count);
  Object.assign(counters, { sum, count });
}
