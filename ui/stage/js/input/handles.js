// Things to drag on a figure. They move at once and report where they are; Python gives them meaning.

import { el, refill, svg } from "../dom.js";
import { follow, newGesture, nudgeOf } from "./drag.js";
import { tint } from "../draw/look.js";

export class Handles {
  element = el("div", { class: "handles" });
  /** @type {Handle[]} */
  handles = [];
  /** The spots of handles whose drag the server has not answered yet. @type {Map<string, Spot[]>} */
  #ahead = new Map();
  held = "";
  /** @type {(() => void)[]} */
  #placers = [];
  /** A click that is no drag falls through to what lies underneath. @type {(event: PointerEvent) => void} */
  clicked = () => {};

  /**
   * @param {import("../draw/figure.js").Figure} figure
   * @param {((edit: Edit) => void) | undefined} send
   */
  constructor(figure, send) {
    this.figure = figure;
    this.send = send;
    this.element.inert = !send;
    figure.element.append(this.element);
  }

  /**
   * @param {Handle[]} handles
   * @param {boolean} answered whether the server has seen every edit
   * @param {import("../draw/look.js").Look} look
   */
  show(handles, answered, look) {
    this.handles = handles;
    for (const id of this.#ahead.keys()) if (answered && id !== this.held) this.#ahead.delete(id);
    const shapes = handles.map(({ id, name, colour, spots }) => [id, name, tint(colour, look), spots.length]);
    refill(this.element, shapes, () => {
      this.#placers = [];
      return handles.flatMap((handle) => this.#build(handle, tint(handle.colour, look)));
    });
    this.place();
  }

  place() {
    if (!this.figure.visible) return;
    for (const place of this.#placers) place();
  }

  /** @param {string} id */
  #pixels(id) {
    const spots = this.#ahead.get(id) ?? this.handles.find((handle) => handle.id === id)?.spots ?? [];
    return spots.map((spot) => this.figure.clamped(this.figure.toPixel(spot)));
  }

  /**
   * @param {Handle} handle
   * @param {string} colour
   */
  #build({ id, name, spots }, colour) {
    const alike = this.handles.filter((other) => other.name === name).map((other) => other.id);
    const label = alike.length > 1 ? `${name} ${alike.indexOf(id) + 1}` : name || id;
    if (spots.length === 1) return [this.#knob(id, [0], label, colour)];
    const rod = svg("line", { stroke: colour });
    this.#placers.push(() => {
      const [[x1, y1], [x2, y2]] = this.#pixels(id);
      for (const [key, value] of Object.entries({ x1, y1, x2, y2 })) rod.setAttribute(key, String(value));
    });
    return [
      svg("svg", { class: "rod", "aria-hidden": "true" }, rod),
      this.#knob(id, [0], `${label}: first end`, colour),
      this.#knob(id, [0, 1], `${label}: shift`, colour),
      this.#knob(id, [1], `${label}: second end`, colour),
    ];
  }

  /**
   * @param {string} id
   * @param {number[]} carried which of the handle's spots this knob moves
   * @param {string} name
   * @param {string} colour
   */
  #knob(id, carried, name, colour) {
    const kind = carried.length > 1 ? "knob middle" : "knob";
    const knob = el("button", { type: "button", class: kind, "aria-label": name, title: name, "data-handle": id });
    knob.style.color = colour;
    this.#placers.push(() => {
      const pixels = this.#pixels(id);
      const mean = (/** @type {number} */ axis) =>
        carried.reduce((sum, index) => sum + pixels[index][axis], 0) / carried.length;
      knob.style.translate = `${mean(0)}px ${mean(1)}px`;
    });
    knob.onpointerdown = (down) => {
      down.preventDefault();
      down.stopPropagation();
      const [start, gesture] = [this.#pixels(id), newGesture()];
      this.held = id;
      follow(knob, down, {
        move: (event) => {
          this.#shift(id, start, carried, [event.clientX - down.clientX, event.clientY - down.clientY], gesture);
        },
        click: () => this.clicked(down),
        end: () => (this.held = ""),
      });
    };
    // A key that is held down is one gesture, like a drag.
    let press = newGesture();
    knob.onkeydown = (event) => {
      const nudge = nudgeOf(event);
      if (!nudge) return;
      event.preventDefault();
      if (!event.repeat) press = newGesture();
      this.#shift(id, this.#pixels(id), carried, nudge, press);
    };
    return knob;
  }

  /**
   * @param {string} id
   * @param {Spot[]} pixels
   * @param {number[]} carried
   * @param {Spot} by
   * @param {number} gesture
   */
  #shift(id, pixels, carried, [dx, dy], gesture) {
    const spots = pixels.map(([left, top], index) =>
      this.figure.toRoundData(carried.includes(index) ? [left + dx, top + dy] : [left, top]),
    );
    if (spots.length === 2 && String(spots[0]) === String(spots[1])) return;
    this.#ahead.set(id, spots);
    this.place();
    this.send?.({ type: "handle", id, spots, gesture });
  }
}
