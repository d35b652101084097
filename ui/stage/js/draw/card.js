// A card: a title over formulas, sentences and small tables.

import { el } from "../dom.js";
import { tint } from "./look.js";

const SMALLEST = 0.72;
const SLOT = /@(\d+)/g;
// Streamlit's stylesheet is for an older KaTeX than its script, whose inner classes have gained a prefix.
const NEWER_PREFIX = /katex-(?!html|mathml|display|error)/g;
const trust = (/** @type {{ command: string }} */ { command }) => command === "\\htmlData";

/** Each formula is typeset once. A frame only fills its slots. @type {Map<string, HTMLElement>} */
const typeset = new Map();

/**
 * @param {HTMLElement} element
 * @param {Card | null | undefined} card
 * @param {import("./look.js").Look} look
 * @param {Record<string, string>} colours of the parts that symbols stand for
 */
export function showCard(element, card, look, colours) {
  element.hidden = !card;
  const rows = card ? [el("h2", {}, card.title), ...card.rows.map((row) => rowOf(row, look))] : [];
  for (const symbol of rows.flatMap((row) => [...row.querySelectorAll("span[data-part]")])) {
    const colour = colours[symbol.getAttribute("data-part")?.split(" ")[0] ?? ""];
    if (colour) symbol.setAttribute("style", `color: ${tint(colour, look)}`);
  }
  if (rows.length === element.children.length && rows.every((row, at) => row.isEqualNode(element.children[at]))) return;
  rows.forEach((row, at) => (element.children[at] ? become(element.children[at], row) : element.append(row)));
  while (element.children.length > rows.length) element.lastChild?.remove();
  // Just before the next paint, when the layout has to be worked out anyway.
  requestAnimationFrame(() => shrinkToFit(element));
}

/**
 * Changes only what differs. Mostly that is a few numbers, and styling a formula anew is slow.
 * @param {ChildNode} old
 * @param {Node} wanted
 */
function become(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (old instanceof Text && wanted instanceof Text) old.data = wanted.data;
  else if (old.childNodes.length === wanted.childNodes.length && old.cloneNode().isEqualNode(wanted.cloneNode())) {
    [...wanted.childNodes].forEach((child, at) => become(old.childNodes[at], child));
  } else old.replaceWith(wanted);
}

/** @param {HTMLElement} element */
export function shrinkToFit(element) {
  const overflows = () =>
    element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  element.style.removeProperty("font-size");
  for (let size = 0.93; size >= SMALLEST && overflows(); size -= 0.07) element.style.fontSize = `${size}em`;
  // A card keeps the height of the tallest step so far, so that what lies under it holds still.
  element.style.setProperty("--tallest", `${element.offsetHeight}px`);
}

/**
 * @param {Row} row
 * @param {import("./look.js").Look} look
 */
function rowOf(row, look) {
  if ("text" in row) return el("p", {}, row.text);
  return "tex" in row ? formulaOf(row.tex, row.slots) : gridOf(row, look);
}

/**
 * @param {string} tex
 * @param {string[]} slots
 */
function formulaOf(tex, slots) {
  let original = typeset.get(tex);
  if (!original) {
    typeset.set(tex, (original = el("div", { class: "formula" })));
    const html = window.katex.renderToString(tex.replace(SLOT, "\\text{@$1}"), { strict: false, trust });
    original.innerHTML = html.replace(NEWER_PREFIX, "");
  }
  const copy = /** @type {HTMLElement} */ (original.cloneNode(true));
  const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.nodeValue?.includes("@")) node.nodeValue = node.nodeValue.replace(SLOT, (_, index) => slots[index]);
  }
  return copy;
}

/**
 * @param {Grid} grid
 * @param {import("./look.js").Look} look
 */
function gridOf({ head, rows, colours, marked }, look) {
  const body = rows.map(([first, ...rest], index) => {
    const name = el("th", { scope: "row", title: first }, first);
    if (colours[index]) name.style.boxShadow = `inset 0.3em 0 ${tint(colours[index], look)}`;
    return el("tr", { class: index === marked ? "marked" : "" }, name, ...rest.map((cell) => el("td", {}, cell)));
  });
  const titles = el("tr", {}, ...head.map((title) => (title ? el("th", { scope: "col" }, title) : el("td"))));
  return el("table", {}, ...(head.length ? [el("thead", {}, titles)] : []), el("tbody", {}, ...body));
}
