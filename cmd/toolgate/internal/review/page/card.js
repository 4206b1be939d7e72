// One card. Its rows are built once and changed in place, so that no update from
// the server takes away the focus or what is being typed.

import { Change } from "./change.js";
import { el, fill, icon, moveFocus } from "./dom.js";
import { draftOf, storeDrafts } from "./draft.js";
import { block } from "./text.js";
import { Activity } from "./timeline.js";

// A longer run of unchanged slices is folded, but for this many at each end.
const keptAroundFold = 3;

function unchangedRow(text, kind = "same") {
  const shown = text.replace(/^(\r?\n)+/, "").replace(/(\r?\n)+$/, "");
  return shown.trim() && el(`div.row.${kind}`, {}, el("div.text", {}, block(shown)));
}

function unchangedRows(slices) {
  const row = (part) => unchangedRow(part.map(({ lead, text, trail }) => lead + text + trail).join(""));
  const folded = slices.slice(keptAroundFold, -keptAroundFold);
  if (folded.length <= keptAroundFold) return row(slices);
  return [
    row(slices.slice(0, keptAroundFold)),
    el("details.fold", {}, el("summary", {}, `${folded.length} unchanged`), row(folded)),
    row(slices.slice(-keptAroundFold)),
  ];
}

/** Returns a function that gives a slice's trail, unless it is the usual one and tells nothing. */
function telltaleTrails(slices, prose) {
  const texts = (kind) => new Set(slices.filter((slice) => slice.kind === kind).map((slice) => slice.text));
  const deleted = texts("delete");
  const inserted = texts("insert");
  const usual = prose ? " " : "\n";
  return ({ text, trail }) => (trail !== usual || text === "" || (deleted.has(text) && inserted.has(text)) ? trail : "");
}

export class Card {
  stale = false;
  closed = false;
  #changes = [];
  #draft;
  #onChange;
  #placed;
  #place = el("h2");
  #status = el("span.badge");
  #notice = el("p.notice.warn");
  #above = el("div");
  #below = el("div");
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
    this.activity = new Activity(card.offered);
    this.element = el("article.card", { "data-id": card.id, onchoose: (event) => this.#choose(event) },
      el("header", {},
        this.#place, el("span.id", { title: `Card ${card.id} of run ${card.run}` }, card.id.slice(0, 8)), this.#status,
        el("div.actions", {}, this.#accept, this.#reject)),
      this.#notice,
      el(`div.rows.${prose ? "prose" : "code"}`, {}, this.#above, this.#rows(card, prose), this.#below),
      this.activity.element);
  }

  #rows({ slices, above = "", below = "" }, prose) {
    const trailOf = telltaleTrails(slices, prose);
    const crlf = [above, below, ...slices.map(({ text, trail }) => text + trail)].some((text) => text.includes("\r\n"));
    const rows = [];
    let unchanged = [];
    for (const [index, slice] of slices.entries()) {
      if (slice.kind === "same") {
        unchanged.push(slice);
        continue;
      }
      const change = new Change({ slice, index, trail: trailOf(slice), lineEnd: crlf ? "\r\n" : "\n", draft: this.#draft, onChange: this.#onChange });
      this.#changes.push(change);
      rows.push(unchangedRows(unchanged), change.element);
      unchanged = [];
    }
    return [rows, unchangedRows(unchanged)];
  }

  /** Takes in whether the card is stale. Its surroundings stay once seen, so that no row moves. */
  update({ stale, line, above = "", below = "" }, gone) {
    this.stale = stale;
    if (!this.#placed) {
      fill(this.#place, stale ? "Card" : `Line ${line}`);
      fill(this.#above, unchangedRow(above, "around"));
      fill(this.#below, unchangedRow(below, "around"));
      this.#placed = !stale;
    }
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
