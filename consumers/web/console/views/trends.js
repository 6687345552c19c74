import { ask } from "../api.js";
import { address, byId, html } from "../dom.js";
import { compact, counted, percent, score, whole } from "../format.js";
import { keepInAddress } from "../forms.js";
import { Panel } from "../panel.js";
import { bar, bars, figure, phraseLink, quiet } from "../parts/layout.js";
import { offerSources } from "../picker.js";
import { chooseView, chosenView, viewIn } from "../view.js";

const RISING = 25;
const DRIFTING = 10;
const EXAMPLE_SHARE = 1 / 3;
const EMPTY = "The chosen period and source hold no text.";
const KEY = "“Like” lists terms used in the same way, and “with” words near it. The _ is its place.";

const rounded = (number) => (number && number < 10 ? number.toFixed(1) : whole(number));

const restore = keepInAddress(byId("trends-form"), "trends");
const rising = new Panel(byId("rising"), drawRising, { live: true });
const drifting = new Panel(byId("drifting"), drawDrifting, { live: true });

byId("trends-example").addEventListener("click", chooseExample);

export function open(parameters) {
  const against = viewIn(parameters, "against_");
  offerSources([against?.source]);
  restore(parameters);
  const asked = Boolean(chosenView() || against);
  byId("trends-hint").hidden = asked;
  byId("trends-results").hidden = !asked;
  if (!asked) return [rising, drifting].forEach((panel) => panel.clear());
  const phrase = parameters.get("phrase")?.trim() || null;
  rising.show(() => ask("trending", { against, k: RISING }));
  drifting.show(() => ask("drift", { against, phrase, k: DRIFTING }));
}

/** Chooses the last third of the stream's time or, if all has one time, its largest source. */
async function chooseExample() {
  const { earliest, latest, sources } = await ask("info").catch(() => ({}));
  const [first, last] = [earliest, latest].map(Date.parse);
  const span = last - first;
  if (span > 0) {
    const since = new Date(last - EXAMPLE_SHARE * span).toISOString();
    const isLong = EXAMPLE_SHARE * span > 7 * 86_400_000;
    chooseView({ since: isLong ? since.slice(0, 10) : since });
  } else chooseView(sources?.[0]?.name ? { source: sources[0].name } : { since: "1h" });
}

function drawRising({ phrases, tokens, against_tokens: others }) {
  if (!tokens) return quiet(EMPTY);
  const line = (each) =>
    bar(
      each.score / phrases[0].score,
      phraseLink(each.phrase),
      figure([whole(each.count), " ", html("small", {}, `/ ${rounded(each.expected)}`)]),
    );
  return [
    phrases.length ? bars(phrases.map(line)) : quiet("Nothing more than chance explains."),
    quiet(`${compact(tokens)} tokens against ${compact(others)}.`),
  ];
}

function drawDrifting({ phrases, tokens }) {
  if (!tokens) return quiet(EMPTY);
  if (!phrases.length) return quiet("Nothing more than chance and style explain.");
  return [quiet(KEY), html("ol", { class: "lines" }, phrases.map(change))];
}

function change(drift) {
  const counts = `seen ${counted(drift.count, "time")}, against ${whole(drift.against_count)}`;
  const name = html("span", { class: "text" }, phraseLink(drift.phrase));
  return html(
    "li",
    { class: "change" },
    html("h3", {}, name, html("small", {}, counts), figure(score(drift.score))),
    drift.score === null && quiet("Too few different uses to tell."),
    drift.score === 0 && quiet("No change beyond chance and style."),
    html(
      "dl",
      {},
      side("Gained", drift.gained_neighbors, drift.gained_contexts),
      side("Lost", drift.lost_neighbors, drift.lost_contexts),
    ),
  );
}

function side(title, neighbors, contexts) {
  const line = (label, links) => links.length > 0 && html("p", {}, html("small", {}, label), links);
  const like = neighbors.map((each) => phraseLink(each));
  const lines = [line("like", like), line("with", contexts.map(contextLink))];
  const content = html("dd", { class: title.toLowerCase() }, lines);
  return lines.some(Boolean) && [html("dt", {}, title), content];
}

function contextLink({ side, word, share, against_share: other }) {
  const title = `In ${percent(share)} of its uses, against ${percent(other)}`;
  const placed = { left: `${word} _`, right: `_ ${word}`, near: word }[side];
  return html("a", { href: address("phrase", { phrase: word }), title }, placed);
}
