// Polls the server, and shows the view that the URL's fragment names.
// A view has an element and update(state), and may have a doc and save().

import { get, serial } from "./api.js";
import { ApprovalsView } from "./approvals.js";
import { DocumentView } from "./document.js";
import { el, emptyState, fill } from "./dom.js";
import { forgetDraftsExcept } from "./draft.js";
import { listenForKeys } from "./keys.js";
import { firstWaiting, showQueue } from "./queue.js";
import { explain, line } from "./text.js";
import { LedgerView } from "./timeline.js";

const pollMillis = 700;
const main = document.querySelector("main");
const trouble = document.getElementById("trouble");
let view;
let loaded = false;

const refresh = serial(async () => {
  const asking = view;
  try {
    const state = await get("state", { doc: asking.doc ?? "" });
    if (!loaded) {
      fill(document.getElementById("workspace"), line(state.workspace));
      forgetDraftsExcept(state.documents.flatMap((open) => open.cards));
      loaded = true;
    }
    showQueue(state);
    if (asking === view) await view.update(state);
    trouble.hidden = true;
  } catch (error) {
    const message = el("span", {}, explain(error));
    if (message.textContent !== trouble.textContent) fill(trouble, message);
    trouble.hidden = false;
  }
});

/** The view until there is something to review. */
function idleView() {
  const element = el("div");
  const update = (state) => {
    const first = firstWaiting(state);
    if (first) location.replace(first);
    else if (!element.firstChild) fill(element, emptyState("Nothing to review", "Proposals, and calls that need your approval, appear here as they come."));
  };
  return { element, update };
}

function route() {
  const place = new URLSearchParams(location.hash.slice(1));
  if (place.get("doc")) view = new DocumentView(place.get("doc"), refresh);
  else if (place.has("approvals")) view = new ApprovalsView(refresh);
  else if (place.has("ledger")) view = new LedgerView();
  else view = idleView();
  fill(main, view.element);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  refresh();
}

addEventListener("hashchange", route);
document.addEventListener("visibilitychange", refresh);
listenForKeys(() => view.save?.());
route();
setInterval(refresh, pollMillis);
