// The plane as one ordinary Plotly figure, with points, legend and axes, for PNG and SVG.

import { el } from "./dom.js";
import { plotlyData } from "./figure.js";
import { handleTrace, markerStyle } from "./legend.js";
import { ALERT } from "./look.js";
import { markersOf, ringRadius } from "./markers.js";

/** @typedef {import("./plane.js").Plane} Plane */
/** @typedef {import("./markers.js").Marker} Marker */

const LEGEND_EMS = 15;

/**
 * @param {Plane} plane
 * @param {Trace[]} traces
 * @param {Marker[]} markers
 */
export function wholeFigure({ figure, look, picture, handles }, traces, markers) {
  const areas = traces.filter(({ style }) => style.fill);
  const lines = traces.filter(({ style }) => !style.fill);
  const all = [...areas, ...pointTraces(markers, picture, look), ...lines, ...handles.handles.map(handleTrace)];
  const layout = figure.layout(look, true);
  const legendWidth = Math.round(LEGEND_EMS * look.size);
  return {
    data: plotlyData(all, look),
    layout: {
      ...layout,
      width: layout.width + legendWidth,
      margin: { ...layout.margin, r: layout.margin.r + legendWidth },
      paper_bgcolor: look.paper,
      showlegend: true,
      legend: { x: 1.02, y: 1, traceorder: "normal" },
    },
    config: { typesetMath: false },
  };
}

/**
 * @param {Marker[]} markers
 * @param {Picture} picture
 * @param {import("./look.js").Look} look
 * @returns {Trace[]}
 */
function pointTraces(markers, { classes, plane, frames }, { scale }) {
  /** @type {(style: Style, members: Marker[]) => Trace} */
  const trace = (style, members) => ({ style, xy: [members.map(({ x }) => x), members.map(({ y }) => y)] });
  const marker = {
    color: markers.map(({ colour }) => colour),
    symbol: markers.map(({ symbol }) => symbol),
    size: markers.map(({ radius }) => (2 * radius) / scale),
    opacity: markers.map(({ faint }) => (faint ? 0.22 : 1)),
    line: { width: 0 },
  };
  const ringed = markers.filter((member) => member.ringed);
  const ringSizes = ringed.map((member) => (2 * ringRadius(member)) / scale);
  // These have no points, and are only there for their line in the legend.
  const keys = [
    ...classes.map(({ legend, colour, symbol }) => markerStyle((plane.labelled && legend) || "", colour, symbol)),
    markerStyle(typeof frames[0]?.rings === "string" ? plane.rings : "", ALERT, "circle-open"),
  ].map((style) => ({ style: { ...style, legendrank: 1 }, xy: /** @type {Path} */ ([[null], [null]]) }));
  return [...keys, trace({ mode: "markers", marker }, markers), trace(markerStyle("", ALERT, "circle-open", ringSizes), ringed)];
}

/**
 * @param {Plane} plane
 * @param {"png" | "svg"} format
 * @param {string} name
 */
export async function savePicture(plane, format, name) {
  const markers = markersOf(plane.points, plane.picture, plane.frame, plane.look);
  const figure = wholeFigure(plane, plane.traces(plane.frame), markers);
  const { width, height } = figure.layout;
  save(await window.Plotly.toImage(figure, { format, width, height, scale: format === "png" ? 3 : 1 }), `${name}.${format}`);
}

/**
 * @param {string} url
 * @param {string} name
 */
export function save(url, name) {
  el("a", { href: url, download: name }).click();
}
