// The tab's own copy of the scene, for after a reload.

import { outerWindow, recentQueries } from "./address.js";

const LATEST = "separatrix";
/** Points that no address holds are kept apart too, so that they outlast a visit to another link. */
const UNLINKED = "separatrix-unlinked";

/** @typedef {{ saved: Saved | null, pending: Edit[], ghost: object, progress: object }} Stored */

/** @param {string} search */
const isUnlinked = (search) => new URLSearchParams(search).get("data") === "tab";

/** @param {Stored} state */
export function store(state) {
  const text = JSON.stringify({ queries: recentQueries(), ...state });
  try {
    for (const key of isUnlinked(location.search) ? [LATEST, UNLINKED] : [LATEST]) sessionStorage.setItem(key, text);
  } catch {
    // Storage can be switched off. The address still holds any scene that fits in a link.
  }
}

/** What the tab kept, if this visit is a return to it and not the opening of some other link. */
function keptForThisVisit() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    (outerWindow() ?? window).performance.getEntriesByType("navigation")
  );
  try {
    const { search } = new URL(visit.name);
    /** @type {Stored & { queries: string[] }} */
    const last = JSON.parse(sessionStorage.getItem(isUnlinked(search) ? UNLINKED : LATEST) ?? "");
    return isUnlinked(search) || (visit.type !== "navigate" && last.queries.includes(search)) ? last : undefined;
  } catch {
    return undefined;
  }
}

export const kept = keptForThisVisit();
