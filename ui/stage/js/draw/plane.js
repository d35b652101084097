// The plane: its viewport, the points, and the traces of the frame shown.

import { button, el } from "../dom.js";
import { Dissolve } from "./dissolve.js";
import { Figure } from "./figure.js";
import { holdsAny, steadied } from "./framing.js";
import { isDragging } from "../input/drag.js";
import { Handles } from "../input/handles.js";
import { inCorner } from "./inset.js";
import { handleTrace, markerStyle, showLegend } from "./legend.js";
import { ALERT } from "./look.js";
import { markersOf, paintMarkers } from "./markers.js";
import { strengthAt, tracesAt } from "./motion.js";
import { glowOf } from "./pointing.js";

/** @typedef {import("./look.js").Look} Look */
/** @typedef {import("./motion.js").Moment} Moment */

const FINEST_CUT = 1 / 10;
const ZOOM_LIMITS = [1e-4, 100];

export class Plane {
  canvas = el("canvas", { class: "layer" });
  /** Lies exactly over the axes' inside, and takes the pointer. */
  surface = el("div", { class: "surface", "data-testid": "plane" });
  element = el("div", { class: "figure plane" });
  legend = el("ul", { class: "legend", "aria-label": "Legend" });
  /** What must be in sight. Equal scales may show more. @type {Box} */
  wanted = [0, 1, 0, 1];
  /** @type {Point[]} */
  points = [];
  /** @type {Frame | undefined} */
  frame;
  /** @type {Picture} */
  picture = /** @type {any} */ (undefined);
  /** @type {Look} */
  look = /** @type {any} */ (undefined);
  /** @type {Panel | undefined} */
  panel;
  /** The parts that are pointed at. @type {string[]} */
  lit = [];
  caption = el("p", { class: "beat", "data-testid": "beat" });
  /** @type {Moment | undefined} */
  #moment;
  #dissolve = new Dissolve();
  viewChanged = () => {};
  #zoomed = false;
  /** The first point that the canvas does not show as it is now. @type {number | undefined} */
  #unpainted;

  /** @param {((edit: Edit) => void) | undefined} send */
  constructor(send) {
    this.figure = new Figure(this.element, () => this.picture && this.view(this.wanted));
    this.figure.under.after(this.canvas);
    this.element.append(this.surface, this.caption);
    this.handles = new Handles(this.figure, send);
    const zoomers = [
      button("Zoom in", () => this.zoom(1 / 1.5), { icon: "add", help: "Zoom in (or Ctrl and the wheel)" }),
      button("Zoom out", () => this.zoom(1.5), { icon: "minus" }),
      button("Whole picture", () => this.zoomTo(null), { icon: "whole" }),
    ];
    if (send) this.element.append(el("div", { class: "zoom" }, ...zoomers));
  }

