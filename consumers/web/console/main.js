import { query } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { compact, counted } from "./format.js";
import { Panel } from "./panel.js";
import * as picker from "./picker.js";
import { followService } from "./pulse.js";
import { askForToken } from "./token.js";
import * as compare from "./views/compare.js";
import * as compress from "./views/compress.js";
import * as phrase from "./views/phrase.js";
import * as repair from "./views/repair.js";
import * as stream from "./views/stream.js";
import * as summarize from "./views/summarize.js";
import * as trends from "./views/trends.js";

// A view may export `open(parameters)`. One that keeps its answer while it is hidden exports
// `reload()`, for when the picker chooses other text.
const views = new Map(
  Object.entries({ stream, phrase, trends, compare, compress, repair, summarize }),
);
let current;

function route() {
  if (picker.follow()) views.forEach((view) => view.reload?.());
  const [, wanted, parameters] = location.hash.match(/^#?([^?]*)(.*)$/);
  const name = views.has(wanted) ? wanted : "stream";
  for (const section of document.querySelectorAll("[data-view]")) {
    section.hidden = section.dataset.view !== name;
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash.split("?")[0] === `#${name}` ? "page" : null;
    if (link.ariaCurrent) {
      // Coming back then shows the same thing. A relative address keeps the picker's later choice.
      link.setAttribute("href", `#${name}${parameters}`);
      document.title = `${link.textContent} · Streamer`;
    }
  }
  if (current && current !== views.get(name)) focusHeading();
  current = views.get(name);
  current.open?.(new URLSearchParams(parameters));
}

function focusHeading() {
  document.querySelector("[data-view]:not([hidden]) h1").focus({ preventScroll: true });
}

function showStatus(state, text) {
  fill(byId("status"), text).dataset.state = state;
}

function showTrouble(message, ...more) {
  const banner = byId("trouble");
  banner.hidden = !message;
  if (banner.firstChild?.textContent !== message) fill(banner, message, more);
}

function onBeat(beat) {
  const { info, rate, missing, replaying, lacking, kafka } = beat;
  const held = `${compact(info.tokens)} tokens`;
  if (rate?.tokens) showStatus("live", `${held} · ${compact(rate.tokens)} a second`);
  else showStatus("idle", held);
  const troubles = [
    missing.length && `These stores do not answer: ${missing.join(", ")}.`,
    replaying.length && `Answers lack text that these stores still replay: ${replaying.join(", ")}.`,
    lacking && `Answers lack ${counted(lacking, "message")} that only another replica counted.`,
    kafka === 0 && "Kafka is out of reach, so no new text is counted.",
  ];
  showTrouble(troubles.filter(Boolean).join(" "));
  stream.draw(beat);
  picker.draw(beat);
  Panel.follow(beat);
}

/** Asks at once, so that no key is lost, and again if refused. The next poll shows how it went. */
async function unlock() {
  if (await askForToken()) await query({ op: "info" }).catch(() => {});
}

function onTrouble(error) {
  stream.drawUnknown();
  if (error.code === "unauthorized") {
    showStatus("down", "Locked");
    showTrouble(error.message, html("button", { onclick: unlock }, "Enter the token"));
  } else {
    showStatus("down", "No answer");
    showTrouble(`${error.message} Trying again.`);
  }
}

// The forms hold several lines, so Enter alone cannot submit them.
addEventListener("keydown", (event) => {
  const { form } = event.target;
  if (!form || event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit(form.querySelector(".primary"));
});
// A link leads to a new answer, which is read from the top. The back button keeps its own place.
addEventListener("click", (event) => {
  if (!event.target.closest("main a") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  focusHeading();
  setTimeout(() => scrollTo(0, 0));
});
addEventListener("hashchange", route);
addEventListener("popstate", () => picker.isStale() && route());
route();
followService(onBeat, onTrouble);
