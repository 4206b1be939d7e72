// Lines of the ledger: all of them as a view, and one run's beside a card.

import { get } from "./api.js";
import { count, el, fill } from "./dom.js";
import { explain, line } from "./text.js";

const pageLines = 100; // the most that the server answers at once
const clock = new Intl.DateTimeFormat([], { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat([], { dateStyle: "medium" });

function when(millis) {
  const date = new Date(millis);
  if (!millis || Number.isNaN(date.getTime())) return el("time");
  const today = date.toDateString() === new Date().toDateString();
  return el("time", { datetime: date.toISOString(), title: date.toString() }, !today && el("small", {}, calendar.format(date)), clock.format(date));
}

function eventRow({ seq, at, run, who, title, detail, tone, raw }, attributes) {
  return el("li", { "data-tone": tone, "data-seq": seq },
    el("details", {},
      el("summary", attributes,
        when(at),
        el("span.what", {}, el("strong", {}, line(title)), " ", line(detail)),
        // The end of a run's id is its random part.
        el("span.who", { title: run ?? "" }, line(who), run && ` ${run.slice(-4)}`, ` · #${seq}`)),
      el("div.raw", {}, line(raw))));
}

/** What the run that offered a card did around then. It is fetched only while it is open. */
export class Activity {
  #offered;
  #lines;
  #shown = new Set();
  #list = el("ol.timeline");
  #problem = el("p");
  element = el("details.activity", { ontoggle: () => this.#load() }, el("summary", {}, "The run’s calls around this offer"), this.#list, this.#problem);

  constructor(offered) {
    this.#offered = offered;
  }

  update(lines) {
    if (lines !== this.#lines) this.#load();
    this.#lines = lines;
  }

  async #load() {
    if (!this.element.open) return;
    try {
      for (const event of await get("activity", { seq: this.#offered })) {
        if (this.#shown.has(event.seq)) continue;
        this.#shown.add(event.seq);
        this.#list.append(eventRow(event, { "aria-current": event.seq === this.#offered }));
      }
      fill(this.#problem);
    } catch (error) {
      fill(this.#problem, explain(error));
    }
  }
}

/** The ledger, newest first. It holds the lines from #from up to but not including #to. */
export class LedgerView {
  #from = 0;
  #to = 0;
  #subtitle = el("p");
  #list = el("ol.timeline");
  #problem = el("p", { role: "alert" });
  #earlier = el("button.earlier", { hidden: "", onclick: () => this.#showEarlier() }, "Show earlier lines");
  element = el("div.column", {}, el("header.title", {}, el("h1", {}, "Ledger"), this.#subtitle), this.#list, this.#earlier, this.#problem);

  async update({ lines }) {
    if (lines > this.#to) {
      const from = Math.max(this.#to, lines - pageLines);
      const rows = await this.#rows(from, lines);
      if (from > this.#to) { // too many came at once to join them on
        fill(this.#list);
        this.#from = from;
      }
      this.#list.prepend(...rows);
      this.#to = lines;
    }
    fill(this.#subtitle, `${count(lines, "line")}, newest first`);
    this.#earlier.hidden = this.#from === 0;
  }

  async #showEarlier() {
    const to = this.#from;
    const from = Math.max(0, to - pageLines);
    try {
      const rows = await this.#rows(from, to);
      if (to !== this.#from) return;
      this.#list.append(...rows);
      this.#from = from;
      this.#earlier.hidden = from === 0;
      rows[0].querySelector("summary").focus();
      fill(this.#problem);
    } catch (error) {
      fill(this.#problem, explain(error));
    }
  }

  async #rows(from, to) {
    return (await get("ledger", { from, to })).reverse().map((event) => eventRow(event, { "data-stop": "" }));
  }
}
