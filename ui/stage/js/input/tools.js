// Turns the pointer and the keyboard in the plane into edits.

import { el, releaseFocus } from "../dom.js";
import { markersOf, ringRadius } from "../draw/markers.js";
import { follow, isDragging, newGesture, nudgeOf } from "./drag.js";

/** @typedef {"add" | "brush" | "move" | "erase"} Tool */

export const hand = { /** @type {Tool} */ tool: "add", label: 0 };

const REACH = { mouse: 9, touch: 20, eraser: 16, brush: 26 };
const RIM = 4;
const DOUBLE_CLICK_MS = 400;
const SPRAY_MS = 45;
const POINT_HELP = "Drag to move it. Right-click to remove it.";
const KEYBOARD_HELP = "The plane. Arrow keys move the cursor, and Enter uses the chosen tool.";

export class Tools {
  cursor = el("div", { class: "cursor" });
  /** @type {Spot | undefined} */
  #cursorAt;
  /** What the keyboard has picked up. @type {((pixel: Spot) => void) | undefined} */
  #carrying;
  /** @type {PointerEvent | undefined} */
  #lastClick;

  /**
   * @param {import("../draw/plane.js").Plane} plane
   * @param {(edit: Edit) => void} send
   */
  constructor(plane, send) {
    this.plane = plane;
    this.figure = plane.figure;
    this.send = (/** @type {Edit} */ edit) => send({ ...edit, axis: plane.picture.plane.axis });
    const { surface } = plane;
    Object.assign(surface, { tabIndex: 0, role: "application", ariaLabel: KEYBOARD_HELP });
    surface.after(this.cursor);
    surface.onpointerdown = (down) => this.#press(down);
    surface.onpointermove = (event) => this.#hover(event);
    surface.oncontextmenu = (event) => this.#remove(event);
    surface.onkeydown = (event) => this.#key(event);
    surface.onfocus = () => this.#moveCursor([0, 0]);
    surface.onblur = () => (this.#carrying = undefined);
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    surface.addEventListener("touchstart", (event) => this.#touch(event), { passive: false });
    plane.handles.clicked = (event) => hand.tool === "erase" && this.#erase(this.figure.pixelOf(event), newGesture());
  }

  /** @param {PointerEvent} down */
  #press(down) {
    if (down.button !== 0 || !down.isPrimary) return;
    down.preventDefault();
    // Keys now belong to the stage, not to the dial that was used last.
    releaseFocus();
    const pixel = this.figure.pixelOf(down);
    if (hand.tool === "brush") return this.#spray(down, pixel);
    const drag = hand.tool === "erase" ? this.#eraser(pixel) : this.#pickUp(pixel, down.pointerType);
    const pan = this.#panner(down);
    follow(this.plane.surface, down, {
      slack: drag ? 4 : 9,
      move: (event) => (drag ? drag(this.figure.pixelOf(event)) : pan(event)),
      click: () => hand.tool === "add" && this.#isFirstClick(down) && this.#add([pixel]),
    });
  }

  /** A double click is meant as one. @param {PointerEvent} down */
  #isFirstClick(down) {
    const last = this.#lastClick;
    this.#lastClick = down;
    if (!last || down.timeStamp - last.timeStamp > DOUBLE_CLICK_MS) return true;
    return Math.hypot(down.clientX - last.clientX, down.clientY - last.clientY) > REACH.mouse / 2;
  }

