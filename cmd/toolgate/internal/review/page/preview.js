// The text that a save would leave, as the server works it out.

import { post, serial } from "./api.js";
import { el, fill } from "./dom.js";
import { block, explain } from "./text.js";

function passage({ line, parts }, prose) {
  return el("div.passage", {},
    el("h3", {}, `From line ${line}`),
    el(`div.text.${prose ? "prose" : "code"}`, {}, parts.map((part, i) => (i % 2 ? el("mark", {}, block(part)) : block(part)))));
}

export class Preview {
  #body = el("div.passages", { tabindex: 0, role: "region", "aria-label": "The resulting text" });
  #wanted;
  element = el("section.preview", {}, el("h2", {}, "Result"), this.#body);

  show(request, prose) {
    this.#wanted = { request, prose };
    this.element.ariaBusy = true;
    this.#load();
  }

  #load = serial(async () => {
    const wanted = this.#wanted;
    const content = await this.#render(wanted);
    if (wanted !== this.#wanted) return;
    fill(this.#body, content);
    this.element.ariaBusy = false;
  });

  async #render({ request, prose }) {
    if (request.decisions.length === 0) return el("p.hint", {}, "Accept or amend a change to see the text that you would save.");
    if (request.decisions.every(({ verdicts }) => verdicts.length === 0)) return el("p.hint", {}, "The file stays as it is.");
    try {
      return (await post("preview", request)).map((part) => passage(part, prose));
    } catch (error) {
      return el("p.notice.bad", { role: "alert" }, explain(error));
    }
  }
}
