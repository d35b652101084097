// Plotly's marker shapes as SVG paths, for the canvas and the legend.

import { svg } from "../dom.js";

/** Corners, the turn of the first corner, and the radii that the corners take in turn. */
const SHAPES = /** @type {Record<string, [number, number, number[]]>} */ ({
  "triangle-up": [3, 0, [1.35]],
  "triangle-right": [3, 0.25, [1.35]],
  "triangle-down": [3, 0.5, [1.35]],
  "triangle-left": [3, 0.75, [1.35]],
  square: [4, 0.125, [1.27]],
  diamond: [4, 0, [1.3]],
  pentagon: [5, 0, [1.15]],
  hexagon: [6, 0, [1.1]],
  star: [10, 0, [1.45, 0.65]],
  cross: [12, -1 / 24, [1.3, 1.3, 0.55]],
  x: [12, 1 / 12, [1.3, 1.3, 0.55]],
});

/**
 * @param {string} symbol
 * @param {number} r
 * @returns {Spot[]}
 */
export function symbolCorners(symbol, r) {
  const [corners, turn, radii] = SHAPES[symbol.replace("-open", "")] ?? [r > 5 ? 28 : 12, 0, [1]];
  return Array.from({ length: corners }, (_, corner) => {
    const [angle, reach] = [2 * Math.PI * (turn + corner / corners), r * radii[corner % radii.length]];
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });
}

/**
 * @param {string} symbol
 * @param {number} r
 */
export function symbolPath(symbol, r) {
  if (symbol.startsWith("circle")) return `M${r} 0A${r} ${r} 0 1 0 ${-r} 0A${r} ${r} 0 1 0 ${r} 0Z`;
  return `M${symbolCorners(symbol, r).join("L")}Z`;
}

/**
 * @param {string} symbol
 * @param {string} colour
 */
export function symbolIcon(symbol, colour) {
  const paint = symbol.endsWith("-open") ? { fill: "none", stroke: colour, "stroke-width": 1.8 } : { fill: colour };
  const shape = svg("path", { d: symbolPath(symbol, 5), .../** @type {{ fill: string }} */ (paint) });
  return svg("svg", { class: "swatch", viewBox: "-8 -8 16 16", "aria-hidden": "true" }, shape);
}
