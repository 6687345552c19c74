import { html } from "../dom.js";

const AT_FIRST = 3;

/** Numbered text boxes side by side. Empty ones are left out, so none needs removing. */
export class Boxes {
  #node;
  #noun;
  #onAdd;

  constructor(node, noun, onAdd) {
    this.#node = node;
    this.#noun = noun;
    this.#onAdd = onAdd;
    while (node.children.length < AT_FIRST) this.add();
  }

  /** `[name, text]` for each box that has text. */
  get filled() {
    const boxes = [...this.#node.querySelectorAll("textarea")];
    return boxes.filter((box) => box.value.trim()).map((box) => [box.name, box.value.trimEnd()]);
  }

  /** The form's values that put these texts in the first boxes. */
  fields(texts) {
    return Object.fromEntries(texts.map((text, index) => [this.#name(index), text]));
  }

  /** Adds the boxes that a form's values name. */
  makeRoom(values) {
    while (this.#name(this.#node.children.length) in values) this.add();
  }

  add() {
    const name = this.#name(this.#node.children.length);
    const box = html("textarea", { name, rows: 5 });
    this.#node.append(html("label", {}, name, box));
    this.#onAdd?.(name);
    return box;
  }

  #name(index) {
    return `${this.#noun} ${index + 1}`;
  }
}
