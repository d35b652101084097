// Keys that work anywhere on the page, as a presentation clicker needs.

const FIELDS = "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable], [role=grid], canvas";
const DIALOGS = "dialog, [role=dialog], [role=listbox], [role=menu]";
const TAKES_ARROWS = "input[type=range], [role=slider], [role=radio], [role=tab], [role=radiogroup]";
export const CLICKER = ["PageDown", "PageUp"];
/** In windows, while the mathematics fills the stage. @type {Record<string, number>} */
const SCROLLS = { PageDown: 0.8, " ": 0.8, PageUp: -0.8 };
const TAKES_SPACE = "button, summary, input[type=checkbox], [role=switch]";

/** @typedef {{ keys: string[], shown: string, does: string, act: (key: string, shift: boolean) => void }} Shortcut */

/**
 * @param {import("../controls/player.js").Player} player
 * @returns {Shortcut[]}
 */
export function playerShortcuts(player) {
  // A run opens on its result, so a clicker's first press goes to the start.
  const forward = (/** @type {string} */ key) =>
    key === "PageDown" && player.fresh && player.index === player.count - 1 ? player.first() : player.step(1);
  return [
    { keys: [" "], shown: "Space", does: "Play or pause", act: () => player.toggle() },
    { keys: ["ArrowRight", "PageDown"], shown: "→  Page Down", does: "Next step", act: forward },
    { keys: ["ArrowLeft", "PageUp"], shown: "←  Page Up", does: "Previous step", act: () => player.step(-1) },
    { keys: ["Home"], shown: "Home", does: "First step", act: () => player.first() },
    { keys: ["End"], shown: "End", does: "Last step", act: () => player.last() },
  ];
}

/**
 * @param {Shortcut[]} shortcuts
 * @param {HTMLElement} root
 */
export function keyListener(shortcuts, root) {
  return (/** @type {KeyboardEvent} */ event) => {
    const key = nameOf(event);
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!root.isConnected) return;
    if (!shortcut || event.defaultPrevented || belongsTo(/** @type {Element} */ (event.target), key)) return;
    // Whoever has scrolled on to the text below wants these keys for reading.
    if (root.getBoundingClientRect().bottom < innerHeight / 2) return;
    const text = root.dataset.large === "mathematics" && document.querySelector(".st-key-mathematics");
    event.preventDefault();
    event.stopPropagation();
    if (text && key in SCROLLS) return text.scrollBy({ top: SCROLLS[key] * innerHeight, behavior: "smooth" });
    shortcut.act(key, event.shiftKey);
  };
}

/** @param {KeyboardEvent} event */
function nameOf({ key = "", ctrlKey, metaKey, shiftKey, altKey }) {
  const plain = key.length === 1 ? key.toLowerCase() : key;
  if (altKey) return "";
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${plain}` : plain;
}

/**
 * @param {Element} target
 * @param {string} key
 */
function belongsTo(target, key) {
  if (target.closest(DIALOGS)) return true;
  if (target.ariaExpanded === "true" && target.closest(FIELDS)) return true;
  // A clicker must step, and not turn the dial that was used last.
  if (CLICKER.includes(key) && target.closest("[data-testid=stSidebar], .stage")) return false;
  if (target.closest(FIELDS)) return key !== "Escape";
  if (key === " ") return Boolean(target.closest(TAKES_SPACE));
  return key.startsWith("Arrow") && Boolean(target.closest(TAKES_ARROWS));
}
