// Fetches the files that Python writes, one piece at a time, so that a big one can show progress and be stopped.

import { openDialog } from "../controls/dialogs.js";
import { el } from "../dom.js";
import { newGesture } from "../input/drag.js";
import { save } from "./picture.js";

const PROGRESS_AFTER_MS = 400;

export class Files {
  /** The first is under way. @type {{ kind: string, step: number | null }[]} */
  #wanted = [];
  #ticket = 0;
  /** @type {string[]} */
  #pieces = [];
  #timer = 0;
  #bar = el("progress", { "aria-label": "Progress of the file" });
  /** @type {HTMLDialogElement | undefined} */
  #dialog;

  /**
   * @param {HTMLElement} root
   * @param {(edit: Edit) => void} request
   */
  constructor(root, request) {
    this.root = root;
    this.request = request;
  }

  /**
   * @param {string} kind
   * @param {number | undefined} step
   */
  fetch(kind, step) {
    if (this.#wanted.push({ kind, step: step ?? null }) === 1) this.#begin();
  }

  /**
   * @param {Reply} reply
   * @param {boolean} answered whether the server has seen every request
   */
  hear({ file, notice }, answered) {
    if (!this.#wanted.length) return;
    if (file?.ticket !== this.#ticket) {
      // It was refused, or else the server has restarted.
      if (answered) notice ? this.#end() : this.#begin();
    } else if (file.index === this.#pieces.length) {
      this.#pieces.push(file.text);
      this.#bar.value = file.share;
      if (file.share < 1) return this.request({ type: "more" });
      save(new Blob(this.#pieces, { type: file.mime }), file.name);
      this.#end();
      if (file.warning) openDialog(this.root, "A very big file", el("p", {}, file.warning));
    }
  }

  #begin() {
    [this.#ticket, this.#pieces] = [newGesture(), []];
    this.#bar.removeAttribute("value");
    this.request({ type: "export", ticket: this.#ticket, ...this.#wanted[0] });
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#showProgress(), PROGRESS_AFTER_MS);
  }

  #showProgress() {
    if (this.#dialog) return;
    const dialog = openDialog(this.root, "Writing the file", this.#bar, el("p", {}, "Close this to cancel."));
    dialog.addEventListener("close", () => this.#dialog === dialog && this.#end());
    this.#dialog = dialog;
  }

  #end() {
    clearTimeout(this.#timer);
    this.#dialog?.close();
    [this.#dialog, this.#pieces] = [undefined, []];
    this.#wanted.shift();
    if (this.#wanted.length) this.#begin();
    else this.request({ type: "export", kind: null });
  }
}
