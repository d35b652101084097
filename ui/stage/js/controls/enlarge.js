// Lets one part fill the stage: the plane, this step's card, the linked panel, or the method's mathematics.

import { button, dress, el } from "../dom.js";

/** @typedef {"plane" | "card" | "panel" | "picture" | "mathematics"} Part */

/** @type {[Part, string][]} */
const PARTS = [["plane", "the plane"], ["card", "this step"], ["panel", "the panel"]];

export class Enlarger {
  /** @type {Part | undefined} */
  part;
  #buttons = PARTS.map(([part]) => button("", () => this.toggle(part)));
  #leave = button("Back to the stage", () => this.toggle(this.part), { icon: "close", kind: "leave" });

  /**
   * @param {import("../draw/screen.js").Screen} screen
   * @param {() => void} redraw
   */
  constructor({ root, plane, side }, redraw) {
    this.root = root;
    this.redraw = redraw;
    const [forPlane, forCard, forPanel] = this.#buttons;
    plane.element.querySelector(".zoom")?.append(forPlane);
    side.card.before(el("div", { class: "enlarger for-card" }, forCard));
    side.linked.before(el("div", { class: "enlarger for-panel" }, forPanel));
    root.append(this.#leave);
    this.#show();
  }

  /** @param {Part | undefined} part */
  toggle(part) {
    this.part = part === this.part ? undefined : part;
    this.#show();
    this.redraw();
  }

  /** Each part in turn, and then all together again. */
  next() {
    this.toggle(PARTS[PARTS.findIndex(([part]) => part === this.part) + 1]?.[0]);
  }

  /** Streamlit draws the mathematics, in a part under the stage that each new page shuts. */
  follow() {
    if (this.part !== "mathematics") return;
    const shut = document.querySelector(".st-key-mathematics details:not([open]) summary");
    /** @type {HTMLElement | null} */ (shut)?.click();
  }

  #show() {
    this.root.dataset.large = this.part ?? "";
    document.documentElement.classList.toggle("reading", this.part === "mathematics");
    this.follow();
    PARTS.forEach(([part, name], at) => {
      const isLarge = part === this.part;
      const action = `${isLarge ? "Shrink" : "Enlarge"} ${name}`;
      dress(this.#buttons[at], action, { icon: isLarge ? "shrink" : "enlarge", help: `${action} (L)` });
    });
  }
}
