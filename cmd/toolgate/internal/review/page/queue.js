// The list of places: approvals, the ledger, and each document with open cards.

import { el, fill } from "./dom.js";
import { line } from "./text.js";

const queue = document.getElementById("queue");
let shown;
let place;

function documentLink(doc) {
  return `#${new URLSearchParams({ doc })}`;
}

/** Returns the link to the first thing that waits for a person, if anything does. */
export function firstWaiting({ approvals, documents }) {
  if (approvals.length > 0) return "#approvals";
  return documents.length > 0 ? documentLink(documents[0].doc) : undefined;
}

function item(href, label, waiting) {
  return el("a", { href, "aria-current": href === location.hash && "page" },
    el("span.label", {}, label), waiting > 0 && el("span.count", {}, String(waiting)));
}

function documentItem({ doc, cards }) {
  const cut = doc.lastIndexOf("/") + 1;
  return item(documentLink(doc), [line(doc.slice(cut)), cut > 0 && el("small", {}, line(doc.slice(0, cut)))], cards.length);
}

export function showQueue({ approvals, documents }) {
  const content = JSON.stringify([location.hash, approvals, documents]);
  if (content === shown) return;
  shown = content;

  const focused = queue.contains(document.activeElement) && document.activeElement.hash;
  fill(queue,
    item("#approvals", "Approvals", approvals.length),
    item("#ledger", "Ledger", 0),
    el("h2", {}, "Proposals"),
    documents.length > 0 ? documents.map(documentItem) : el("p", {}, "None open"));
  [...queue.querySelectorAll("a")].find((link) => link.hash === focused)?.focus();
  if (location.hash !== place) queue.querySelector('[aria-current="page"]')?.scrollIntoView({ block: "nearest", inline: "center" });
  place = location.hash;

  const waiting = documents.reduce((sum, { cards }) => sum + cards.length, approvals.length);
  document.title = `${waiting > 0 ? `(${waiting}) ` : ""}toolgate review`;
}

/** Goes to the next (1) or previous (-1) place, round the list. */
export function stepQueue(step) {
  const links = [...queue.querySelectorAll("a")];
  const at = links.findIndex((link) => link.hash === location.hash);
  // A document leaves the list with its last card: go on with the first that is left.
  const next = at < 0 ? (queue.querySelector("h2 + a") ?? links[0]) : links.at((at + step) % links.length);
  next?.click();
}
