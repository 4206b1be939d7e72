// The open cards of one document, the preview, and the one save that decides them.

import { get, post } from "./api.js";
import { Card } from "./card.js";
import { count, el, emptyState, fill } from "./dom.js";
import { forgetDraft } from "./draft.js";
import { Preview } from "./preview.js";
import { stepQueue } from "./queue.js";
import { explain, line } from "./text.js";

function newIdem() {
  const random = crypto.getRandomValues(new Uint8Array(16));
  return `idem1-${Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export class DocumentView {
  #refresh;
  #cards = new Map();
  #decided = new Set(); // an answer that was on its way may still list these
  #withheld = []; // the ids of cards that the gate does not let us show
  #prose = false;
  #seen;
  #attempt = {};
  #saving = false;

  #subtitle = el("p");
  #list = el("div.cards");
  #instead = el("div");
  #preview = new Preview();
  #outcome = el("div.outcome", { role: "status" });
  #plan = el("p.plan");
  #button = el("button.primary.save", { title: "Ctrl+Enter", onclick: () => this.save() });
  #panel = el("aside.panel", { hidden: "" }, this.#preview.element, el("div.save-bar", {}, this.#plan, this.#button));

  constructor(doc, refresh) {
    this.doc = doc;
    this.#refresh = refresh;
    this.element = el("div.document", {},
      el("header.title", {}, el("h1", {}, line(doc)), this.#subtitle, this.#outcome),
      el("div", {}, this.#list, this.#instead),
      this.#panel);
  }

  async update(state) {
    const ids = state.documents.find((open) => open.doc === this.doc)?.cards ?? [];
    const seen = JSON.stringify([ids, state.stamp]);
    if (seen !== this.#seen) {
      await this.#load(ids);
      this.#seen = seen;
    }
    for (const card of this.#cards.values()) card.activity.update(state.lines);
  }

  async #load(ids) {
    let answer = { cards: [] };
    let denial;
    try {
      if (ids.length > 0) answer = await get("document", { doc: this.doc });
    } catch (error) {
      if (error.code !== "E_GATE_DENIED") throw error;
      denial = error;
    }
    this.#withheld = denial ? ids : [];
    this.#prose = answer.prose;
    this.#reconcile(answer);
    if (denial) fill(this.#instead, el("p.notice.warn", {}, "The gate now denies this file, so its cards cannot be shown, only rejected. ", explain(denial)));
    else if (this.#cards.size > 0) fill(this.#instead);
    else fill(this.#instead, emptyState("No open cards here", el("button", { onclick: () => stepQueue(1) }, "Go on ", el("kbd", {}, "n"))));
    this.#showPlan();
  }

  #reconcile({ cards, gone }) {
    const open = new Set(cards.map(({ id }) => id));
    for (const card of this.#cards.values()) {
      if (open.has(card.id) || card.closed) continue;
      if (card.amended) card.close(() => this.#remove(card.id));
      else this.#remove(card.id);
    }
    for (const data of cards.filter(({ id }) => !this.#decided.has(id))) {
      if (this.#cards.get(data.id)?.closed) this.#cards.get(data.id).element.remove(); // the gate has opened again
      if (!this.#cards.has(data.id) || this.#cards.get(data.id).closed) {
        const card = new Card(data, this.#prose, () => this.#edited());
        this.#cards.set(data.id, card);
        this.#list.append(card.element);
      }
      this.#cards.get(data.id).update(data, gone);
    }
  }

  #remove(id) {
    const element = this.#cards.get(id)?.element;
    if (element?.contains(document.activeElement)) this.element.closest("main").focus({ preventScroll: true });
    element?.remove();
    this.#cards.delete(id);
    this.#seen = undefined;
    forgetDraft(id);
  }

  #edited() {
    fill(this.#outcome);
    this.#showPlan();
  }

  get #open() {
    return [...this.#cards.values()].filter((card) => !card.closed);
  }

  get #request() {
    const decisions = this.#open.map((card) => card.decision).filter(Boolean);
    return { doc: this.doc, decisions: decisions.concat(this.#withheld.map((proposal) => ({ proposal, verdicts: [] }))) };
  }

  #showPlan() {
    const request = this.#request;
    const open = this.#open;
    const total = open.length + this.#withheld.length;
    const stale = open.filter((card) => card.stale).length;
    const accepting = open.filter((card) => card.decision?.verdicts.length > 0);
    const rejecting = request.decisions.length - accepting.length;
    const undecided = open.filter((card) => card.decision).reduce((sum, card) => sum + card.undecided, 0);
    const left = open.filter((card) => !card.decision && !card.stale).length;

    fill(this.#subtitle, count(total, "open card"), stale > 0 && `, ${stale} stale`);
    fill(this.#plan,
      request.decisions.length === 0 && "Nothing is decided yet.",
      accepting.length > 0 && `Accepts from ${count(accepting.length, "card")}. `,
      rejecting > 0 && `Rejects ${count(rejecting, "card")}. `,
      undecided > 0 && `Drops ${count(undecided, "undecided change")}. `,
      accepting.length > 0 && left > 0 && el("strong", {}, `${count(left, "other card")} will go stale.`));
    fill(this.#button, accepting.length === 0 && rejecting > 0 ? "Reject" : "Save");
    this.#button.ariaDisabled = this.#saving || request.decisions.length === 0;
    this.#panel.hidden = total === 0;
    this.#preview.show(request, this.#prose);
  }

  async save() {
    const request = this.#request;
    if (this.#saving || request.decisions.length === 0) return;
    // The same request keeps its idem, so that trying again after a lost answer saves once.
    const text = JSON.stringify(request);
    if (text !== this.#attempt.text) this.#attempt = { text, idem: newIdem() };
    this.#saving = true;
    this.#button.ariaDisabled = true;
    try {
      const { decided, version } = await post("decide", { ...request, idem: this.#attempt.idem });
      for (const id of decided) {
        this.#decided.add(id);
        this.#remove(id);
      }
      this.#withheld = [];
      const cards = count(decided.length, "card");
      fill(this.#outcome, el("p.notice.good", {}, version ? `Saved, and closed ${cards}.` : `Rejected ${cards}. The file is unchanged.`));
    } catch (error) {
      fill(this.#outcome, el("p.notice.bad", {}, explain(error)));
    }
    this.#saving = false;
    this.#showPlan();
    this.#refresh();
  }
}
