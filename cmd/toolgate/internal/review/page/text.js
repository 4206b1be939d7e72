// All text from the workspace reaches the page through this module, which makes
// visible what would take up no room or change the direction of writing.

import { el } from "./dom.js";

// The characters that the command line spells out.
const hidden = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
// Those, and blanks that pass for a plain space. The group keeps them in a split.
const notable = new RegExp(`(\\r\\n|${hidden.source}|(?! )[\\p{Zs}\\u2800])`, "u");
const blockSpace = ["\n", "\r\n", "\t"];
const signs = { " ": "·", "\t": "→\t", "\r": "\\r", "\n": "↵" };

function codePoint(character) {
  return `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}

function mark(character) {
  if (!hidden.test(character)) return el("span.odd-space", { title: codePoint(character) }, character);
  return el("span.hidden-character", { title: "An invisible or direction-changing character" }, codePoint(character));
}

function render(text, kept) {
  return text.split(notable).map((part, i) => (i % 2 === 0 || kept.includes(part) ? part : [...part].map(mark)));
}

/** Returns the nodes for a block of text, whose line ends and tabs stay as they are. */
export function block(text) {
  return render(text, blockSpace);
}

/** Returns an element for a name or other one-line text, which cannot reorder its neighbours. */
export function line(text) {
  return el("bdi", { dir: "ltr" }, render(text, []));
}

/** Returns an element that draws white space as signs. */
export function spaces(text) {
  return text && el("span.spaces", {}, [...text].map((character) => signs[character] ?? mark(character)));
}

export function hasHidden(text) {
  return hidden.test(text.replace(/\r?\n|\t/g, ""));
}

/** Returns the nodes for an error of the server's, or of the connection. */
export function explain(error) {
  const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}. `;
  return [error.message, error.recovery].filter(Boolean).map(sentence).map(line);
}
