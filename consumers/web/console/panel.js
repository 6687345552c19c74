import { fill, html, patch } from "./dom.js";

// These errors can pass by themselves.
const PASSING = new Set(["unreachable", "unauthorized", "busy", "unavailable"]);
// A live panel rests this many times as long as its answer took, so that it never hogs the service.
const REST = 4;
const LONGEST_REST_MS = 15_000;
const LISTS = "ol, dl, figure";

const panels = [];

/**
 * A place for an answer, with its empty, loading and error states.
 *
 * A `live` one follows the stream. One that asks only `once` has effects, such as a write.
 */
export class Panel {
  #node;
  #render;
  #live;
  #empty;
  #load = null;
  #shown = null;
  #running = false;
  #outdated = false;
  #restsUntil = 0;
  #beatsSinceFailure = null;

  constructor(node, render, { live = false, once = false } = {}) {
    this.#node = node;
    this.#render = render;
    this.#live = live;
    this.#empty = [...node.childNodes];
    node.classList.add("panel");
    if (!once) panels.push(this);
  }

  /** Lets the panels on screen catch up with the stream, or recover from an error that has passed. */
  static follow({ changing, missing }) {
    for (const panel of panels) {
      panel.#outdated ||= panel.#live && changing;
      if (!missing.length && panel.#node.checkVisibility()) panel.#refreshIfDue();
    }
  }

  get asked() {
    return Boolean(this.#load);
  }

  get running() {
    return this.#running;
  }

  /** One request runs at a time, and only the latest waits: a slider cannot flood the service. */
  show(load) {
    this.#load = load;
    this.#beatsSinceFailure = null;
    this.#node.ariaBusy = "true";
    this.#node.ariaLive = "polite";
    this.#run();
  }

  reload() {
    if (this.#load) this.show(this.#load.bind(null)); // A copy outdates any answer on its way.
  }

  clear() {
    if (!this.#load) return;
    this.#load = this.#shown = this.#node.ariaBusy = null;
    fill(this.#node, this.#empty);
  }

  #refreshIfDue() {
    if (this.#running || !this.#load) return;
    const due =
      this.#beatsSinceFailure === null
        ? this.#outdated && performance.now() >= this.#restsUntil
        : Number.isInteger(Math.log2(++this.#beatsSinceFailure)); // Each wait is twice the last.
    if (!due) return;
    this.#node.ariaLive = "off";
    this.#run({ quiet: true });
  }

  async #run({ quiet = false } = {}) {
    const [load, began] = [this.#load, performance.now()];
    if (this.#running || !load) return;
    this.#running = true;
    this.#outdated = false;
    const outcome = await load().then(
      (result) => ({ result }),
      (error) => ({ error: error.message, passing: PASSING.has(error.code) }),
    );
    this.#running = false;
    if (load !== this.#load) return this.#run();
    const now = performance.now();
    this.#restsUntil = quiet ? now + Math.min(REST * (now - began), LONGEST_REST_MS) : now;
    this.#beatsSinceFailure = outcome.passing ? (this.#beatsSinceFailure ?? 0) : null;
    this.#node.ariaBusy = null;
    if (quiet) this.#update(outcome);
    else fill(this.#node, this.#draw(outcome));
  }

  /** Changes what is on screen as little as it can, and not at all while the user is busy there. */
  #update(outcome) {
    if (outcome.passing && this.#shown.result) return;
    if (JSON.stringify(outcome) === JSON.stringify(this.#shown)) return;
    this.#outdated ||= this.#inUse;
    if (this.#inUse) return;
    const refocus = rememberFocus(this.#node);
    patch(this.#node, html("div", {}, this.#draw(outcome)));
    refocus();
  }

  /** A redraw would undo a selection, and lose a click between its press and its release. */
  get #inUse() {
    const selecting = !getSelection().isCollapsed && getSelection().containsNode(this.#node, true);
    return selecting || this.#node.matches(":active");
  }

  #draw(outcome) {
    this.#shown = outcome;
    if (outcome.error) return html("p", { class: "notice error", role: "alert" }, outcome.error);
    return this.#render(outcome.result);
  }
}

/** Returns a function that focuses the same link in the same list, or else the one in its place. */
function rememberFocus(node) {
  const focused = node.querySelector("a:focus");
  if (!focused) return () => {};
  const list = [...node.querySelectorAll(LISTS)].indexOf(focused.closest(LISTS));
  const links = () => [...(node.querySelectorAll(LISTS)[list] ?? node).querySelectorAll("a")];
  const place = links().indexOf(focused);
  return () => {
    const alike = [focused, links()[place], ...links()].find(
      (link) => link?.isConnected && link.href === focused.href,
    );
    (alike ?? links()[place] ?? links().at(-1))?.focus({ preventScroll: true });
  };
}
