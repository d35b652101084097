// The points: how each one looks in a frame, and painting them on a canvas, which is faster than SVG.

import { ALERT, MUTED, tint } from "./look.js";
import { symbolPath } from "./symbols.js";

/** @typedef {import("./look.js").Look} Look */
/** @typedef {{ colour: string, share: number }} Slice */
/** @typedef {Point & { slices: Slice[], symbol: string, radius: number, faint: boolean, ringed: boolean }} Marker */

// A point that is split between colours is a disc, and larger, so that its slices can be seen.
const SPLIT_SIZE = 1.45;

/** @param {string | null | undefined} text */
const bytesOf = (text) => (text ? atob(text) : "");

/**
 * @param {Point[]} points
 * @param {Picture} picture
 * @param {Marks | undefined} marks
 * @param {Look} look
 * @returns {Marker[]}
 */
export function markersOf(points, { classes, plane, points: fitted }, marks, look) {
  const [rings, sizes, shares] = [marks?.rings, marks?.sizes, marks?.shares].map(bytesOf);
  const colours = classes.slice(0, shares.length / fitted.x.length);
  const base = look.scale * (points.length > 2500 ? 2.2 : points.length > 600 ? 3 : points.length > 80 ? 4.2 : 5.5);
  const plain = { colour: tint(MUTED, look), symbol: "circle", legend: "" };
  return points.map(({ x, y, label, row }) => {
    const own = plane.labelled ? classes[label] : plain;
    let [slices, symbol] = [[{ colour: own.colour, share: 1 }], own.symbol];
    if (shares && row >= 0) {
      const all = colours.map((each, code) => ({ ...each, share: shares.charCodeAt(colours.length * row + code) }));
      const held = all.filter(({ share }) => share);
      [slices, symbol] = [held, held.length === 1 ? held[0].symbol : "circle"];
    }
    const grown = sizes && row >= 0 ? (look.scale * sizes.charCodeAt(row)) / 40 : 0;
    const radius = base * (slices.length > 1 ? SPLIT_SIZE : 1) + grown;
    const ringed = row >= 0 && Boolean(rings.charCodeAt(row >> 3) & (128 >> (row & 7)));
    return { x, y, label, row, slices, symbol, radius, ringed, faint: row >= 0 && own.legend === null };
  });
}

/** The paths that make up a marker, each with its colour. @param {Marker} marker */
export function fillsOf({ slices, symbol, radius }) {
  if (slices.length === 1) return [{ d: symbolPath(symbol, radius), fill: slices[0].colour }];
  const total = slices.reduce((sum, { share }) => sum + share, 0);
  const rim = (/** @type {number} */ share) =>
    `${radius * Math.sin((2 * Math.PI * share) / total)} ${-radius * Math.cos((2 * Math.PI * share) / total)}`;
  let done = 0;
  return slices.map(({ colour, share }) => ({
    d: `M0 0L${rim(done)}A${radius} ${radius} 0 ${Number(2 * share > total)} 1 ${rim((done += share))}Z`,
    fill: colour,
  }));
}

/** @param {Marker} marker */
export const ringRadius = ({ radius }) => 1.35 * radius + 2.2;

const MOST_NUMBERED = 12;
const CORNERS = [[1, -1], [-1, -1], [1, 1], [-1, 1]];

/**
 * A handful of points carry the numbers that cards call them by. Stacked ones share a label.
 * @param {Marker[]} markers
 * @param {import("./figure.js").Figure} figure
 * @param {Look} look
 */
export function numberLabels(markers, figure, { size }) {
  const numbered = markers.some(({ row }) => row >= MOST_NUMBERED) ? [] : markers.filter(({ row }) => row >= 0);
  return numbered.flatMap((marker) => {
    const stack = numbered.filter(({ x, y }) => x === marker.x && y === marker.y);
    const [left, top] = figure.toPixel([marker.x, marker.y]);
    if (stack[0] !== marker) return [];
    const text = stack.map(({ row }) => row + 1).join(", ");
    const [away, halfWidth, halfHeight] = [0.8 * ringRadius(marker), 0.26 * size * text.length, 0.36 * size];
    const corners = CORNERS.map(([x, y]) => [left + x * (away + halfWidth), top + y * (away + halfHeight)]);
    const others = numbered.filter((other) => !stack.includes(other)).map(({ x, y }) => figure.toPixel([x, y]));
    // The first corner that is clear of the other points, or else the clearest.
    const clearances = corners.map(([x, y]) => Math.min(3 * size, ...others.map(([u, v]) => Math.hypot(u - x, v - y))));
    const [x, y] = corners[clearances.indexOf(Math.max(...clearances))];
    return [{ text, x: x - halfWidth, y: y + halfHeight }];
  });
}

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
const MOST_SPRITES = 4000;

/**
 * Copying a small picture is several times faster than filling and stroking a path.
 * @param {Marker} marker
 * @param {Look} look
 * @param {number} density
 */
function spriteOf(marker, look, density) {
  const { slices, symbol, radius, faint, ringed } = marker;
  const colours = slices.length > 1 ? slices.map(({ colour, share }) => colour + share) : slices[0].colour;
  const key = `${colours} ${symbol} ${radius} ${faint} ${ringed} ${look.paper} ${density}`;
  let sprite = sprites.get(key);
  if (sprite) return sprite;
  if (sprites.size > MOST_SPRITES) sprites.clear();
  sprites.set(key, (sprite = document.createElement("canvas")));
  sprite.width = sprite.height = 2 * Math.ceil((ringRadius(marker) + 2 * look.scale) * density);
  const pen = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
  pen.setTransform(density, 0, 0, density, sprite.width / 2, sprite.height / 2);
  Object.assign(pen, { strokeStyle: look.paper, lineWidth: radius / 3 });
  pen.globalAlpha = faint ? 0.22 : 1;
  pen.stroke(new Path2D(symbolPath(symbol, radius)));
  for (const { d, fill } of fillsOf(marker)) Object.assign(pen, { fillStyle: fill }).fill(new Path2D(d));
  if (ringed) {
    Object.assign(pen, { strokeStyle: tint(ALERT, look), lineWidth: radius > 3.5 ? 1.4 * look.scale : 0.8 });
    pen.stroke(new Path2D(symbolPath("circle", ringRadius(marker))));
  }
  return sprite;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Marker[]} markers
 * @param {import("./figure.js").Figure} figure
 * @param {Look} look
 * @param {number} density canvas pixels in one of the figure's
 */
export function paintMarkers(pen, markers, figure, look, density) {
  const { margin, innerWidth, innerHeight } = figure;
  pen.save();
  pen.beginPath();
  pen.rect(margin.l * density, margin.t * density, innerWidth * density, innerHeight * density);
  pen.clip();
  for (const marker of markers) {
    const [left, top] = figure.toPixel([marker.x, marker.y]);
    const sprite = spriteOf(marker, look, density);
    const half = sprite.width / 2;
    pen.drawImage(sprite, Math.round(left * density) - half, Math.round(top * density) - half);
  }
  Object.assign(pen, { fillStyle: tint(MUTED, look), font: `${look.size * density}px ${look.font}` });
  for (const { text, x, y } of numberLabels(markers, figure, look)) pen.fillText(text, x * density, y * density);
  pen.restore();
}
