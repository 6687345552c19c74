import { fill, html } from "./dom.js";

/** A place for an answer, with its empty, loading and error states. */
export class Panel {
  #node;
  #render;
  #empty;
  #load = null;
  #shown = null;
  #running = false;

  constructor(node, render) {
    this.#node = node;
    this.#render = render;
    this.#empty = [...node.childNodes];
    node.classList.add("panel");
  }

  /** One request runs at a time, and only the latest waits: a slider cannot flood the service. */
  show(load) {
    this.#load = load;
    this.#node.ariaBusy = "true";
    this.#node.ariaLive = "polite";
    this.#run();
  }

  /** Asks again without a sign of it, and drops the answer if the user is busy here by then. */
  refresh() {
    if (this.#running) return;
    this.#node.ariaLive = "off";
    this.#run({ quiet: true });
  }

  reload() {
    if (this.#load) this.show(this.#load.bind(null)); // A copy outdates any answer on its way.
  }

  clear() {
    this.#load = this.#shown = this.#node.ariaBusy = null;
    fill(this.#node, this.#empty);
  }

  /** A redraw would undo a selection, and lose a click between its press and its release. */
  get #inUse() {
    const selecting = !getSelection().isCollapsed && getSelection().containsNode(this.#node, true);
    return selecting || this.#node.matches(":active");
  }

  async #run({ quiet = false } = {}) {
    const load = this.#load;
    if (this.#running || !load) return;
    this.#running = true;
    const outcome = await load().then(
      (result) => ({ result }),
      (error) => ({ error: error.message }),
    );
    this.#running = false;
    if (load !== this.#load) return this.#run();
    this.#node.ariaBusy = null;
    if (!(quiet && this.#inUse)) this.#draw(outcome);
  }

  #draw(outcome) {
    const shown = JSON.stringify(outcome);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const focused = this.#node.querySelector("a:focus")?.href;
    const error = html("p", { class: "notice error", role: "alert" }, outcome.error);
    fill(this.#node, outcome.error ? error : this.#render(outcome.result));
    const links = [...this.#node.querySelectorAll("a")];
    links.find((link) => link.href === focused)?.focus({ preventScroll: true });
  }
}
