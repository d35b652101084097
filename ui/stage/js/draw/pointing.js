// Pointing at a symbol in a card lights its part of the plane, and the other way round.

import { el } from "../dom.js";
import { holds } from "./labels.js";
import { colourOf } from "./look.js";

const REACH = 14;

/**
 * @param {import("./plane.js").Plane} plane
 * @param {HTMLElement} cards
 */
export function linkSymbols(plane, cards) {
  const pen = /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));
  pen.lineWidth = REACH;
  const partsOf = (/** @type {Element | null} */ symbol) => symbol?.getAttribute("data-part")?.split(" ") ?? [];
  const symbols = () => [...cards.querySelectorAll("[data-part]")];

  const light = (/** @type {string[]} */ parts) => {
    if (String(parts) === String(plane.lit)) return;
    plane.light(parts);
    for (const symbol of symbols())
      symbol.classList.toggle(
        "lit",
        partsOf(symbol).some((part) => parts.includes(part)),
      );
  };

  const pointedAt = (/** @type {PointerEvent} */ event) => {
    const named = new Set(event.buttons ? [] : symbols().flatMap(partsOf));
    if (!named.size) return [];
    const { figure } = plane;
    const pixel = figure.pixelOf(event);
    const part =
      figure.labels.find(({ part, box }) => named.has(part) && holds(box, pixel))?.part ??
      figure.outlines.findLast(({ part, path }) => named.has(part) && pen.isPointInStroke(new Path2D(path), ...pixel))
        ?.part;
    return part ? [part] : [];
  };

  cards.addEventListener("pointerover", ({ target }) =>
    light(partsOf(/** @type {Element} */ (target).closest("[data-part]"))),
  );
  plane.element.addEventListener("pointermove", (event) => light(pointedAt(event)));
  for (const element of [cards, plane.element]) element.addEventListener("pointerleave", () => light([]));
}

/**
 * The colour of each part that has only one.
 * @param {Style[]} styles
 * @returns {Record<string, string>}
 */
export function partColours(styles) {
  /** @type {Record<string, string>} */
  const colours = {};
  for (const style of styles) {
    const part = style.meta?.part;
    if (part) colours[part] = (colours[part] ?? colourOf(style)) === colourOf(style) ? colourOf(style) : "";
  }
  return colours;
}

/**
 * A wide, pale copy of a trace to lie under it.
 * @param {Trace} trace
 * @returns {Trace}
 */
export function glowOf({ style, xy, fade }) {
  const color = colourOf(style);
  if (style.mode === "none") return { style: { ...style, name: "", meta: {} }, xy, fade };
  const shape =
    style.mode === "markers"
      ? { marker: { color, size: style.marker.size + REACH } }
      : { line: { color, width: REACH } };
  return {
    style: { mode: style.mode === "markers" ? "markers" : "lines", name: "Glow", opacity: 0.3, ...shape },
    xy,
    fade,
  };
}
