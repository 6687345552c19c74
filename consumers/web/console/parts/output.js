import { fill, html } from "../dom.js";

const CONFIRMATION_MS = 2000;

/** A card that leads with a finished text, and has a button to copy it. */
export function outputCard(title, note, text, ...more) {
  const output = html("p", { class: "text output" }, text);
  const button = html("button", { class: "small", onclick: () => copy(output, button) }, "Copy");
  const heading = html("h2", {}, title, " ", html("small", {}, note));
  return html("div", { class: "card" }, html("div", { class: "titled" }, heading, button), output, more);
}

async function copy(output, button) {
  try {
    await navigator.clipboard.writeText(output.textContent);
  } catch {
    // A page that came over plain HTTP from another machine has only the older way.
    getSelection().selectAllChildren(output);
    if (!document.execCommand("copy")) return;
  }
  fill(button, "Copied");
  setTimeout(() => fill(button, "Copy"), CONFIRMATION_MS);
}
