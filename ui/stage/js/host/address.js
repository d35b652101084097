// The address bar, which follows the scene.

import { isPresenting } from "./present.js";

const CLOUD_PREFIX = "/~/+/";
// Browsers refuse to rewrite the address many times a second.
const DEBOUNCE_MS = 150;
const LONGEST_LINK = 2000;
const QUERIES_KEPT = 20;
const HOST_KEYS = ["embed", "embed_options"];

/** The window that shows the address bar, if it is Community Cloud's frame around this one. */
export function outerWindow() {
  return window.frameElement && location.pathname.includes(CLOUD_PREFIX) ? window.parent : undefined;
}

const publicPath = () => location.pathname.replace(CLOUD_PREFIX, "/");

/** @param {{ search: string }} address */
export const lessonIn = ({ search }) => new URLSearchParams(search).get("lesson");

let timer = 0;
/** @type {string[]} */
let recent = [];

/** The last queries in the address, this one too. A slow reload asks for one that has since been replaced. */
export function recentQueries() {
  const shown = [window, outerWindow() ?? window].map(({ location }) => location.search);
  return (recent = [...new Set([...shown, ...recent])].slice(0, QUERIES_KEPT));
}

/** Streamlit's own parameters, which say how to show the page. They stay whatever the scene does. */
export const hostQuery = () =>
  String(new URLSearchParams([...new URLSearchParams(location.search)].filter(([key]) => HOST_KEYS.includes(key))));

/** @param {string} query */
export function followInAddress(query) {
  const path = location.pathname;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    const parts = [hostQuery(), isPresenting() ? "present=1" : "", query].filter(Boolean);
    const search = parts.length ? `?${parts.join("&")}` : "";
    if (path !== location.pathname) return;
    recent = [search, ...recentQueries()];
    if (search !== location.search) history.replaceState(history.state, "", path + search);
    const outer = outerWindow()?.history;
    outer?.replaceState(outer.state, "", publicPath() + search);
  }, DEBOUNCE_MS);
}

/**
 * The link to a scene, or undefined if it would be too long.
 * @param {Reply} reply
 * @param {number | undefined} step
 */
export function linkTo({ link, page }, step) {
  const withStep = step === undefined ? link : link?.replace(/(&points=|$)/, `&step=${step}$1`);
  const url = `${new URL(page, location.origin + publicPath())}?${withStep}`;
  return link !== null && url.length <= LONGEST_LINK ? url : undefined;
}
