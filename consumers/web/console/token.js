import { byId } from "./dom.js";

const KEY = "streamer-token";
const dialog = byId("token");
const field = dialog.querySelector("input");
// Not `dialog.open`: that turns false a moment before `close` fires and the token is kept.
let asking = null;

export function authorization() {
  const token = sessionStorage.getItem(KEY);
  if (!token) return {};
  // A header holds bytes, and the service compares those of UTF-8.
  return { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` };
}

/** Resolves to whether one was given. Requests that ask at the same time share the prompt. */
export function askForToken() {
  asking ??= prompt().finally(() => (asking = null));
  return asking;
}

async function prompt() {
  byId("wrong-token").hidden = !sessionStorage.getItem(KEY);
  sessionStorage.removeItem(KEY);
  field.value = dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue) sessionStorage.setItem(KEY, field.value.trim());
  return Boolean(dialog.returnValue);
}
