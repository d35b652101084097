// A Plotly figure in two layers, so that moving a line never redraws the axes.

import { el, refill, svg } from "../dom.js";
import { labelElements, labelsOf } from "./labels.js";
import { fitted, plainText } from "./look.js";
import { pathOf, piecesOf, reshape, shapesOf } from "./shapes.js";

/** @typedef {import("./look.js").Look} Look */
/** @typedef {{ l: number, r: number, t: number, b: number }} Margin */

const CONFIG = { staticPlot: true, typesetMath: false };
const GRID = "rgba(128,138,155,0.16)";
const FRAME = "rgba(128,138,155,0.5)";

export class Figure {
  under = el("div", { class: "layer", "aria-hidden": "true" });
  over = el("div", { class: "layer", "aria-hidden": "true" });
  names = svg("svg", { class: "layer", "aria-hidden": "true" });
  /** @type {import("./labels.js").Label[]} */
  labels = [];
  /** @type {Trace[]} */
  #traces = [];
  /** @type {Style[]} */
  #shapes = [];
  #plotsUnderWay = 0;
  width = 0;
  height = 0;
  /** @type {Margin} */
  margin = { l: 0, r: 0, t: 0, b: 0 };
  /** @type {[Axis, Axis]} */
  axes = [
    { title: "", range: [0, 1] },
    { title: "", range: [0, 1] },
  ];
  /** @type {WeakMap<HTMLElement, string>} */
  #drawn = new WeakMap();

  /**
   * @param {HTMLElement} element
   * @param {() => void} resized
   */
  constructor(element, resized) {
    this.element = element;
    element.append(this.under, this.over, this.names);
    this.observer = new ResizeObserver(() => this.measure() && resized());
    this.observer.observe(element);
  }

  /** True if the size has changed. */
  measure() {
    const { clientWidth, clientHeight } = this.element;
    const changed = clientWidth !== this.width || clientHeight !== this.height;
    [this.width, this.height] = [clientWidth, clientHeight];
    return changed;
  }

  get visible() {
    return this.innerWidth > 20 && this.innerHeight > 20;
  }

  get innerWidth() {
    return this.width - this.margin.l - this.margin.r;
  }

  get innerHeight() {
    return this.height - this.margin.t - this.margin.b;
  }

  /**
   * Margins are set here and not by Plotly, since the canvas and the handles must line up with them.
   * @param {Axis} y
   * @param {Look} look
   */
  makeRoom(y, { size }) {
    const [low, high] = y.range;
    const largest = Math.max(Math.abs(low), Math.abs(high));
    const places = (/** @type {number} */ value) => Math.floor(Math.log10(value));
    const tick = places((high - low) / 4);
    const plain = Math.max(places(largest), 0) + 1 + (tick < 0 ? 0.5 - tick : 0);
    const characters = Math.min(plain, places(largest) - tick + 6) + (low < 0 ? 1 : 0);
    const left = Math.round(size * (2.1 + 0.5 * Math.max(characters, 2)));
    this.margin = { l: left, r: Math.round(size * 0.6), t: 4, b: Math.round(size * 3.3) };
  }

  /** @param {Spot} spot @returns {Spot} */
  toPixel([x, y]) {
    const [{ range: across }, { range: up }] = this.axes;
    return [
      this.margin.l + ((x - across[0]) / (across[1] - across[0])) * this.innerWidth,
      this.margin.t + ((up[1] - y) / (up[1] - up[0])) * this.innerHeight,
    ];
  }

  /** The data's units in one pixel. @returns {Spot} */
  get pixelSize() {
    const [{ range: across }, { range: up }] = this.axes;
    return [(across[1] - across[0]) / this.innerWidth, (up[1] - up[0]) / this.innerHeight];
  }

  /** @param {Spot} pixel @returns {Spot} */
  toData([left, top]) {
    const [dx, dy] = this.pixelSize;
    return [this.axes[0].range[0] + (left - this.margin.l) * dx, this.axes[1].range[1] - (top - this.margin.t) * dy];
  }

  /** Rounded to about a pixel, which keeps links short and hand calculations easy. @param {Spot} pixel */
  toRoundData(pixel) {
    const sizes = this.pixelSize;
    const round = (/** @type {number} */ value, /** @type {number} */ axis) => {
      const power = Math.floor(Math.log10(1.5 * sizes[axis]));
      return Number(`${Math.round(value / 10 ** power)}e${power}`);
    };
    return /** @type {Spot} */ (this.toData(this.clamped(pixel)).map(round));
  }

