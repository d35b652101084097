// Names in the picture, each beside its trace and clear of the others.

import { svg } from "../dom.js";
import { colourOf, tint } from "./look.js";
import { piecesOf } from "./shapes.js";

/** @typedef {import("./look.js").Look} Look */
/** @typedef {{ text: string, colour: string, part: string, opacity: number, size: number, box: Box }} Label */

// Shares of a line's visible length. One that crosses the picture is named near its ends, away from the data.
const ACROSS = [0.9, 0.1, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4, 0.5];
const WITHIN = [0.5, 0.75, 0.25, 0.9, 0.1, 0.62, 0.38];
const AROUND = [[1, -1], [-1, -1], [1, 1], [-1, 1], [1, 0], [-1, 0], [0, -1], [0, 1]];
const MOST_AVOIDED = 400;
// In square pixels of overlap: covering a point, and jumping to another place.
const [POINT_COST, JUMP_COST] = [40, 70];

/** Boxes are in pixels here, so their third number is the upper edge. @type {(a: Box, b: Box) => number} */
const overlap = (a, b) =>
  Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[2], b[2]));

/** @type {(box: Box, spot: Spot) => boolean} */
export const holds = ([left, right, top, bottom], [x, y]) => left <= x && x <= right && top <= y && y <= bottom;

/**
 * The pixels of enough points to tell where the plane is crowded.
 * @param {Point[]} points
 * @param {import("./figure.js").Figure} figure
 */
export function someOf(points, figure) {
  // An odd stride, since simulated classes alternate.
  const stride = Math.ceil(points.length / MOST_AVOIDED) | 1;
  return points.filter((_, at) => at % stride === 0).map(({ x, y }) => figure.toPixel([x, y]));
}

/**
 * A label stays near where the figure had it, unless another place is clearly better.
 * @param {Trace[]} traces
 * @param {import("./figure.js").Figure} figure
 * @param {Look} look
 * @param {Point[]} points
 * @returns {Label[]}
 */
export function labelsOf(traces, figure, look, points) {
  const crowd = someOf(points, figure);
  const { l, t } = figure.margin;
  const inside = /** @type {Box} */ ([l, l + figure.innerWidth, t, t + figure.innerHeight]);
  const pixelsOf = (/** @type {Trace} */ { xy }) => piecesOf(xy, (spot) => figure.toPixel(spot));
  const inset = traces.filter(({ style }) => style.meta?.inset).flatMap(pixelsOf).flat();
  // The caption and the zoom buttons lie along the upper edge.
  const reserved = [/** @type {Box} */ ([inside[0], inside[1], t, t + 2.4 * look.size]), boxAround(inset)];
  /** @type {Label[]} */
  const labels = [];
  for (const trace of traces) {
    const { style, fade = 1 } = trace;
    if (!style.meta?.label || fade <= 0.5) continue;
    const { label: text, part = "" } = style.meta;
    const letters = [...text.replace(/\p{M}/gu, "")].length;
    // Symbols need to be larger than words.
    const size = look.size * (/[a-z]{3}/i.test(text) ? 1 : 1.25);
    const half = [0.26 * size * letters + 2, 0.6 * size];
    const pieces = pixelsOf(trace);
    const places =
      style.mode === "markers" ? byMarker(pieces.flat(), inside, style, look) : byLine(pieces, inside, style);
    const boxes = places.map(([x, y, dx, dy]) => {
      const reach = Math.abs(dx) * half[0] + Math.abs(dy) * half[1] + 3;
      const [u, v] = [x + reach * dx, y + reach * dy];
      return /** @type {Box} */ ([u - half[0], u + half[0], v - half[1], v + half[1]]);
    });
    const taken = [...(style.meta.inset ? [] : reserved), ...labels.map(({ box }) => box)];
    const before = figure.labels.filter((label) => label.text === text);
    const costs = boxes.map((box) => {
      const covered = style.meta.inset ? 0 : crowd.filter((pixel) => holds(box, pixel)).length;
      const jump = Math.min(JUMP_COST, ...before.map((old) => Math.hypot(old.box[0] - box[0], old.box[2] - box[2])));
      const outside = overlap(box, box) - overlap(box, inside);
      return taken.reduce((sum, other) => sum + overlap(box, other), 4 * outside + POINT_COST * covered + jump);
    });
    const box = boxes[costs.indexOf(Math.min(...costs))];
    if (box) labels.push({ text, colour: tint(colourOf(style), look), part, opacity: 2 * fade - 1, size, box });
  }
  return labels;
}

