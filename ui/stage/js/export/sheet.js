// The plane laid out for a slide or a paper, as SVG in three layers: axes and legend, points, and traces.

import { el, svg } from "../dom.js";
import { Figure, plotlyData } from "../draw/figure.js";
import { labelElements, labelsOf } from "../draw/labels.js";
import { handleTrace } from "../draw/legend.js";
import { ALERT, MUTED, tint } from "../draw/look.js";
import { fillsOf, numberLabels, ringRadius } from "../draw/markers.js";

// The page's own font would be missing wherever the file is opened.
const FONT = "Helvetica, Arial, sans-serif";
const LEADING = 1.25;
const LEGEND_EMS = 17;
const MOST_LINES = 3;

export class Sheet {
  #pen = /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));
  #points;

  /**
   * It keeps the size and the zoom of this moment, whatever the window does afterwards.
   * @param {import("../draw/plane.js").Plane} plane
   * @param {{ headroom?: number, absent?: Set<string> }} options free lines on top, and names not to list
   */
  constructor({ figure: onScreen, look, legend, handles, picture, points }, { headroom = 0, absent = new Set() }) {
    const em = look.size;
    this.#points = points;
    this.look = { ...look, font: FONT };
    this.#pen.font = `${em}px ${FONT}`;
    this.handles = handles.handles.map(handleTrace).map(({ style, xy }) => ({ style: withRod(style), xy }));
    const { innerWidth, innerHeight, axes } = onScreen;
    this.titles = [innerWidth, innerHeight].map((room, axis) => this.#wrap(axes[axis].title, room));
    const keys = [...legend.querySelectorAll("li")]
      .map((item) => ({ swatch: item.querySelector("svg")?.cloneNode(true), name: item.textContent ?? "" }))
      .filter(({ name }) => !absent.has(name));
    const sampled = `A sample of the ${picture.used.toLocaleString("en")} points is drawn.`;
    if (picture.used > points.length) keys.push({ swatch: undefined, name: sampled });
    const l = Math.round(1.15 * onScreen.margin.l + LEADING * em * (this.titles[1].length - 0.5));
    const t = Math.round(em * (1 + LEADING * headroom));
    const height = Math.ceil(t + innerHeight + em * (2.6 + LEADING * this.titles[0].length));
    this.keys = this.#inColumns(keys, l + innerWidth + 1.4 * em, t, height - em);
    const width = Math.ceil(Math.max(l + innerWidth, ...this.keys.map(({ right }) => right)) + 1.2 * em);
    const margin = { l, t, r: width - l - innerWidth, b: height - t - innerHeight };
    this.figure = new Figure(el("div"), () => {});
    this.figure.observer.disconnect();
    Object.assign(this.figure, { width, height, margin, axes: axes.map((axis) => ({ ...axis, title: "" })) });
  }

  /** @param {string} text */
  #widthOf(text) {
    return this.#pen.measureText(text).width;
  }

