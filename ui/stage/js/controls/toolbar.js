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
  #wantsAll = false;
  #wasEmpty = false;

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const send = (/** @type {string} */ type) => () => stage.send({ type });
    const { root } = stage.screen;
    /** @type {(name: string, act: () => void, icon: import("../dom.js").Icon, help: string) => HTMLElement} */
    const folded = (name, act, icon, help) => button(name, act, { icon, help, kind: "folded" });
    const showQr = () => stage.share.showQr();
    this.tools = TOOLS.map(([tool, name, help]) =>
      button(name, () => this.take({ tool }), { icon: tool, label: name, help }),
    );
    this.undo = button("Undo", send("undo"), { icon: "undo", help: "Undo (Ctrl+Z)" });
    this.redo = button("Redo", send("redo"), { icon: "redo", help: "Redo (Ctrl+Shift+Z)" });
    const clear = button("Clear", send("clear"), { icon: "clear", help: "Clear: start on an empty plane" });
    const keep = "Keep this line";
    const forKeeping = { icon: /** @type {const} */ ("keep"), label: keep, help: `${keep}, for before and after (K)` };
    this.keep = button(keep, () => stage.keepLine(), { ...forKeeping, kind: "folded" });
    const drop = "Drop kept line";
    this.drop = button(drop, () => stage.dropLine(), { icon: "drop", help: `${drop}: the last one (Shift+K)` });
    this.hide = button("", () => stage.toggleHidden());
    this.present = button("", () => present(!isPresenting()), { kind: "labelled" });
    this.more = button("", () => this.#toggleMore(), { kind: "more" });
    this.element = el(
      "div",
      { class: "toolbar" },
      this.classes,
      el("div", { class: "plain" }, this.undo, this.redo, clear, this.more),
      el("div", { class: "group tools folded", role: "group", "aria-label": "Tool" }, ...this.tools),
      this.title,
      el(
        "div",
        { class: "plain extra" },
        this.drop,
        this.keep,
        this.hide,
        folded("The mathematics, enlarged", () => stage.enlarger.toggle("mathematics"), "read", "The mathematics (W)"),
        button("Dials", toggleDials, { icon: "dials", label: "Dials", help: "Data and method (D)", kind: "on-stage" }),
        button("QR code", showQr, { icon: "qr", help: "QR code for the room (Q)", kind: "on-stage" }),
        folded("Keys", () => showKeys(root, stage.shortcuts), "keys", "List the keys (?)"),
        this.present,
      ),
    );
  }

  #toggleMore() {
    this.#wantsAll = !this.#wantsAll;
    // A tool that is out of sight could not be put down.
    this.take(this.#wantsAll ? {} : { tool: "add" });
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
    const isEmpty = !reply.points.x.length;
    // On an empty plane there is nothing to move or erase, and the start page has no other tool.
    const isUseless = isEmpty && !this.#wasEmpty && hand.tool !== "brush";
    if (isUseless || screen.root.classList.contains("compact")) hand.tool = "add";
    this.#wasEmpty = isEmpty;
    this.#wantsAll ||= hand.tool !== "add";
    this.#showFolding(Boolean(reply.lesson) || isPresenting());
    this.#showClasses(reply);
    refill(this.title, reply.title, () => [reply.title]);
    TOOLS.forEach(([tool], index) => (this.tools[index].ariaPressed = String(tool === hand.tool)));
    if (screen.root.dataset.tool !== hand.tool) screen.root.dataset.tool = hand.tool;
    this.showHistory();
    this.keep.toggleAttribute("hidden", !reply.plane.labelled);
    this.drop.toggleAttribute("hidden", !reply.keptCount);
    const hide = reply.hidden ? "Reveal" : "Hide";
    dress(this.hide, `${hide} the result`, { icon: "hide", label: hide, help: `${hide} the result (H)` });
    this.hide.classList.toggle("calling", reply.hidden);
    this.hide.classList.toggle("folded", !reply.hidden);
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

  /** A lesson names its tools, and a lecturer needs them at hand. @param {boolean} needsAll */
  #showFolding(needsAll) {
    const name = this.#wantsAll ? "Fewer tools" : "More tools";
    const help = this.#wantsAll ? name : "Brush, Move, Erase, Keep this line, Hide and the keys";
    this.stage.screen.root.classList.toggle("all-tools", needsAll || this.#wantsAll);
    dress(this.more, name, { icon: "more", label: this.#wantsAll ? "" : name, help });
    this.more.toggleAttribute("hidden", needsAll);
    if (this.more.ariaExpanded !== String(this.#wantsAll)) this.more.ariaExpanded = String(this.#wantsAll);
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
