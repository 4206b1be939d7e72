// Elements are built here, from nodes and strings. Nothing is parsed as markup.

/** Makes an element from "tag.class.class", attributes or on* handlers, and children. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children. Arrays are flattened, and what is falsy is left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const batchRows = 100;

/** Groups all but the first rows of a long list, so that the browser lays out only those in view. */
export function batched(rows) {
  const all = rows.flat(Infinity).filter(Boolean);
  const result = all.slice(0, batchRows);
  for (let i = batchRows; i < all.length; i += batchRows) result.push(el("div.batch", {}, all.slice(i, i + batchRows)));
  return result;
}

export function icon(name) {
  return document.getElementById("icons").content.querySelector(`[data-icon="${name}"]`).cloneNode(true);
}

export function count(n, noun) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

export function emptyState(title, ...lines) {
  return el("div.empty", {}, el("h2", {}, title), lines.map((line) => el("p", {}, line)));
}

/** Moves the focus to the next (1) or previous (-1) place that j and k stop at. */
export function moveFocus(step, from = document.activeElement) {
  const stops = [...document.querySelectorAll("main [data-stop]")];
  const current = from.closest("[data-stop]") ?? from;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  if (step < 0) stops.reverse();
  const next = stops.find((stop) => current.compareDocumentPosition(stop) & side);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}
