import { address, html } from "../dom.js";

export const card = (title, note, ...content) =>
  html("div", { class: "card" }, html("h2", {}, title, " ", html("small", {}, note)), content);

export const quiet = (...content) => html("p", { class: "quiet" }, content);

export const notice = (text) => html("p", { class: "notice" }, text);

export const badge = (text, kind = "") => html("span", { class: `badge ${kind}` }, text);

export const phraseLink = (phrase, options = {}) =>
  html("a", { href: address("phrase", { phrase, ...options }) }, phrase);

/** A line of a ranked list, with a bar behind it that fills `share` of the width. */
export const bar = (share, ...content) => html("li", { "--share": Math.max(0, share) }, content);

export const bars = (lines) => html("ol", { class: "bars" }, lines);

export const figure = (content) => html("span", { class: "figure" }, content);

/** On a narrow screen each row becomes a block, with the headings as labels. */
export function table(headings, rows) {
  const cell = (content, column) =>
    html("td", { "data-label": headings[column] }, html("div", {}, content));
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        headings.map((each) => html("th", { scope: "col" }, each)),
      ),
    ),
    html(
      "tbody",
      {},
      rows.map((row) => html("tr", {}, row.map(cell))),
    ),
  );
}
