// Moving traces as Plotly shapes, which Plotly redraws three times as fast. Coordinates become pixels.

import { fitted } from "./look.js";
import { symbolCorners } from "./symbols.js";

/** @typedef {(spot: Spot) => Spot} ToPixel */

// Browsers draw paths in single precision, and crawl along dashes far outside the picture.
const FURTHEST = 1e6;

/**
 * @param {Trace[]} traces
 * @param {ToPixel} toPixel
 * @param {import("./look.js").Look} look
 * @returns {Style[]}
 */
export function shapesOf(traces, toPixel, look) {
  return traces.flatMap(({ style, xy, fade = 1 }) => {
    const pieces = piecesOf(xy, toPixel);
    if (!pieces.length || !fade) return [];
    const { mode, name, line, marker, fillcolor, opacity = 1 } = fitted(style, look);
    const common = { type: "path", name, opacity: opacity * fade };
    const drawn = [];
    if (mode !== "markers") drawn.push({ path: pathOf(pieces), line: line ?? { width: 0 }, fillcolor });
    if (marker) drawn.push(markersShape(pieces.flat(), marker));
    return drawn.map((shape) => ({ ...common, ...shape }));
  });
}

/**
 * Moves and fades the shapes that Plotly has drawn. It would build them anew, which takes a third of a frame.
 * @param {HTMLElement & { layout?: { shapes?: Style[] } }} plot
 * @param {Style[]} shapes the same as Plotly was given last, but for their paths and opacities
 */
export function reshape(plot, shapes) {
  const indexOf = (/** @type {Element} */ node) => Number(node.getAttribute("data-index"));
  // Plotly leaves the groups of former shapes behind, empty.
  const groups = [...plot.querySelectorAll(".shapelayer > [data-index]")].filter((group) => group.firstChild);
  for (const group of groups) {
    const [node, { path, opacity }] = [/** @type {SVGElement} */ (group.firstChild), shapes[indexOf(group)]];
    if (node.getAttribute("d") !== path) node.setAttribute("d", path);
    if (node.style.opacity !== String(opacity)) node.style.opacity = opacity;
  }
  Object.assign(plot.layout ?? {}, { shapes });
  // Plotly puts each shape that it has redrawn on top of those that it left alone.
  const sorted = groups.toSorted((a, b) => indexOf(a) - indexOf(b));
  if (sorted.some((group, at) => group !== groups[at])) groups[0].parentElement?.append(...sorted);
}

/**
 * @param {Spot[]} centres
 * @param {Style} marker
 */
function markersShape(centres, { symbol = "circle", size, color, line = { width: 0 }, opacity }) {
  const corners = symbolCorners(symbol, size / 2);
  const outlines = centres.map(([x, y]) => corners.map(([dx, dy]) => /** @type {Spot} */ ([x + dx, y + dy])));
  const fill = symbol.endsWith("-open") ? {} : { fillcolor: color, fillrule: "nonzero" };
  return { path: pathOf(outlines, "Z"), line, ...fill, ...(opacity ? { opacity } : {}) };
}

/**
 * The runs of spots between a path's gaps.
 * @param {Path} xy
 * @param {ToPixel} toPixel
 */
export function piecesOf([across, up], toPixel) {
  /** @type {Spot[][]} */
  const pieces = [[]];
  across.forEach((x, index) => {
    const y = up[index];
    if (x === null || y === null) pieces.push([]);
    else pieces[pieces.length - 1].push(toPixel([x, y]));
  });
  return pieces.filter((piece) => piece.length);
}

/** @param {number} pixels */
const short = (pixels) => Math.round(10 * Math.max(-FURTHEST, Math.min(FURTHEST, pixels))) / 10;

/** @param {Spot[][]} pieces */
export const pathOf = (pieces, end = "") =>
  pieces.map((piece) => `M${piece.map(([x, y]) => `${short(x)},${short(y)}`).join("L")}${end}`).join("");
