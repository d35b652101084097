// Why something was refused. It floats over the page until the scene changes or it is closed.

import { button, el } from "../dom.js";

export class Notice {
  #text = el("p", { role: "alert" });
  element = el(
    "div",
    { class: "controls notice", "data-testid": "notice", hidden: "" },
    this.#text,
    button("Close the notice", () => (this.element.hidden = true), { icon: "close" }),
  );
  #shown = "";

  /**
   * @param {string} [text]
   * @param {string} [revision]
   */
  show(text = "", revision = "") {
    if (this.#shown === text + (text && revision)) return;
    this.#shown = text + (text && revision);
    this.element.hidden = !text;
    this.#text.textContent = text;
  }
}
