import { byId } from "./dom.js";
import { onSubmit, readForm, recall, remember, writeForm } from "./forms.js";
import { Panel } from "./panel.js";

/**
 * Joins a view's form of texts to its answer. The answer follows the form, and no text is lost.
 *
 * `question` reads the form, `answer` sends what it read, and `draw` shows the result. `example`
 * has values for the form's fields. `label` is called whenever any of them may have changed.
 */
export class Editor {
  #form;
  #output;
  #offer;
  #panel;
  #parts;
  #asked = null;
  /** The user's own texts that an example has replaced, the latest last. */
  #aside;

  constructor(view, parts) {
    const exampleButton = byId(`${view}-example`);
    this.#form = byId(`${view}-form`);
    this.#output = byId(`${view}-answer`);
    this.#offer = byId(`${view}-aside`);
    this.#panel = new Panel(this.#output, parts.draw);
    this.#parts = parts;
    const { values = {}, aside = [] } = recall(this.#form.id) ?? {};
    this.#aside = aside;
    this.#write(values);

    onSubmit(this.#form, () => this.#submit());
    this.#form.addEventListener("input", ({ target }) => {
      this.#keep();
      if (target.type === "range" || !this.#hasText) this.#follow();
    });
    this.#form.addEventListener("change", ({ target }) => {
      // Leaving the first of several boxes does not mean that the rest are ready.
      if (this.#panel.asked || !target.matches("textarea")) this.#follow();
    });
    exampleButton.addEventListener("click", () => this.#useExample());
    this.#offer.querySelector("button").addEventListener("click", () => this.#bringBack());
  }

  reload() {
    this.#panel.reload();
  }

  get #boxes() {
    return [...this.#form.querySelectorAll("textarea")];
  }

  get #hasText() {
    return this.#boxes.some((box) => box.value.trim());
  }

  get #hasOwnText() {
    return this.#boxes.some(({ name, value }) => value.trim() && value !== this.#parts.example[name]);
  }

  get #isAnswered() {
    return JSON.stringify(this.#parts.question()) === this.#asked;
  }

  #submit() {
    if (!this.#hasText) this.#boxes[0].focus();
    // Enter in a field has already sent this question, as a change.
    if (!(this.#isAnswered && this.#panel.running)) this.#ask();
  }

  #follow() {
    if (!this.#isAnswered) this.#ask();
  }

  #ask() {
    const question = this.#parts.question();
    const ready = this.#hasText && this.#form.checkValidity();
    this.#asked = ready ? JSON.stringify(question) : null;
    this.#output.classList.remove("outdated");
    if (ready) this.#panel.show(() => this.#parts.answer(question));
    else this.#panel.clear();
  }

  #useExample() {
    const values = readForm(this.#form);
    if (this.#hasOwnText) this.#aside.push(values);
    const emptied = Object.fromEntries(this.#boxes.map((box) => [box.name, ""]));
    this.#replace({ ...values, ...emptied, ...this.#parts.example });
  }

  #bringBack() {
    const values = this.#aside.pop();
    if (this.#hasOwnText) this.#aside.unshift(readForm(this.#form));
    this.#replace(values);
  }

  /** The button that asked for this is about to go, so the focus moves into the form. */
  #replace(values) {
    this.#write(values);
    this.#form.querySelector(".primary").focus();
    this.#ask();
  }

  #write(values) {
    this.#parts.boxes?.makeRoom(values);
    writeForm(this.#form, values);
    this.#keep();
  }

  #keep() {
    remember(this.#form.id, { values: readForm(this.#form), aside: this.#aside });
    this.#offer.hidden = !this.#aside.length;
    this.#output.classList.toggle("outdated", this.#panel.asked && !this.#isAnswered);
    this.#parts.label?.();
  }
}
