import { askForToken, authorization } from "./token.js";
import { chosenView } from "./view.js";

class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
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
