// The row of tools above the plane.

import { button, dress, el, refill } from "../dom.js";
import { isPresenting, present, toggleDials } from "../host/present.js";
import { showKeys } from "./dialogs.js";
import { symbolIcon } from "../draw/symbols.js";
import { hand } from "../input/tools.js";

/** @type {[import("../input/tools.js").Tool, string, string][]} */
export const TOOLS = [
  ["add", "Add", "Click to add a point. Drag a point to move it (A)"],
  ["brush", "Brush", "Hold and drag to spray points (B)"],
  ["move", "Move", "Drag a point, or drag the plane to pan (M)"],
  ["erase", "Erase", "Click or drag over points to remove them (E)"],
];

export class Toolbar {
  title = el("h2", { class: "title" });
  classes = el("div", { class: "group classes", role: "group", "aria-label": "Class of new points" });

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const send = (/** @type {string} */ type) => () => stage.send({ type });
    const showQr = () => stage.share.showQr();
    this.tools = TOOLS.map(([tool, name, help]) =>
      button(name, () => this.take({ tool }), { icon: tool, label: name, help }),
    );
    this.undo = button("Undo", send("undo"), { icon: "undo", help: "Undo (Ctrl+Z)" });
    this.redo = button("Redo", send("redo"), { icon: "redo", help: "Redo (Ctrl+Shift+Z)" });
    const clear = button("Clear", send("clear"), { icon: "clear", help: "Clear: start on an empty plane" });
    this.keep = button("", () => stage.toggleGhost());
    this.hide = button("", () => stage.toggleHidden());
    this.present = button("", () => present(!isPresenting()), { kind: "labelled" });
    this.element = el(
      "div",
      { class: "toolbar" },
      this.classes,
      el("div", { class: "group tools", role: "group", "aria-label": "Tool" }, ...this.tools),
      el("div", { class: "plain" }, this.undo, this.redo, clear),
      this.title,
      el(
        "div",
        { class: "plain extra" },
        this.keep,
        this.hide,
        button("Dials", toggleDials, { icon: "dials", label: "Dials", help: "Data and method (D)", kind: "on-stage" }),
        button("QR code", showQr, { icon: "qr", help: "QR code for the room (Q)", kind: "on-stage" }),
        this.present,
        button("Keys", () => showKeys(stage.screen.root, stage.shortcuts), { icon: "keys", help: "List the keys (?)" }),
      ),
    );
  }

  /** @param {Partial<typeof hand>} choice */
  take(choice) {
    Object.assign(hand, choice);
    // Picking a class means that points are about to be placed.
    if ("label" in choice && hand.tool !== "brush") hand.tool = "add";
    this.show();
  }

  show() {
    const { reply, screen } = this.stage;
    this.#showClasses(reply);
    refill(this.title, reply.title, () => [reply.title]);
    TOOLS.forEach(([tool], index) => (this.tools[index].ariaPressed = String(tool === hand.tool)));
    screen.root.dataset.tool = hand.tool;
    this.showHistory();
    this.#showKept();
    const hide = reply.hidden ? "Reveal" : "Hide";
    dress(this.hide, `${hide} the result`, { icon: "hide", label: hide, help: `${hide} the result (H)` });
    this.hide.classList.toggle("calling", reply.hidden);
    if (isPresenting()) dress(this.present, "Leave", { icon: "close", help: "Leave projector mode (Esc)" });
    else dress(this.present, "Present", { icon: "present", label: "Present", help: "Fill the screen (P)" });
  }

  /** Edits that the server has not answered yet count too. */
  showHistory() {
    const { reply, outbox } = this.stage;
    const { pending } = outbox;
    this.undo.toggleAttribute("disabled", !reply.canUndo && !pending.length);
    this.redo.toggleAttribute("disabled", !reply.canRedo && !pending.some(({ type }) => type === "undo"));
  }

  #showKept() {
    const keep = this.stage.screen.plane.hasGhost ? "Drop kept line" : "Keep this line";
    dress(this.keep, keep, { icon: "keep", label: keep, help: `${keep}, for before and after (K)` });
  }

  /** @param {Reply} reply */
  #showClasses({ classes, points, plane }) {
    const count = 1 + points.label.reduce((most, label) => Math.max(most, label), Math.max(hand.label, 1));
    const offered = classes.slice(0, count).map(({ name, colour, symbol }) => ({ name, colour, symbol }));
    this.classes.hidden = !plane.labelled;
    refill(this.classes, offered, () => {
      const chips = offered.map(({ name, colour, symbol }, label) => {
        const help = `Place points of class ${name}${label < 9 ? ` (${label + 1})` : ""}`;
        const chip = button(`Class ${name}`, () => this.take({ label }), { label: count > 4 ? "" : name, help });
        chip.prepend(symbolIcon(symbol, colour));
        return chip;
      });
      const more = button("New class", () => this.take({ label: count }), { icon: "add", help: "One more class" });
      return count < classes.length ? [...chips, more] : chips;
    });
    offered.forEach((_, label) => (this.classes.children[label].ariaPressed = String(label === hand.label)));
  }
}
