// Keyboard commands. No single letter writes anything, so that typing in the
// wrong place cannot save a document or allow a call.

import { moveFocus } from "./dom.js";
import { stepQueue } from "./queue.js";

const help = document.getElementById("keys");
const choices = { a: "accept", r: "reject", e: "amend", u: "undecided" };
const moves = { j: () => moveFocus(1), k: () => moveFocus(-1), n: () => stepQueue(1), p: () => stepQueue(-1) };

/** Returns the letter typed or, on a layout with no Latin letters, the one in the key's place. */
function letterOf({ key, code }) {
  const latin = /^[ -~]$/.test(key) ? key : (/^Key([A-Z])$/.exec(code)?.[1] ?? "");
  return latin.toLowerCase();
}

/** Returns what a key does outside a text field, if anything. */
function commandFor(event) {
  const letter = letterOf(event);
  const card = event.target.closest(".card");
  const arrow = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (letter === "?") return () => help.showModal();
  if (moves[letter]) return moves[letter];
  if (!card) return undefined;
  if (arrow && event.target.matches("[data-stop]")) return () => moveFocus(arrow);
  if (letter === "c") return () => card.querySelector(".activity > summary").click();
  if (!choices[letter]) return undefined;
  const detail = { choice: choices[letter], wholeCard: event.shiftKey };
  return () => event.target.dispatchEvent(new CustomEvent("choose", { bubbles: true, detail }));
}

export function listenForKeys(save) {
  document.getElementById("show-keys").addEventListener("click", () => help.showModal());
  document.getElementById("hide-keys").addEventListener("click", () => help.close());
  addEventListener("keydown", (event) => {
    if (help.open || event.isComposing || event.altKey) return;
    let command;
    if (event.ctrlKey || event.metaKey) command = event.key === "Enter" && save;
    else command = !event.target.matches("textarea") && commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
}
