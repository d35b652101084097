// Small helpers for building elements. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {Node[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const ICONS = {
  add: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  brush: "M6 8h.01M12 5h.01M18 8h.01M9 12h.01M15 12h.01M5 16h.01M12 18h.01M19 16h.01",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  erase: "M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M9 20h11",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 010 11h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5.5 5.5 0 000 11h4",
  clear: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  whole: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  first: "M6 5v14M18 5l-8 7 8 7",
  previous: "M15 5l-8 7 8 7",
  next: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  play: "M7 4l13 8-13 8z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  keep: "M4 16L16 4M8 20l2.5-2.5M13.5 14.5l1-1M17.5 10.5L20 8",
  hide: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 10a2 2 0 100 4 2 2 0 000-4M4 4l16 16",
  present: "M3 4h18v12H3zM12 16v4M8 20h8",
  dials: "M4 7h16M4 17h16M9 4v6M15 14v6",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6",
  keys: "M9 9a3 3 0 115 2.2c-1.2.9-2 1.5-2 3M12 18.5h.01",
  more: "M6 9l6 6 6-6",
  drop: "M4 16L16 4M14 14l6 6M20 14l-6 6",
  enlarge: "M14 4h6v6M10 20H4v-6M20 4l-7 7M4 20l7-7",
  shrink: "M19 11h-6V5M5 13h6v6M13 11l7-7M11 13l-7 7",
  read: "M18 5H6l7 7-7 7h12",
  close: "M6 6l12 12M18 6L6 18",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * A button that takes no focus when clicked, and leaves none on the last control, so that Space plays afterwards.
 * @param {string} name
 * @param {() => void} act
 * @param {{ icon?: Icon, label?: string, help?: string, kind?: string }} [look]
 */
export function button(name, act, look = {}) {
  const element = el("button", { type: "button", class: look.kind ?? "" });
  element.onmousedown = (event) => {
    event.preventDefault();
    if (!element.closest("dialog")) releaseFocus();
  };
  element.onclick = act;
  return dress(element, name, look);
}

/**
 * @param {HTMLButtonElement} element
 * @param {string} name
 * @param {{ icon?: Icon, label?: string, help?: string }} look
 */
export function dress(element, name, look) {
  if (element.ariaLabel === name && element.title === (look.help ?? name)) return element;
  const label = look.label ?? (look.icon ? "" : name);
  element.setAttribute("aria-label", name);
  element.title = look.help ?? name;
  element.replaceChildren(...(look.icon ? [icon(look.icon)] : []), ...(label ? [el("span", {}, label)] : []));
  return element;
}

/**
 * Calls `build` only when `value` differs from the last time for this element.
 * @param {Element} element
 * @param {unknown} value
 * @param {() => (Node | string)[]} build
 */
export function refill(element, value, build) {
  const key = JSON.stringify(value);
  if (contents.get(element) === key) return false;
  contents.set(element, key);
  element.replaceChildren(...build());
  return true;
}

/** @type {WeakMap<Element, string>} */
const contents = new WeakMap();

export const releaseFocus = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur();

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
