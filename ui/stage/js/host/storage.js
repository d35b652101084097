// What a tab keeps for after a reload. No other tab can read it, and it goes when the tab is closed.

import { outerWindow, recentQueries } from "./address.js";

const EVERY_MS = 2000;

/** Frames of one page share a storage, so each has its own entries. @param {Window} frame @returns {string} */
function placeOf(frame) {
  const { parent } = frame;
  const siblings = Array.from({ length: parent.length }, (_, index) => parent[index]);
  return frame === parent ? "" : `${placeOf(parent)}/${siblings.indexOf(frame)}`;
}

const LATEST = `separatrix${placeOf(window)}`;
/** Points that no address holds are kept apart too, so that they outlast a visit to another link. */
const UNLINKED = `${LATEST}-unlinked`;

/** @typedef {{ line: KeptLine, progress: object, draft: object }} Stored */

/** @param {string} search */
const isUnlinked = (search) => new URLSearchParams(search).get("data") === "tab";

/** @param {(isLeaving: boolean) => Stored | undefined} current */
export function keepStored(current) {
  let [last, isLeaving] = ["", false];
  const store = () => {
    const state = current(isLeaving);
    const text = JSON.stringify({ queries: recentQueries(), ...state });
    if (!state || text === last) return;
    last = text;
    try {
      for (const key of isUnlinked(location.search) ? [LATEST, UNLINKED] : [LATEST]) sessionStorage.setItem(key, text);
    } catch {
      // Storage can be switched off. The address still holds any scene that fits in a link.
    }
  };
  addEventListener("pagehide", () => {
    isLeaving = true;
    store();
  });
  // A page that comes back from the browser's cache has handed its visitor on.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  // A phone may discard a tab in the background without any further event.
  document.addEventListener("visibilitychange", store);
  setInterval(store, EVERY_MS);
}

/** What the tab kept, if this visit is a return to it and not the opening of some other link. */
function keptForThisVisit() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    (outerWindow() ?? window).performance.getEntriesByType("navigation")
  );
  try {
    const { search } = new URL(visit.name);
    const key = isUnlinked(search) ? UNLINKED : LATEST;
    /** @type {Stored & { queries: string[] }} */
    const last = JSON.parse(sessionStorage.getItem(key) ?? "");
    if (!isUnlinked(search) && (visit.type === "navigate" || !last.queries.includes(search))) return undefined;
    // The page's name is taken once, so that no duplicate of this tab can take it too.
    sessionStorage.setItem(key, JSON.stringify({ ...last, line: { ...last.line, tab: undefined } }));
    return last.line.token ? last : undefined;
  } catch {
    return undefined;
  }
}

export const kept = keptForThisVisit();
