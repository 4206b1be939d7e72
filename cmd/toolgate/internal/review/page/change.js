// One row of a card that takes a verdict: a sentence or line to delete or insert.

import { el, fill, icon } from "./dom.js";
import { block, hasHidden, spaces } from "./text.js";

const buttonTitles = { accept: "Accept (a)", reject: "Reject (r)", amend: "Amend (e)" };

export class Change {
  #slice;
  #draft;
  #onChange;
  #lineEnd;
  #buttons;
  #body;
  #editor;

  /** The first argument is a row from layOut. */
  constructor({ slice, index, trail, opening, closing, lineEnd }, draft, onChange) {
    this.index = index;
    this.#slice = slice;
    this.#draft = draft;
    this.#onChange = onChange;
    this.#lineEnd = lineEnd;
    const inserts = slice.kind === "insert";
    this.#buttons = (inserts ? ["accept", "reject", "amend"] : ["accept", "reject"]).map((choice) =>
      el("button", {
        "data-choice": choice, "aria-label": choice, title: buttonTitles[choice], tabindex: -1,
        onclick: (event) => this.#press(choice, event),
      }, icon(choice)));
    this.#body = el("div.text", {}, opening, el(inserts ? "ins" : "del", {}, spaces(slice.lead), block(slice.text), spaces(trail)), closing);
    this.element = el(`div.row.${slice.kind}`, { tabindex: 0, role: "group", "data-stop": "", "data-slice": index },
      el("span.sign", { "aria-hidden": true }, inserts ? "+" : "−"), this.#body, el("div.choices", {}, this.#buttons));
    this.#show();
  }

  get choice() {
    return this.#draft.choices[this.index] ?? "undecided";
  }

  set choice(choice) {
    if (choice === "undecided") delete this.#draft.choices[this.index];
    else this.#draft.choices[this.index] = choice;
    this.#show();
  }

  /** The verdict to send, if the choice needs one. */
  get verdict() {
    if (this.choice === "accept") return { slice: this.index, verdict: "accept" };
    if (this.choice === "amend") return { slice: this.index, verdict: { amend: { text: this.#amendment } } };
    return undefined;
  }

  get #amendment() {
    return this.#draft.texts[this.index] ?? this.#slice.text;
  }

  amend() {
    if (this.#slice.kind !== "insert") return;
    this.choice = "amend";
    this.#onChange();
    const field = this.#editor.querySelector("textarea");
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }

  /** Turns the buttons off or on. The editor stays, so that what was typed can be copied. */
  lock(locked) {
    for (const button of this.#buttons) button.disabled = locked;
  }

  #press(choice, event) {
    if (choice === "amend") return this.amend();
    // The second click of a double click must not undo the first.
    if (event.detail < 2) this.choice = this.choice === choice ? "undecided" : choice;
    this.element.focus({ preventScroll: true });
    this.#onChange();
  }

  #show() {
    const { choice } = this;
    this.element.dataset.choice = choice;
    this.element.ariaLabel = `${this.#slice.kind}, ${choice}`;
    for (const button of this.#buttons) button.ariaPressed = button.dataset.choice === choice;
    if (choice === "amend" && !this.#editor) this.#body.append((this.#editor = this.#makeEditor()));
    if (this.#editor) this.#editor.hidden = choice !== "amend";
  }

  #makeEditor() {
    const field = el("textarea", { "aria-label": "Your text", rows: 2, dir: "auto", spellcheck: false });
    // A text field cannot show hidden characters, so the text is spelled out below it.
    const spelled = el("div.spelled");
    const spell = () => fill(spelled, hasHidden(this.#amendment) && block(this.#amendment));
    field.value = this.#amendment;
    spell();
    field.addEventListener("input", () => {
      this.#draft.texts[this.index] = field.value.replaceAll("\n", this.#lineEnd);
      spell();
      this.#onChange();
    });
    field.addEventListener("keydown", (event) => {
      // An input method uses both keys. Safari tells of that only by the key code.
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
      event.preventDefault();
      this.element.focus();
    });
    return el("div.editor", {}, field, spelled);
  }
}
