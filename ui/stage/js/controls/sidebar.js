// The sidebar's content: data, method and sharing. Python says which controls there are.

import { button, el, refill } from "../dom.js";
import { fieldFor } from "./fields.js";

export class Sidebar {
  #source = el("div");
  #caption = el("p", { class: "caption" });
  #data = el("div", { class: "fields" });
  #method = el("div", { class: "fields method" });
  #folded = el("div", { class: "fields" });
  /** @type {Map<string, import("./fields.js").Field>} */
  #fields = new Map();

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const { share } = stage;
    this.type = button("Type the points", () => stage.table.openDialog());
    this.draw = button("New sample", () => stage.send({ type: "sample" }), { help: "Draw again with the next seed" });
    const own = button("Your own data", () => stage.openOwnData(), { help: "Open a table or a scene file" });
    const ways = [
      button("Copy link", () => share.copyLink(), { help: "A link to these points and options, at this step" }),
      button("Save", () => share.saveFile("scene"), { help: "The scene as a file. Open it again as your own data" }),
      button("Export", () => share.openMenu(), { help: "Pictures, animations, tables, code" }),
    ];
    this.element = el(
      "div",
      { class: "controls sidebar" },
      this.#source,
      this.#caption,
      this.#data,
      el("div", { class: "row" }, this.type, this.draw, own),
      this.#method,
      el(
        "div",
        {},
        el("details", {}, el("summary", {}, "More settings"), this.#folded),
        el("details", {}, el("summary", {}, "Share"), el("div", { class: "row" }, ...ways)),
      ),
    );
  }

  /**
   * @param {Reply} reply
   * @param {boolean} answered whether the server has seen every edit. Till then the controls are ahead of it.
   */
  show({ sidebar: { source, caption, data, method, canDraw }, points }, answered) {
    const inSight = (/** @type {Control} */ { folded }) => !folded;
    const before = this.#fields;
    this.#fields = new Map();
    /** @type {[HTMLElement, Control[]][]} */
    const groups = [
      [this.#source, [source]],
      [this.#data, data.filter(inSight)],
      [this.#method, method.filter(inSight)],
      [this.#folded, [...data, ...method].filter(({ folded }) => folded)],
    ];
    for (const [group, controls] of groups) {
      const wanted = controls.map((control) => this.#field(control, before, answered).element);
      // A control that stays is not moved, since it may be under the pointer.
      for (const child of [...group.children]) if (!wanted.some((element) => element === child)) child.remove();
      wanted.forEach((field, at) => group.children[at] === field || group.insertBefore(field, group.children[at]));
    }
    refill(this.#caption, caption, () => [caption]);
    this.type.toggleAttribute("hidden", points.x.length > 0);
    this.draw.toggleAttribute("hidden", !canDraw);
  }

  /**
   * @param {Control} control
   * @param {Map<string, import("./fields.js").Field>} before
   * @param {boolean} answered
   */
  #field(control, before, answered) {
    const { key, label, help, kind, choices, range } = control;
    const name = JSON.stringify([key, label, help, kind, choices, range]);
    const send = (/** @type {unknown} */ value, /** @type {number | undefined} */ gesture) =>
      this.stage.send({ type: "control", key, value, gesture });
    const field = before.get(name) ?? fieldFor(control, send);
    if (answered || !before.has(name)) field.show(control);
    this.#fields.set(name, field);
    return field;
  }
}
