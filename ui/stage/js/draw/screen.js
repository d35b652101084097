// Plane, player and side column together. The live stage and the offline file both show one.

import { el } from "../dom.js";
import { lookOf } from "./look.js";
import { Plane } from "./plane.js";
import { Player } from "../controls/player.js";
import { Side } from "./side.js";

export class Screen {
  /** @type {Picture} */
  picture = /** @type {any} */ (undefined);
  /** @type {Frame | undefined} */
  #frame;

  /**
   * @param {{ send?: (edit: Edit) => void, needFrames: () => void, openTab: (slug: string) => void }} host
   */
  constructor({ send, needFrames, openTab }) {
    this.plane = new Plane(send);
    this.side = new Side(send, openTab);
    this.player = new Player((frame, before, share) => this.#draw(frame, before, share), needFrames);
    this.main = el("div", { class: "main" }, this.plane.element, this.plane.legend, this.player.element);
    this.root = el("div", { class: "stage" }, this.main, this.side.element);
  }

  /**
   * @param {Picture} picture
   * @param {Edit[]} pending
   */
  show(picture, pending = []) {
    const sameRun = picture.fit === this.picture?.fit;
    if (picture.title !== this.picture?.title) requestAnimationFrame(() => this.side.fitAnew());
    this.picture = picture;
    const look = lookOf(this.root, picture.dark);
    this.plane.show(picture, picture.panels[picture.tab], pending, look);
    this.side.show(picture, picture.tab, !pending.length, look);
    this.#frame = this.plane.frame = undefined;
    this.player.load(picture, sameRun);
    const steps = picture.frames.at(-1)?.step ?? 0;
    Object.assign(this.root.dataset, { testid: "stage", points: picture.used, outcome: picture.outcome, steps });
  }

  /**
   * @param {Frame | undefined} frame
   * @param {Frame} [before]
   * @param {number} [share]
   */
  #draw(frame, before, share) {
    this.plane.draw(frame, before, share);
    if (frame && frame === this.#frame) return;
    this.#frame = frame;
    this.side.draw(frame, this.plane.look);
    this.side.verdict.classList.toggle("ahead", Boolean(frame) && frame !== this.picture.frames.at(-1));
    this.root.dataset.step = String(frame?.step ?? 0);
  }

  /** @param {HTMLElement} parent */
  moveTo(parent) {
    this.player.pause();
    parent.append(this.root);
    this.plane.figure.measure();
  }
}
