// Lays a card's slices out as rows, between the text above and below its span.

import { el } from "./dom.js";
import { block } from "./text.js";

// A long run of unchanged slices is folded, but for this many at each end.
const keptAroundFold = 3;

const whole = ({ lead, text, trail }) => lead + text + trail;

function plainRow(text, kind, prose) {
  const shown = text.replace(prose ? /^[ \r\n]+/ : /^\r?\n/, "").replace(/(\r?\n){1,2}$/, "");
  return shown && el(`div.row.${kind}`, {}, el("div.text", {}, block(shown)));
}

function unchangedRows(texts, prose) {
  const row = (part) => plainRow(part.join(""), "same", prose);
  const folded = texts.slice(keptAroundFold, -keptAroundFold);
  if (folded.length <= keptAroundFold) return row(texts);
  return [
    row(texts.slice(0, keptAroundFold)),
    el("details.fold", {}, el("summary", {}, `${folded.length} unchanged`), row(folded)),
    row(texts.slice(-keptAroundFold)),
  ];
}

/** Returns a function that gives a slice's trail, unless it is the usual one and tells nothing. */
function telltaleTrails(slices, usual) {
  const texts = (kind) => new Set(slices.filter((slice) => slice.kind === kind).map((slice) => slice.text));
  const deleted = texts("delete");
  const inserted = texts("insert");
  return ({ text, trail }) => (trail !== usual || text === "" || (deleted.has(text) && inserted.has(text)) ? trail : "");
}

/**
 * A span may start or end inside a sentence or line. Returns the rest of it on
 * each side, which is shown within the first and last rows. It decides no verdict.
 */
function cutEnds(above, below, lastSlices, prose) {
  const opening = (prose ? above.split(/\n|[.!?]\s+|[。！？]/) : above.split("\n")).at(-1);
  const ended = lastSlices.some((slice) => (prose ? /\n|[.!?。！？]\s*$/ : /\n/).test(whole(slice)));
  const closing = (prose ? /^[^\r\n]*?([.!?](?=\s|$)|[。！？]|(?=[\r\n]|$))/ : /^[^\r\n]*/).exec(below)[0];
  return { opening, closing: ended ? "" : closing };
}

/** Returns a card's rows. For each delete and insert, it asks makeChange for the element. */
export function layOut({ slices, above = "", below = "" }, prose, makeChange) {
  const lineEnd = [above, below, ...slices.map(whole)].some((text) => text.includes("\r\n")) ? "\r\n" : "\n";
  const trailOf = telltaleTrails(slices, prose ? " " : lineEnd);
  const sides = ["insert", "delete"].map((other) => slices.filter(({ kind }) => kind !== other)).filter((side) => side.length > 0);
  const firsts = sides.map((side) => side[0]);
  const lasts = sides.map((side) => side.at(-1));
  const { opening, closing } = cutEnds(above, below, lasts, prose);
  const around = (text) => text && el("span.around", {}, block(text));

  const rows = [plainRow(above.slice(0, above.length - opening.length), "around", prose)];
  let unchanged = [];
  for (const [index, slice] of slices.entries()) {
    const before = firsts.includes(slice) ? opening : "";
    const after = lasts.includes(slice) ? closing : "";
    if (slice.kind === "same") {
      unchanged.push(before + whole(slice) + after);
      continue;
    }
    // The last trail is what parts the card from the text below it.
    const trail = lasts.includes(slice) && (closing || lasts[0].trail !== lasts.at(-1).trail) ? slice.trail : trailOf(slice);
    rows.push(unchangedRows(unchanged, prose), makeChange({ slice, index, trail, opening: around(before), closing: around(after), lineEnd }));
    unchanged = [];
  }
  return [rows, unchangedRows(unchanged, prose), plainRow(below.slice(closing.length), "around", prose)];
}
