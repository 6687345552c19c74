// Reads and fills forms, and keeps what is typed in them for as long as the tab is open.

import { address } from "./dom.js";

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

export const readForm = (form) => Object.fromEntries(new FormData(form));

/** Fills a form. A field that has no value here takes its default. */
export function writeForm(form, values) {
  form.reset();
  for (const field of form.elements) {
    if (!field.name || !Object.hasOwn(values, field.name)) continue;
    if (field.type === "checkbox") field.checked = true;
    else field.value = values[field.name];
  }
}

export const recall = (name) => JSON.parse(sessionStorage.getItem(`streamer-${name}`));

export function remember(name, value) {
  sessionStorage.removeItem(`streamer-${name}`);
  try {
    sessionStorage.setItem(`streamer-${name}`, JSON.stringify(value));
  } catch {
    // A text too long for the browser to keep is far too long for a request as well.
  }
}

/**
 * Submitting the form puts it in the address, so that links and the back button work.
 *
 * Returns a function that fills the form from an address, or with what was last typed there.
 */
export function keepInAddress(form, view) {
  let place;
  form.addEventListener("input", () => remember(form.id, { place, values: readForm(form) }));
  onSubmit(form, () => {
    const before = location.hash;
    remember(form.id, null);
    location.hash = address(
      view,
      [...new FormData(form)].filter(([, value]) => value),
    );
    if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
  });
  return (parameters) => {
    place = String(parameters);
    const draft = recall(form.id);
    writeForm(form, draft?.place === place ? draft.values : Object.fromEntries(parameters));
  };
}