  /**
   * Places the legend's entries, and starts another column when one is full.
   * @param {{ swatch: Node | undefined, name: string }[]} keys
   * @param {number} left
   * @param {number} top
   * @param {number} bottom
   */
  #inColumns(keys, left, top, bottom) {
    const em = this.look.size;
    let [x, next, right] = [left, top, left];
    return keys.map(({ swatch, name }) => {
      const lines = this.#wrap(name, (swatch ? 1 : 0.7) * LEGEND_EMS * em);
      const height = em * (LEADING * lines.length + 0.35);
      if (next > top && next + height > bottom) [x, next] = [right + em, top];
      // A little spare, for a viewer that has another font.
      right = Math.max(right, x + 2 * em + 1.04 * Math.max(...lines.map((line) => this.#widthOf(line))));
      next += height;
      return { swatch, lines, x, y: next - height, right };
    });
  }

  /**
   * @param {string} text
   * @param {number} room
   */
  #wrap(text, room) {
    /** @type {string[]} */
    const lines = [];
    // XML cannot hold control characters.
    let rest = [...text.replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ").trim()];
    while (rest.length && lines.length < MOST_LINES) {
      let end = rest.length;
      while (end > 1 && this.#widthOf(rest.slice(0, end).join("")) > room) end--;
      const cutOff = end < rest.length && lines.length === MOST_LINES - 1;
      const space = end < rest.length && !cutOff ? rest.lastIndexOf(" ", end) : -1;
      if (space > 0) end = space;
      lines.push(cutOff ? `${rest.slice(0, end - 1).join("")}…` : rest.slice(0, end).join(""));
      rest = rest.slice(rest[end] === " " ? end + 1 : end);
    }
    return lines;
  }

  /** The paper, the axes with their titles, and the legend. */
  async backdrop() {
    const { width, height, margin, innerWidth, innerHeight } = this.figure;
    const { size: em, paper, ink } = this.look;
    const [across, up] = [
      `translate(${margin.l + innerWidth / 2} ${margin.t + innerHeight + 2.8 * em})`,
      `translate(${1.3 * em} ${margin.t + innerHeight / 2}) rotate(-90)`,
    ].map((transform, at) => svg("g", { transform, "text-anchor": "middle" }, ...this.#text(this.titles[at], 0, 0)));
    const keys = this.keys.flatMap(({ swatch, lines, x, y }) => {
      const box = { x, y, width: 1.6 * em, height: 1.2 * em };
      const text = this.#text(lines, x + (swatch ? 2 * em : 0), y + 0.95 * em);
      return swatch ? [svg("svg", box, swatch), ...text] : text;
    });
    const words = svg("g", { fill: ink, "font-family": FONT, "font-size": em }, across, up, ...keys);
    return [svg("rect", { width, height, fill: paper }), await this.#plot([], true), words];
  }

  /**
   * @param {string[]} lines
   * @param {number} x
   * @param {number} y
   */
  #text(lines, x, y) {
    return lines.map((line, row) => svg("text", { x, y: y + row * LEADING * this.look.size }, new Text(line)));
  }

  /** @param {import("../draw/markers.js").Marker[]} markers */
  points(markers) {
    const { figure, look } = this;
    const [{ l: x, t: y }, width, height] = [figure.margin, figure.innerWidth, figure.innerHeight];
    const shapes = markers.flatMap((marker) => {
      const [left, top] = figure.toPixel([marker.x, marker.y]);
      const { radius, faint, ringed } = marker;
      const reach = ringRadius(marker);
      if (left < x - reach || left > x + width + reach || top < y - reach || top > y + height + reach) return [];
      const place = { transform: `translate(${short(left)} ${short(top)})`, ...(faint ? { opacity: 0.22 } : {}) };
      const fills = fillsOf(marker).map(({ d, fill }) => {
        const rounded = d.replace(/-?\d+\.\d+(e-\d+)?/g, (number) => short(Number(number)));
        return svg("path", { ...place, d: rounded, fill, "stroke-width": short(radius / 6) });
      });
      const thickness = radius > 3.5 ? 1.4 * look.scale : 0.8;
      const ring = { r: short(reach), stroke: tint(ALERT, look), "stroke-width": thickness };
      return ringed ? [...fills, svg("circle", { ...place, ...ring, fill: "none" })] : fills;
    });
    const clip = svg("clipPath", { id: "inside" }, svg("rect", { x, y, width, height }));
    const numbers = numberLabels(markers, figure, look).flatMap((label) => this.#text([label.text], label.x, label.y));
    const type = { fill: tint(MUTED, look), "font-family": FONT, "font-size": look.size };
    const inside = { "clip-path": "url(#inside)" };
    const dots = svg("g", { id: "points", ...inside, stroke: look.paper }, ...shapes);
    return [clip, dots, svg("g", { ...inside, ...type }, ...numbers)];
  }

  /** @param {Trace[]} traces */
  async traces(traces) {
    this.figure.labels = labelsOf(traces, this.figure, this.look, this.#points);
    const labels = labelElements(this.figure.labels, this.look);
    return [await this.#plot([...traces, ...this.handles], false), svg("g", { id: "labels" }, ...labels)];
  }

  /**
   * @param {Trace[]} traces
   * @param {boolean} withAxes
   */
  async #plot(traces, withAxes) {
    const { width, height, ...layout } = this.figure.layout(this.look, withAxes);
    const font = { ...layout.font, size: 0.93 * this.look.size };
    const figure = { data: plotlyData(traces, this.look), layout: { ...layout, font }, config: { typesetMath: false } };
    const text = await window.Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }

  /** The layers as one SVG file. @param {Node[]} layers */
  file(...layers) {
    const { width, height } = this.figure;
    const root = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, ...layers);
    return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
  }

  /** The layers as something that a canvas can draw. @param {Node[]} layers */
  async image(...layers) {
    const image = el("img", { src: URL.createObjectURL(this.file(...layers)) });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    return image;
  }

  /** @param {number} density canvas pixels in one of the sheet's */
  canvas(density) {
    // Video codecs want even sizes.
    const [width, height] = [this.figure.width, this.figure.height].map((size) => 2 * Math.round((density * size) / 2));
    const canvas = Object.assign(el("canvas"), { width, height });
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }
}

/** @param {number} pixels */
const short = (pixels) => String(Number(pixels.toFixed(2)));

/** On screen a rod joins the two ends of a handle. @param {Style} style */
const withRod = (style) => ({
  ...style,
  mode: "lines+markers",
  line: { color: style.marker.color, width: 2.5 },
  marker: { ...style.marker, line: { width: 2.5 } },
});
