import { askForToken, authorization } from "./token.js";
import { chosenView } from "./view.js";

// A refusal starts with the name of the field at fault. These have other names on screen.
const LABELS = new Map([
  ["view.since", "Since"],
  ["view.until", "Before"],
  ["against.since", "Since, under Compare with"],
  ["against.until", "Before, under Compare with"],
  ["a", "First phrase"],
  ["b", "Second phrase"],
]);

class Refusal extends Error {
  constructor({ code, message }) {
    super(message.replace(/^[\w.]+(?=:)/, (field) => LABELS.get(field) ?? field));
    this.code = code;
  }
}

const unreachable = () =>
  new Refusal({ code: "unreachable", message: "The service does not answer." });

async function post(path, body, { headers, prompt = true, signal } = {}) {
  const sent = authorization();
  let reply;
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...sent, ...headers },
      body: JSON.stringify(body),
      signal,
    });
    reply = await response.json();
  } catch {
    throw unreachable();
  }
  if (reply.error?.code === "unauthorized") {
    const changed = sent.Authorization !== authorization().Authorization;
    if (changed || (prompt && (await askForToken()))) return post(path, body, { headers, prompt });
    throw new Refusal({ code: "unauthorized", message: "This service needs its token." });
  }
  if (reply.error) throw new Refusal(reply.error);
  return reply;
}

export const query = (request, options) => post("v1/query", request, options);

/** Asks about the text that the picker has chosen, unless the fields name another view. */
export const ask = async (op, fields) =>
  (await query({ op, view: chosenView(), ...fields })).result;

/** Like `ask`, but it passes the result's warnings, or the error's message, through `reword`. */
export async function askReworded(op, fields, reword) {
  const result = await ask(op, fields).catch(({ code, message }) => {
    throw new Refusal({ code, message: reword(message) });
  });
  return { ...result, warnings: result.warnings.map(reword) };
}

export const addText = (text, key) =>
  post("v1/sentences", { texts: [text] }, { headers: { "Idempotency-Key": key } });

/** Resolves to a function from a metric's name to its first sample, if it has one. */
export async function metrics(signal) {
  const text = await fetch("metrics", { signal })
    .then((response) => response.text())
    .catch(() => Promise.reject(unreachable()));
  return (name) => {
    const sample = text.match(new RegExp(`^${name}(?:\\{.*\\})? (\\S+)$`, "m"));
    return sample ? Number(sample[1]) : undefined;
  };
}
