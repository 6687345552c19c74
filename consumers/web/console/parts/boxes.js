import { fill, html } from "../dom.js";

/** Numbered text boxes side by side. Empty ones are left out, so none needs removing. */
export class Boxes {
  #node;
  #noun;

  constructor(node, noun) {
    this.#node = node;
    this.#noun = noun;
    this.set(["", "", ""]);
  }

  get names() {
    return [...this.#node.querySelectorAll("textarea")].map((box) => box.name);
  }

  /** `[name, text]` for each box that has text. */
  get filled() {
    const boxes = [...this.#node.querySelectorAll("textarea")];
    return boxes.filter((box) => box.value.trim()).map((box) => [box.name, box.value.trimEnd()]);
  }

  set(texts) {
    fill(this.#node);
    texts.forEach((text) => this.add(text));
  }

  add(text = "") {
    const name = `${this.#noun} ${this.#node.children.length + 1}`;
    const box = html("textarea", { name, rows: 5, required: this.names.length ? null : "" });
    box.value = text;
    this.#node.append(html("label", {}, name, box));
    return box;
  }
}
