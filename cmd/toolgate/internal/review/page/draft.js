// What a person has chosen and typed on each card, and not yet saved. It outlives
// a change of view and, through sessionStorage, a reload.

const storageKey = "toolgate-drafts";
const drafts = new Map(JSON.parse(sessionStorage.getItem(storageKey)));

/**
 * Returns a card's draft. By slice index, choices holds "accept", "reject" or
 * "amend", and texts what was typed, which stays when the choice changes.
 */
export function draftOf(id) {
  if (!drafts.has(id)) drafts.set(id, { choices: {}, texts: {} });
  return drafts.get(id);
}

export function storeDrafts() {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify([...drafts]));
  } catch {
    sessionStorage.removeItem(storageKey); // over the quota: an older draft must not come back
  }
}

export function forgetDraft(id) {
  drafts.delete(id);
  storeDrafts();
}

export function forgetDraftsExcept(ids) {
  const open = new Set(ids);
  for (const id of drafts.keys()) if (!open.has(id)) drafts.delete(id);
  storeDrafts();
}
