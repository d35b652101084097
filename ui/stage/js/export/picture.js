// The plane as a PNG or SVG file, at the step and the zoom shown.

import { el } from "../dom.js";
import { markersOf } from "../draw/markers.js";
import { Sheet } from "./sheet.js";

// Enough for the width of a page at 300 dots an inch.
const PNG_WIDTH = 2400;
const KEEP_MS = 60_000;

/**
 * @param {import("../draw/plane.js").Plane} plane
 * @param {"png" | "svg"} format
 * @param {string} name
 */
export async function savePicture(plane, format, name) {
  const { points, picture, frame, look } = plane;
  const traces = plane.traces(frame);
  const markers = markersOf(points, picture, frame?.marks, look);
  // The legend on screen also explains what other steps draw.
  const absent = new Set(traces.filter(({ xy }) => !xy[0].length).map(({ style }) => style.name));
  if (!markers.some(({ ringed }) => ringed)) absent.add(picture.plane.rings);
  for (const { legend } of picture.classes) absent.delete(legend);
  const sheet = new Sheet(plane, { absent });
  const layers = [...(await sheet.backdrop()), ...sheet.points(markers), ...(await sheet.traces(traces))];
  if (format === "svg") return save(sheet.file(...layers), `${name}.svg`);
  const pen = sheet.canvas(Math.ceil(PNG_WIDTH / sheet.figure.width));
  pen.drawImage(await sheet.image(...layers), 0, 0, pen.canvas.width, pen.canvas.height);
  pen.canvas.toBlob((png) => png && save(png, `${name}.png`));
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const url = URL.createObjectURL(content);
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_MS);
}
