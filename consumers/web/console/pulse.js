// Polls the service once a second, for every view.

import { metrics, query } from "./api.js";

export const HISTORY_SECONDS = 120;
const RATE_SECONDS = 5;
// The neighbour index follows the text by some seconds, so answers change for a while after it.
const SETTLING_SECONDS = 60;
const TIMEOUT_MS = 10_000;

/** The `time` and `rate` of each recent poll. The rate is null where it is unknown. */
export const history = [];
/** The stores at each recent poll, since the last that failed or was left out. */
let samples = [];
let counters = { sum: 0, count: 0 };
let freshness = null;
let lastChange;

const now = () => Date.now() / 1000;

/** Calls `onBeat` or `onTrouble` after each poll. Only the first asks for the token. */
export async function followService(onBeat, onTrouble) {
  const failed = (error) => {
    recordGap();
    onTrouble(error);
  };
  for (let first = true; ; first = false) {
    if (first || !document.hidden) await poll(first).then(onBeat, failed).catch(reportError);
    else recordGap();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

async function poll(prompt) {
  const timeout = () => AbortSignal.timeout(TIMEOUT_MS);
  const reply = await query({ op: "info", allow_partial: true }, { prompt, signal: timeout() });
  const [info, missing, time] = [reply.result, reply.missing_stores ?? [], now()];
  const replaying = reply.replaying_stores ?? [];
  const lacking = reply.lacking_messages ?? 0;
  const metric = await metrics(timeout());
  if (info.tokens !== samples.at(-1)?.tokens) lastChange = time;
  const rate = measure(time, info);
  record(time, rate);
  noteFreshness(metric);
  const kafka = metric("streamer_kafka_connected");
  const changing = time - lastChange < SETTLING_SECONDS;
  return { info, missing, replaying, lacking, rate, freshness, kafka, changing };
}

/** Rates are summed by store, so that a node that comes back is not taken for new text. */
function measure(time, { tokens, stores }) {
  while (samples.length > 1 && time - samples[1].time >= RATE_SECONDS) samples.shift();
  const [since] = samples;
  samples.push({ time, tokens, stores });
  const perSecond = (unit) =>
    stores.reduce((sum, store) => {
      const before = since.stores.find(({ id }) => id === store.id);
      return before ? sum + Math.max(0, store[unit] - before[unit]) / (time - since.time) : sum;
    }, 0);
  return since ? { tokens: perSecond("tokens"), sentences: perSecond("sentences") } : null;
}

function record(time, rate) {
  history.push({ time, rate });
  while (time - history[0].time > HISTORY_SECONDS) history.shift();
}

function recordGap() {
  samples = [];
  record(now(), null);
}

/** The mean over the batches since the last poll that saw any. */
function noteFreshness(metric) {
  const sum = metric("streamer_freshness_seconds_sum") ?? 0;
  const count = metric("streamer_freshness_seconds_count") ?? 0;
  const restarted = count < counters.count || sum < counters.sum;
  if (restarted) [counters, freshness] = [{ sum: 0, count: 0 }, null];
  if (count > counters.count) freshness = (sum - counters.sum) / (count - counters.count);
  counters = { sum, count };
}
