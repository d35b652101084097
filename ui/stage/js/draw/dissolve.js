// The points on their way from one look to another. Each look is painted once, so a moment costs two copies.

import { el } from "../dom.js";
import { markersOf, paintMarkers } from "./markers.js";
import { endsOf } from "./motion.js";
import { pathOf, piecesOf } from "./shapes.js";

const penOf = () => /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));

export class Dissolve {
  /** The two latest looks. @type {{ key: string, pen: CanvasRenderingContext2D }[]} */
  #painted = [0, 1].map(() => ({ key: "", pen: penOf() }));
  #shown = "";

  /** Call it when the points, the axes or the theme have changed. */
  forget() {
    this.#shown = this.#painted[0].key = this.#painted[1].key = "";
  }

  /**
   * Leaves the canvas alone if it shows this already.
   * @param {CanvasRenderingContext2D} pen
   * @param {Pick<import("./plane.js").Plane, "points" | "picture" | "figure" | "look">} scene
   * @param {number} density canvas pixels in one of the figure's
   * @param {{ frame?: Frame, moment?: import("./motion.js").Moment, traces?: Trace[] }} now
   */
  paint(pen, { points, picture, figure, look }, density, { frame, moment, traces = [] }) {
    const ends = moment
      ? endsOf(
          moment,
          "points",
          ({ marks }) => marks,
          ({ marks }) => marks,
        )
      : [frame?.marks, frame?.marks];
    const keys = ends.map((marks) => JSON.stringify(marks ?? null));
    const share = moment && keys[0] !== keys[1] ? moment.share : 1;
    const shown = share < 1 ? "" : keys[1];
    if (shown && shown === this.#shown) return;
    this.#shown = shown;
    const { width, height } = pen.canvas;
    const paintEnd = (/** @type {CanvasRenderingContext2D} */ target, /** @type {number} */ end) =>
      paintMarkers(target, markersOf(points, picture, ends[end], look), figure, look, density);
    const layer = (/** @type {number} */ end) => {
      let kept = this.#painted.find(({ key }) => key === keys[end]);
      if (!kept) {
        kept = this.#painted[this.#painted[0].key === keys[1 - end] ? 1 : 0];
        kept.key = keys[end];
        Object.assign(kept.pen.canvas, { width, height });
        paintEnd(kept.pen, end);
      }
      return kept.pen.canvas;
    };
    pen.clearRect(0, 0, width, height);
    if (!moment) return paintEnd(pen, 1);
    if (share >= 1) return pen.drawImage(layer(1), 0, 0);

    const { front } = moment.beats[moment.index];
    // What a front never reaches changes at the very end.
    const weight = front ? share ** 12 : share;
    pen.save();
    pen.globalAlpha = 1 - weight;
    pen.drawImage(layer(0), 0, 0);
    Object.assign(pen, { globalAlpha: weight, globalCompositeOperation: "lighter" });
    pen.drawImage(layer(1), 0, 0);
    if (front) {
      const toPixel = (/** @type {Spot} */ spot) =>
        /** @type {Spot} */ (figure.toPixel(spot).map((at) => at * density));
      const fronts = traces.filter(({ style }) => style.meta?.part === front);
      pen.clip(
        new Path2D(
          pathOf(
            fronts.flatMap(({ xy }) => piecesOf(xy, toPixel)),
            "Z",
          ),
        ),
      );
      Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: "copy" });
      pen.drawImage(layer(1), 0, 0);
    }
    pen.restore();
  }
}