  /** A finger on an empty spot scrolls the page. Anywhere else it edits. @param {TouchEvent} event */
  #touch(event) {
    const edits = hand.tool !== "add" || this.#nearest(this.figure.pixelOf(event.touches[0]), "touch");
    if (edits && event.touches.length === 1 && event.cancelable) event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    if (event.buttons) return;
    const grabs = (hand.tool === "add" || hand.tool === "move") && this.#nearest(this.figure.pixelOf(event), "mouse");
    this.plane.surface.classList.toggle("on-point", Boolean(grabs));
    this.plane.surface.title = grabs ? POINT_HELP : "";
  }

  /** A long touch also asks for the menu, and is left to be a drag. @param {MouseEvent} event */
  #remove(event) {
    const point = isDragging() ? undefined : this.#nearest(this.figure.pixelOf(event), "mouse");
    if (!point) return;
    event.preventDefault();
    this.send({ type: "erase", centre: [point.x, point.y], radii: this.figure.pixelSize.map((size) => size / 100) });
  }

  /** A plain wheel is left to scroll the page. A pinch arrives as the wheel with Ctrl. @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.max(-30, Math.min(30, event.deltaY));
    this.plane.zoom(Math.exp(turn / 120), this.figure.toData(this.figure.pixelOf(event)));
  }

  /** @param {Spot[]} pixels @param {number} [gesture] */
  #add(pixels, gesture) {
    const label = this.plane.picture.plane.labelled ? hand.label : 0;
    this.send({ type: "add", spots: pixels.map((pixel) => this.figure.toRoundData(pixel)), label, gesture });
  }

  /** @param {Spot} pixel @param {number} gesture */
  #erase(pixel, gesture) {
    const radii = this.figure.pixelSize.map((size) => size * REACH.eraser);
    this.send({ type: "erase", centre: this.figure.toData(pixel), radii, gesture });
  }

  /** @param {Spot} start */
  #eraser(start) {
    const gesture = newGesture();
    let last = start;
    this.#erase(start, gesture);
    return (/** @type {Spot} */ [left, top]) => {
      // A quick stroke arrives as few events, so the way between them is filled in.
      const [fromLeft, fromTop] = last;
      const dabs = Math.floor(Math.hypot(left - fromLeft, top - fromTop) / (REACH.eraser / 2));
      for (let dab = 1; dab <= dabs; dab++) {
        last = [fromLeft + ((left - fromLeft) * dab) / dabs, fromTop + ((top - fromTop) * dab) / dabs];
        this.#erase(last, gesture);
      }
    };
  }

  /** @param {PointerEvent} down @param {Spot} start */
  #spray(down, start) {
    const gesture = newGesture();
    let at = start;
    const puff = () => this.#add([scattered(at)], gesture);
    this.#add([scattered(at), scattered(at), scattered(at)], gesture);
    const timer = setInterval(puff, SPRAY_MS);
    follow(this.plane.surface, down, {
      slack: 0,
      move: (event) => (at = this.figure.pixelOf(event)),
      end: () => clearInterval(timer),
    });
  }

  /** @param {Spot} pixel @param {string} pointerType */
  #nearest([left, top], pointerType) {
    const { points, picture, frame, look } = this.plane;
    const least = (pointerType === "mouse" ? REACH.mouse : REACH.touch) * look.scale;
    let [best, nearest] = [/** @type {Point | undefined} */ (undefined), Infinity];
    const distanceTo = (/** @type {Point} */ point) => {
      const [x, y] = this.figure.toPixel([point.x, point.y]);
      return Math.hypot(x - left, y - top);
    };
    if (!points.some((point) => distanceTo(point) < 3 * least)) return undefined;
    // A point can be held by all that is drawn of it, its ring too.
    for (const marker of markersOf(points, picture, frame?.marks, look)) {
      const [distance, drawn] = [distanceTo(marker), marker.ringed ? ringRadius(marker) : marker.radius];
      if (distance < nearest && distance <= Math.max(least, drawn + RIM)) [best, nearest] = [marker, distance];
    }
    return best;
  }

  /**
   * The function that carries the point under a pixel, if there is one.
   * @param {Spot} pixel
   * @param {string} pointerType
   */
  #pickUp(pixel, pointerType) {
    const point = this.#nearest(pixel, pointerType);
    if (!point) return undefined;
    const { row, label } = point;
    const gesture = newGesture();
    let from = [point.x, point.y];
    return (/** @type {Spot} */ target) => {
      const to = this.figure.toRoundData(target);
      this.send({ type: "move", row, label, from, to, gesture });
      from = to;
    };
  }

  /** @param {PointerEvent} down */
  #panner(down) {
    const [left, right, bottom, top] = this.plane.visible;
    const [width, height] = this.figure.pixelSize;
    return (/** @type {PointerEvent} */ event) => {
      const [dx, dy] = [(down.clientX - event.clientX) * width, (event.clientY - down.clientY) * height];
      this.plane.zoomTo([left + dx, right + dx, bottom + dy, top + dy]);
    };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const nudge = nudgeOf(event);
    if (!nudge && event.key !== "Enter") return;
    event.preventDefault();
    const pixel = this.#moveCursor(nudge ?? [0, 0]);
    if (nudge) this.#carrying?.(pixel);
    else if (hand.tool === "move") this.#carrying = this.#carrying ? undefined : this.#pickUp(pixel, "keyboard");
    else if (hand.tool === "erase") this.#erase(pixel, newGesture());
    else this.#add(hand.tool === "add" ? [pixel] : Array.from({ length: 5 }, () => scattered(pixel)));
    this.cursor.classList.toggle("carrying", Boolean(this.#carrying));
  }

  /** @param {Spot} by */
  #moveCursor([dx, dy]) {
    const [left, top] = this.#cursorAt ?? [this.figure.width / 2, this.figure.height / 2];
    this.#cursorAt = this.figure.clamped([left + dx, top + dy]);
    this.cursor.style.translate = `${this.#cursorAt[0]}px ${this.#cursorAt[1]}px`;
    return this.#cursorAt;
  }
}

/** @param {Spot} pixel @returns {Spot} */
function scattered([left, top]) {
  const [angle, distance] = [2 * Math.PI * Math.random(), REACH.brush * Math.sqrt(Math.random())];
  return [left + distance * Math.cos(angle), top + distance * Math.sin(angle)];
}
