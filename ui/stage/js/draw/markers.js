// The points: how each one looks in a frame, and painting them on a canvas, which is faster than SVG.

import { ALERT, MUTED, tint } from "./look.js";
import { symbolPath } from "./symbols.js";

/** @typedef {import("./look.js").Look} Look */
/** @typedef {Point & { colour: string, symbol: string, radius: number, faint: boolean, ringed: boolean }} Marker */

/** @param {string | null | undefined} text */
const bytesOf = (text) => (text ? atob(text) : "");

/**
 * @param {Point[]} points
 * @param {Picture} picture
 * @param {Marks | undefined} marks
 * @param {Look} look
 * @returns {Marker[]}
 */
export function markersOf(points, { classes, plane }, marks, look) {
  const [rings, sizes, paint] = [marks?.rings, marks?.sizes, marks?.paint].map(bytesOf);
  const base = look.scale * (points.length > 2500 ? 2.2 : points.length > 600 ? 3 : points.length > 80 ? 4.2 : 5.5);
  const plain = { colour: tint(MUTED, look), symbol: "circle", legend: "" };
  return points.map(({ x, y, label, row }) => {
    const own = plane.labelled ? classes[label] : plain;
    let { colour, symbol } = own;
    if (paint && row >= 0) {
      const byte = (/** @type {number} */ part) => paint.charCodeAt(4 * row + part);
      [colour, symbol] = [`rgb(${byte(0)},${byte(1)},${byte(2)})`, classes[byte(3)].symbol];
    }
    const radius = base + (sizes && row >= 0 ? (look.scale * sizes.charCodeAt(row)) / 40 : 0);
    const ringed = row >= 0 && Boolean(rings.charCodeAt(row >> 3) & (128 >> (row & 7)));
    return { x, y, label, row, colour, symbol, radius, ringed, faint: row >= 0 && own.legend === null };
  });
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
  const { colour, symbol, radius, faint, ringed } = marker;
  const key = `${colour} ${symbol} ${radius} ${faint} ${ringed} ${look.paper} ${density}`;
  let sprite = sprites.get(key);
  if (sprite) return sprite;
  if (sprites.size > MOST_SPRITES) sprites.clear();
  sprites.set(key, (sprite = document.createElement("canvas")));
  sprite.width = sprite.height = 2 * Math.ceil((ringRadius(marker) + 2 * look.scale) * density);
  const pen = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
  pen.setTransform(density, 0, 0, density, sprite.width / 2, sprite.height / 2);
  const shape = new Path2D(symbolPath(symbol, radius));
  Object.assign(pen, { fillStyle: colour, strokeStyle: look.paper, lineWidth: radius / 3 });
  pen.globalAlpha = faint ? 0.22 : 1;
  pen.stroke(shape);
  pen.fill(shape);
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