/** @param {Spot[]} spots @returns {Box} */
function boxAround(spots) {
  const [across, down] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
  return [Math.min(...across), Math.max(...across), Math.min(...down), Math.max(...down)];
}

/**
 * Places for a label, best first: a spot, and the direction in which the label stands off from it.
 * @type {(spots: Spot[], inside: Box, style: Style, look: Look) => number[][]}
 */
function byMarker(spots, inside, { marker }, { scale }) {
  const spot = spots.find((each) => holds(inside, each));
  const radius = (scale * marker.size) / 2;
  const directions = AROUND.map(([x, y]) => [x / Math.hypot(x, y), y / Math.hypot(x, y)]);
  return spot ? directions.map(([dx, dy]) => [spot[0] + radius * dx, spot[1] + radius * dy, dx, dy]) : [];
}

/**
 * As `byMarker`, along the piece of which most is in sight.
 * @type {(pieces: Spot[][], inside: Box, style: Style) => number[][]}
 */
function byLine(pieces, inside, { meta }) {
  const lengthOf = (/** @type {number[][]} */ edges) => edges.reduce((sum, edge) => sum + edge[4], 0);
  const visible = pieces.map((piece) => piece.slice(1).flatMap((end, at) => clipped(piece[at], end, inside)));
  const edges = visible.reduce((best, other) => (lengthOf(other) > 1.2 * lengthOf(best) ? other : best), []);
  const total = lengthOf(edges);
  if (total < 4) return [];
  const crosses = meta.inset || !pieces.flat().every((spot) => holds(inside, spot));
  return (crosses ? ACROSS : WITHIN).flatMap((share) => {
    let [rest, at] = [share * total, 0];
    while (rest > edges[at][4]) rest -= edges[at++][4];
    const [x, y, dx, dy] = edges[at];
    return [1, -1].map((side) => [x + rest * dx, y + rest * dy, -side * dy, side * dx]);
  });
}

/**
 * What is in the box of a segment, if any: its start, direction and length.
 * @type {(from: Spot, to: Spot, box: Box) => number[][]}
 */
function clipped([x, y], [u, v], box) {
  const length = Math.hypot(u - x, v - y);
  const [dx, dy] = [(u - x) / length, (v - y) / length];
  const [a, b, c, d] = [(box[0] - x) / dx, (box[1] - x) / dx, (box[2] - y) / dy, (box[3] - y) / dy];
  const enters = Math.max(0, Math.min(a, b), Math.min(c, d));
  const leaves = Math.min(length, Math.max(a, b), Math.max(c, d));
  return leaves > enters ? [[x + enters * dx, y + enters * dy, dx, dy, leaves - enters]] : [];
}

/**
 * Each is written twice, first as a rim in the paper's colour: not every reader of SVG knows `paint-order`.
 * @param {Label[]} labels
 * @param {Look} look
 */
export function labelElements(labels, { paper, font }) {
  return labels.map(({ text, colour, opacity, size, box: [left, right, top, bottom] }) => {
    const place = { x: ((left + right) / 2).toFixed(1), y: ((top + bottom) / 2 + 0.33 * size).toFixed(1) };
    const rim = { stroke: paper, "stroke-width": size / 4, "stroke-linejoin": "round", opacity: 0.85 };
    const type = { "font-family": font, "font-size": size, "font-weight": 600, "text-anchor": "middle" };
    const texts = [{ ...rim, class: "rim", fill: paper }, { class: "label", fill: colour }];
    return svg("g", { ...type, opacity }, ...texts.map((paint) => svg("text", { ...place, ...paint }, new Text(text))));
  });
}
