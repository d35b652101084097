// A legend in HTML. Plotly's own would be measured again in every frame, and would shift the axes.

import { el, refill, svg } from "../dom.js";
import { tint } from "./look.js";
import { symbolIcon } from "./symbols.js";

const DASHES = /** @type {Record<string, string>} */ ({ dash: "5 3", dot: "2 2.5", dashdot: "6 2 2 2" });

/**
 * @param {HTMLElement} element
 * @param {Style[]} styles
 * @param {import("./look.js").Look} look
 */
export function showLegend(element, styles, look) {
  const listed = styles.filter(({ name, meta }) => name && !meta?.label);
  const named = listed.filter(({ name }, at) => listed.findIndex((other) => other.name === name) === at);
  refill(element, [named, look.swaps], () =>
    named.map((style, at) => {
      // A tint that lies on another of its colour looks stronger in the picture, and so must its swatch.
      const under = named.slice(0, at).filter(({ fillcolor }) => fillcolor && fillcolor === style.fillcolor);
      const shown = { ...style, opacity: style.opacity + 0.35 * under.length };
      return el("li", { title: style.name }, swatch(shown, look), el("span", {}, style.name));
    }),
  );
}

/**
 * @param {Style} style
 * @param {import("./look.js").Look} look
 */
function swatch(style, look) {
  if (style.mode === "markers") return symbolIcon(style.marker.symbol, tint(style.marker.color, look));
  const shape = style.mode?.startsWith("lines")
    ? svg("path", {
        d: "M0 8H22",
        stroke: tint(style.line.color, look),
        "stroke-width": style.line.width,
        "stroke-dasharray": DASHES[style.line.dash] ?? "none",
      })
    : svg("path", {
        d: "M2 2H20V14H2Z",
        fill: tint(style.fillcolor ?? style.colorscale[1][1], look),
        opacity: style.opacity + 0.2,
      });
  return svg("svg", { class: "swatch wide", viewBox: "0 0 22 16", "aria-hidden": "true" }, shape);
}

/**
 * @param {string} name
 * @param {string} colour
 * @param {string} symbol
 * @param {number | number[]} [size]
 * @returns {Style}
 */
export const markerStyle = (name, colour, symbol, size = 10) => ({
  name,
  mode: "markers",
  marker: { color: colour, symbol, size },
});

/**
 * A handle as a trace, for legends and for pictures.
 * @param {Handle} handle
 * @returns {Trace}
 */
export const handleTrace = ({ name, colour, spots }) => ({
  style: markerStyle(name, colour, "circle-open", 15),
  xy: [spots.map(([x]) => x), spots.map(([, y]) => y)],
});
