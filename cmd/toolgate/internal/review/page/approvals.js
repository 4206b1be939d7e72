// The calls that wait for a person. One that is settled keeps its place until the
// view is left, so that another's Allow never slides under the pointer.

import { get, post } from "./api.js";
import { batched, count, el, emptyState, fill, icon } from "./dom.js";
import { block, explain, line, spaces } from "./text.js";

const diffKinds = { "+": "insert", "-": "delete", "@": "hunk", "\\": "hunk" };

function diffRows(diff) {
  const lines = diff.replace(/^--- .*\n\+\+\+ .*\n/, "").replace(/\n$/, "").split("\n");
  return lines.map((text) => {
    const kind = diffKinds[text[0]] ?? "same";
    if (kind === "hunk") return el("div.row.hunk", {}, el("div.text", {}, block(text)));
    const content = /^[-+ ]/.test(text) ? text.slice(1) : text;
    let end = content.length;
    while (end > 0 && " \t\r".includes(content[end - 1])) end--;
    return el(`div.row.${kind}`, {},
      kind !== "same" && el("span.sign", {}, kind === "insert" ? "+" : "−"),
      el("div.text", {}, block(content.slice(0, end)), kind !== "same" && spaces(content.slice(end))));
  });
}

/** Each word has a box of its own, so that a space inside one cannot pass for a gap between two. */
function fact(label, words) {
  return words?.length > 0 && [el("dt", {}, label), el("dd", {}, words.map((word) => [el("code", {}, line(word)), " "]))];
}

class Approval {
  #id;
  #expires;
  #refresh;
  #state = "pending"; // then "sending", then "settled"
  #status = el("p", { role: "status" });
  #buttons = el("div.actions", {},
    el("button", { "data-answer": "deny", onclick: () => this.#answer("deny") }, icon("reject"), "Deny"),
    el("button.primary", { "data-answer": "allow", onclick: () => this.#answer("allow") }, icon("accept"), "Allow once"));

  constructor({ id, tool, risk, args, files, command, diff, warning, expires }, refresh) {
    this.#id = id;
    this.#expires = new Date(expires);
    this.#refresh = refresh;
    // An argument that only repeats the file's name says nothing new.
    const others = Object.entries(args ?? {}).filter(([name, value]) => name !== "path" || !files?.includes(value));
    this.element = el("article.approval", { "data-id": id, "data-stop": "", tabindex: -1 },
      el("header", {}, el("h2", {}, line(tool)), el("span.id", {}, line(id)), el("span.badge", { "data-tone": "warn" }, line(risk))),
      warning && el("p.notice.bad", {}, el("strong", {}, "Warning: "), line(warning)),
      el("dl", {}, fact("Command", command), fact("Files", files),
        others.map(([name, value]) => fact(line(name), [typeof value === "string" ? value : JSON.stringify(value)]))),
      diff && el("div.rows.code", {}, batched(diffRows(diff))),
      el("footer", {}, this.#status, this.#buttons));
    fill(this.#status, `Expires at ${this.#expires.toLocaleTimeString([], { timeStyle: "short", hourCycle: "h23" })}`);
  }

  /** Tells the approval that the server no longer lists it. */
  vanish() {
    if (this.#state === "pending") this.#settle("gone", this.#expires <= new Date() ? "Expired." : "Answered elsewhere.");
  }

  async #answer(answer) {
    if (this.#state !== "pending") return;
    this.#state = "sending";
    try {
      await post(`approvals/${encodeURIComponent(this.#id)}/${answer}`);
      this.#settle(answer, answer === "allow" ? "Allowed. It runs when the agent makes the call again." : "Denied.");
    } catch (error) {
      this.#state = "pending";
      fill(this.#status, explain(error));
    }
    this.#refresh();
  }

  #settle(outcome, words) {
    this.#state = "settled";
    if (this.#buttons.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.element.dataset.outcome = outcome;
    fill(this.#status, words);
  }
}

export class ApprovalsView {
  #refresh;
  #approvals = new Map();
  #subtitle = el("p");
  #list = el("div.cards");
  #empty = emptyState("No call is waiting", "Edits and commands that the policy does not trust wait here for your answer.");
  element = el("div.column", {}, el("header.title", {}, el("h1", {}, "Approvals"), this.#subtitle), this.#list, this.#empty);

  constructor(refresh) {
    this.#refresh = refresh;
    this.#empty.hidden = true;
  }

  async update({ approvals: ids }) {
    for (const [id, approval] of this.#approvals) if (!ids.includes(id)) approval.vanish();
    if (ids.some((id) => !this.#approvals.has(id))) {
      for (const data of await get("approvals")) {
        if (this.#approvals.has(data.id)) continue;
        const approval = new Approval(data, this.#refresh);
        this.#approvals.set(data.id, approval);
        this.#list.append(approval.element);
      }
    }
    fill(this.#subtitle, `${count(ids.length, "call")} waiting`);
    this.#empty.hidden = this.#approvals.size > 0;
  }
}