  /**
   * @param {Picture} picture
   * @param {Panel | undefined} panel
   * @param {Edit[]} pending
   * @param {Look} look
   */
  show(picture, panel, pending, look) {
    const { home, space, anchor, axis, handles } = picture.plane;
    if (space !== this.picture?.plane.space) [this.wanted, this.#zoomed] = [home, false];
    else if (anchor !== this.picture.plane.anchor && !(this.#zoomed && holdsAny(this.wanted, picture))) {
      [this.wanted, this.#zoomed] = [steadied(this.wanted, picture, isDragging()), false];
    }
    if (axis !== null) this.wanted = [this.wanted[0], this.wanted[1], home[2], home[3]];
    Object.assign(this, { picture, panel, look });
    this.#unpainted = undefined;
    this.#dissolve.forget();
    const { x, y, label } = picture.points;
    this.points = x.map((across, row) => ({ x: across, y: y?.[row] ?? this.lineHeight, label: label[row], row }));
    for (const edit of pending) this.#anticipate(edit);
    if (!this.figure.width) this.figure.measure();
    this.#fitAxes();
    this.handles.show([...handles, ...(panel?.handles ?? [])], !pending.length, look);
    this.#showLegend();
  }

  /** On a line the points lie in a row under the curves. */
  get lineHeight() {
    return this.picture.plane.home[2] / 2;
  }

  /** Shows an edit before the server has answered it. @param {Edit} edit */
  preview(edit) {
    this.#anticipate(edit);
    const from = edit.type === "add" ? this.points.length - edit.spots.length : 0;
    if (this.#unpainted === undefined) {
      // Unless an answer comes first, and paints them all.
      requestAnimationFrame(() => this.#unpainted === undefined || this.paint(this.#unpainted));
    }
    this.#unpainted = Math.min(from, this.#unpainted ?? from);
  }

  /** @param {Edit} edit */
  #anticipate({ type, spots, label, from, to }) {
    const placed = (/** @type {Spot} */ [x, y]) => ({ x, y: this.picture.points.y ? y : this.lineHeight });
    if (type === "add") for (const spot of spots) this.points.push({ ...placed(spot), label, row: -1 });
    if (type === "move") {
      const { x, y } = placed(from);
      const point = this.points.findLast((other) => other.x === x && other.y === y && other.label === label);
      if (point) Object.assign(point, placed(to));
    }
  }

  /**
   * @param {Frame | undefined} frame
   * @param {Moment} [moment] on the way to that frame
   */
  draw(frame, moment) {
    const isNew = frame !== this.frame || !frame;
    [this.frame, this.#moment] = [frame, moment];
    const traces = this.traces(frame, moment);
    if (isNew) this.#dimAbsent();
    this.#dissolve.paint(this.#pen(), this, devicePixelRatio, { frame, moment, traces });
    this.canvas.style.opacity = String(strengthAt(moment));
    const glows = traces.filter(({ style }) => this.lit.includes(style.meta?.part)).map(glowOf);
    this.figure.drawOver([...glows, ...traces], this.look, this.points);
    const caption = moment?.beats[moment.index].caption ?? "";
    if (this.caption.textContent !== caption) this.caption.textContent = caption;
  }

  /** @param {string[]} parts */
  light(parts) {
    this.lit = parts;
    this.draw(this.frame, this.#moment);
  }

  /**
   * @param {Frame | undefined} frame
   * @param {Moment} [moment]
   */
  traces(frame, moment) {
    const { still, moving, cut } = this.picture.plane;
    const animated = frame ? tracesAt(moving, ({ plane }) => plane, frame, moment, { box: cut }) : [];
    const [inset, others] = [true, false].map((wanted) =>
      animated.filter(({ style }) => Boolean(style.meta?.inset) === wanted),
    );
    return [
      ...still,
     
      ...others,
      ...(this.panel?.plane ?? []),
      ...inCorner(inset, this),
    ];
  }

  #pen() {
    const { canvas, figure } = this;
    const [width, height] = [figure.width, figure.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      this.#dissolve.forget();
    }
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @param {number} from the first point to paint, if the earlier ones are on the canvas already */
  paint(from = 0) {
    const { points, picture, frame, figure, look } = this;
    this.#unpainted = undefined;
    this.#dissolve.forget();
    if (from)
      paintMarkers(
        this.#pen(),
        markersOf(points, picture, frame?.marks, look).slice(from),
        figure,
        look,
        devicePixelRatio,
      );
    else this.#dissolve.paint(this.#pen(), this, devicePixelRatio, { frame });
  }

  #showLegend() {
    const { classes, plane } = this.picture;
    const shown = plane.labelled ? classes.filter(({ legend }) => legend !== null) : [];
    const styles = [
      ...shown.map(({ legend, colour, symbol }) => markerStyle(legend ?? "", colour, symbol)),
      ...(typeof this.picture.frames[0]?.marks.rings === "string"
        ? [markerStyle(plane.rings, ALERT, "circle-open")]
        : []),
      ...plane.moving,
      ...[...plane.still, ...(this.panel?.plane ?? [])].map(({ style }) => style),
      ...this.handles.handles.map((handle) => handleTrace(handle).style),
    ];
    showLegend(this.legend, styles, this.look);
  }

  /** The legend holds still through a run, and dims what this step does not draw. */
  #dimAbsent() {
    const traces = this.traces(this.frame);
    for (const entry of this.legend.querySelectorAll("li")) {
      const own = traces.filter(({ style }) => style.name === entry.title);
      entry.classList.toggle("absent", own.length > 0 && own.every(({ xy }) => !xy[0].length));
    }
  }

  /** The box that the user has zoomed or panned to, in round numbers, or null. @returns {Box | null} */
  get zoomedTo() {
    const { wanted } = this;
    const rounded = (/** @type {number} */ edge, /** @type {number} */ at) => {
      const power = Math.floor(Math.log10(Math.abs(wanted[at ^ 1] - edge))) - 3;
      return Number(`${Math.round(edge / 10 ** power)}e${power}`);
    };
    return this.#zoomed ? /** @type {Box} */ (wanted.map(rounded)) : null;
  }

  /** @param {Box | null} box null for the whole picture */
  zoomTo(box) {
    this.#zoomed = Boolean(box);
    this.view(box ?? this.picture.plane.home);
  }

  /** @returns {Box} */
  get visible() {
    const [across, up] = this.figure.axes;
    return [...across.range, ...up.range];
  }

  /** Shapes are cut to a box around the view. It no longer serves if the view leaves it or is tiny in it. */
  get needsNewCut() {
    if (!this.figure.visible) return false;
    const { cut, axis } = this.picture.plane;
    const { visible } = this;
    const within = (/** @type {number} */ low) => visible[low] >= cut[low] && visible[low + 1] <= cut[low + 1];
    const share = (/** @type {number} */ low) => (visible[low + 1] - visible[low]) / (cut[low + 1] - cut[low]);
    const sides = axis === null ? [0, 2] : [0];
    return !sides.every(within) || Math.max(...sides.map(share)) < FINEST_CUT;
  }

  /** @param {Box} box */
  view(box) {
    const onLine = this.picture.plane.axis !== null;
    this.wanted = onLine ? [box[0], box[1], this.wanted[2], this.wanted[3]] : box;
    this.#fitAxes();
    this.handles.place();
    this.#dissolve.forget();
    this.draw(this.frame, this.#moment);
    this.viewChanged();
  }

  /**
   * @param {number} factor
   * @param {Spot} [about]
   */
  zoom(factor, about) {
    const [left, right, bottom, top] = this.visible;
    const [x, y] = about ?? [(left + right) / 2, (bottom + top) / 2];
    const { home } = this.picture.plane;
    const size = (factor * (right - left)) / (home[1] - home[0]);
    if (size < ZOOM_LIMITS[0] || size > ZOOM_LIMITS[1]) return;
    this.zoomTo([x + (left - x) * factor, x + (right - x) * factor, y + (bottom - y) * factor, y + (top - y) * factor]);
  }

  #fitAxes() {
    const { figure, look } = this;
    const { titles, equal } = this.picture.plane;
    const [left, right, bottom, top] = this.wanted;
    figure.makeRoom({ title: "", range: [bottom, top] }, look);
    if (!figure.visible) return;
    let [across, up] = [(right - left) / 2, (top - bottom) / 2];
    if (equal) {
      const shape = figure.innerWidth / figure.innerHeight;
      [across, up] = [Math.max(across, up * shape), Math.max(up, across / shape)];
    }
    const [x, y] = [(left + right) / 2, (bottom + top) / 2];
    figure.axes = [
      { title: titles[0], range: [x - across, x + across] },
      { title: titles[1], range: [y - up, y + up] },
    ];
    const { l, r, t, b } = figure.margin;
    this.surface.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    figure.drawUnder([], look);
  }
}