  /** @param {Spot} pixel @returns {Spot} */
  clamped([left, top]) {
    const { l, t } = this.margin;
    return [Math.min(Math.max(left, l), l + this.innerWidth), Math.min(Math.max(top, t), t + this.innerHeight)];
  }

  /** @param {{ clientX: number, clientY: number }} event @returns {Spot} */
  pixelOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /**
   * @param {Look} look
   * @param {boolean} withAxes
   */
  layout(look, withAxes) {
    const [xaxis, yaxis] = this.axes.map((axis) => ({
      range: [...axis.range],
      type: "linear",
      ...(withAxes ? axisStyle(axis, look) : { visible: false }),
    }));
    const clear = "rgba(0,0,0,0)";
    const font = { family: look.font, size: look.scale > 1 ? look.size : look.size - 2, color: look.ink };
    const { width, height, margin } = this;
    const surfaces = { paper_bgcolor: clear, plot_bgcolor: clear, showlegend: false, hovermode: false };
    return { width, height, margin: { ...margin, autoexpand: false }, xaxis, yaxis, font, ...surfaces };
  }

  /**
   * @param {Trace[]} traces
   * @param {Look} look
   * @param {Style | null} [surface]
   */
  drawUnder(traces, look, surface) {
    const data = plotlyData(traces, look);
    this.#draw(this.under, surface ? [fitted(surface, look), ...data] : data, this.layout(look, true));
  }

  /**
   * @param {Trace[]} traces
   * @param {Look} look
   * @param {Point[]} points that labels avoid
   */
  drawOver(traces, look, points = []) {
    const { margin, innerWidth, innerHeight } = this;
    const shapes = shapesOf(traces, (spot) => this.toPixel(spot), look);
    const layout = {
      ...this.layout(look, false),
      xaxis: { range: [margin.l, margin.l + innerWidth], visible: false },
      yaxis: { range: [margin.t + innerHeight, margin.t], visible: false },
    };
    const styles = shapes.map((shape) => ({ ...shape, path: "", opacity: 1 }));
    const plotted = this.#draw(this.over, [], { ...layout, shapes }, JSON.stringify([layout, styles]));
    if (this.visible) this.#reshape(shapes, plotted);
    this.#traces = traces;
    this.labels = this.visible ? labelsOf(traces, this, look, points) : [];
    refill(this.names, [this.labels, look.paper], () => labelElements(this.labels, look));
  }

  /**
   * Plotly may take a moment over new shapes. The latest paths are put in once it has done.
   * @param {Style[]} shapes
   * @param {Promise<unknown> | undefined} plotted
   */
  async #reshape(shapes, plotted) {
    this.#shapes = shapes;
    if (plotted) {
      this.#plotsUnderWay++;
      await plotted.finally(() => this.#plotsUnderWay--);
    }
    if (!this.#plotsUnderWay) reshape(this.over, this.#shapes);
  }

  /** The lines and markers that are drawn on top, as paths in pixels. */
  get outlines() {
    return this.#traces
      .filter(({ style }) => style.mode !== "none")
      .map(({ style, xy }) => {
        const pieces = piecesOf(xy, (spot) => this.toPixel(spot));
        const dots = () => pieces.flat().map(([x, y]) => `M${x - 6},${y}h12`).join("");
        return { part: style.meta?.part ?? "", path: style.mode === "markers" ? dots() : pathOf(pieces) };
      });
  }

  /**
   * @param {HTMLElement} layer
   * @param {Style[]} data
   * @param {object} layout
   * @param {string} key nothing is drawn while this stays the same
   */
  #draw(layer, data, layout, key = JSON.stringify([data, layout])) {
    if (!this.visible || this.#drawn.get(layer) === key) return undefined;
    this.#drawn.set(layer, key);
    return window.Plotly.react(layer, data, layout, CONFIG);
  }
}

/**
 * @param {Trace[]} traces
 * @param {Look} look
 * @returns {Style[]}
 */
export function plotlyData(traces, look) {
  return traces
    .filter(({ xy }) => xy[0].length)
    .map(({ style, xy: [x, y], fade = 1 }) => ({ ...fitted(style, look), x, y, opacity: (style.opacity ?? 1) * fade }));
}

/**
 * @param {Axis} axis
 * @param {Look} look
 */
function axisStyle({ title, range, whole }, look) {
  return {
    title: { text: plainText(title), standoff: look.size / 3 },
    gridcolor: GRID,
    zerolinecolor: FRAME,
    linecolor: FRAME,
    showline: true,
    mirror: true,
    exponentformat: "e",
    minexponent: 5,
    tickangle: 0,
    nticks: 8,
    ...(whole && range[1] - range[0] < 6 ? { dtick: 1 } : {}),
  };
}
