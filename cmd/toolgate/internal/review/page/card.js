// One card. Its rows are built once and changed in place, so that no update from
// the server takes away the focus or what is being typed.

import { Change } from "./change.js";
import { batched, el, fill, icon, moveFocus } from "./dom.js";
import { draftOf, storeDrafts } from "./draft.js";
import { layOut } from "./layout.js";
import { Activity } from "./timeline.js";

export class Card {
  stale = false;
  closed = false;
  #changes = [];
  #draft;
  #onChange;
  #status = el("span.badge");
  #notice = el("p.notice.warn");
  #accept = el("button", { "data-card": "accept", onclick: (event) => this.#press("accept", event) }, icon("accept"), "Accept all");
  #reject = el("button", { "data-card": "reject", onclick: (event) => this.#press("reject", event) }, icon("reject"), "Reject card");

  constructor(card, prose, onChange) {
    this.id = card.id;
    this.#draft = draftOf(card.id);
    this.#onChange = () => {
      storeDrafts();
      this.#show();
      onChange();
    };
    const rows = layOut(card, prose, (row) => {
      const change = new Change(row, this.#draft, this.#onChange);
      this.#changes.push(change);
      return change.element;
    });
    this.activity = new Activity(card.offered);
    this.element = el("article.card", { "data-id": card.id, onchoose: (event) => this.#choose(event) },
      el("header", {},
        el("h2", {}, card.stale ? "Card" : `Line ${card.line}`),
        el("span.id", { title: `Card ${card.id} of run ${card.run}` }, card.id.slice(0, 8)),
        this.#status,
        el("div.actions", {}, this.#accept, this.#reject)),
      this.#notice,
      el(`div.rows.${prose ? "prose" : "code"}`, {}, batched(rows)),
      this.activity.element);
  }

  update({ stale }, gone) {
    this.stale = stale;
    fill(this.#notice, gone ? "The file is missing or unreadable" : "The file has changed since this was offered", ", so the card can only be rejected.");
    this.#show();
  }

  /** Marks a card that was closed elsewhere, and is kept for the text typed into it. */
  close(dismiss) {
    this.closed = true;
    fill(this.#notice, "This card was withdrawn, or decided elsewhere. Your text is still here to copy. ",
      el("button", { onclick: dismiss }, "Dismiss"));
    this.#show();
  }

  get amended() {
    return this.#changes.some((change) => change.choice === "amend");
  }

  get undecided() {
    return this.#changes.filter((change) => change.choice === "undecided").length;
  }

  /** The decision to send, if the card is part of the save. */
  get decision() {
    const verdicts = this.#changes.map((change) => change.verdict).filter(Boolean);
    const touched = this.#draft.rejected || this.undecided < this.#changes.length;
    if (this.closed || !touched || (this.stale && !this.#all("reject"))) return undefined;
    return { proposal: this.id, verdicts };
  }

  #all(choice) {
    // A card from another program may change nothing, and so have no row to hold a choice.
    if (this.#changes.length === 0) return choice === "reject" && Boolean(this.#draft.rejected);
    return this.#changes.every((change) => change.choice === choice);
  }

  #chooseAll(choice) {
    if (this.closed || choice === "amend" || (this.stale && choice === "accept")) return;
    if (this.#changes.length === 0) this.#draft.rejected = choice === "reject";
    for (const change of this.#changes) {
      // An amendment is a way of accepting.
      if (choice !== "accept" || change.choice !== "amend") change.choice = choice;
    }
    this.#onChange();
  }

  #press(choice, event) {
    if (event.detail < 2) this.#chooseAll(this.#all(choice) ? "undecided" : choice);
  }

  #choose({ target, detail: { choice, wholeCard } }) {
    const change = this.#changes.find(({ element }) => element.contains(target));
    if (wholeCard || this.stale || this.closed) return this.#chooseAll(choice);
    if (!change) return;
    if (choice === "amend") return change.amend();
    change.choice = choice;
    this.#onChange();
    if (choice !== "undecided") moveFocus(1);
  }

  #describe() {
    const total = this.#changes.length;
    if (this.closed) return ["Closed", "warn"];
    if (this.#all("reject")) return [this.stale ? "Stale, to reject" : "To reject", "bad"];
    if (this.stale) return ["Stale", "warn"];
    if (this.undecided === total) return ["Open", "plain"];
    return [`${total - this.undecided} of ${total} decided`, this.undecided === 0 ? "good" : "accent"];
  }

  #show() {
    const locked = this.stale || this.closed;
    [this.#status.textContent, this.#status.dataset.tone] = this.#describe();
    this.#notice.hidden = !locked;
    this.#accept.disabled = locked;
    this.#reject.disabled = this.closed;
    this.#accept.ariaPressed = !locked && this.#all("accept");
    this.#reject.ariaPressed = this.#all("reject");
    this.element.classList.toggle("stale", locked);
    for (const change of this.#changes) change.lock(locked);
  }
}
