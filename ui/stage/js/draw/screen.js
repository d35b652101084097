// Plane, player and side column together. The live stage and the offline file both show one.

import { el } from "../dom.js";
import { lookOf } from "./look.js";
import { endsOf } from "./motion.js";
import { Plane } from "./plane.js";
import { Player } from "../controls/player.js";
import { linkSymbols } from "./pointing.js";
import { Side } from "./side.js";

export class Screen {
  /** @type {Picture} */
  picture = /** @type {any} */ (undefined);

  /**
   * @param {{ send?: (edit: Edit) => void, needFrames: () => void, openTab: (slug: string) => void }} host
   */
  constructor({ send, needFrames, openTab }) {
    this.plane = new Plane(send);
    this.side = new Side(send, openTab);
    this.player = new Player((frame, moment) => this.#draw(frame, moment), needFrames);
    this.main = el("div", { class: "main" }, this.plane.element, this.plane.legend, this.player.element);
    this.root = el("div", { class: "stage" }, this.main, this.side.element);
    linkSymbols(this.plane, this.side.element);
  }

  /**
   * @param {Picture} picture
   * @param {Edit[]} pending
   */
  show(picture, pending = []) {
    const sameRun = picture.fit === this.picture?.fit;
    if (picture.title !== this.picture?.title) requestAnimationFrame(() => this.side.fitAnew());
    this.picture = picture;
    picture.frames.forEach((frame, index, frames) => {
      frame.plane = frame.plane.map((path, at) => path ?? frames[index - 1].plane[at]);
    });
    const look = lookOf(this.root, picture.dark);
    this.plane.show(picture, picture.panels[picture.tab], pending, look);
    this.side.show(picture, picture.tab, !pending.length, look);
    this.plane.frame = undefined;
    this.player.load(picture, sameRun);
    const steps = picture.frames.at(-1)?.step ?? 0;
    Object.assign(this.root.dataset, { testid: "stage", points: picture.used, outcome: picture.outcome, steps });
  }

  /**
   * @param {Frame | undefined} frame
   * @param {import("./motion.js").Moment} [moment] on the way to that frame
   */
  #draw(frame, moment) {
    this.plane.draw(frame, moment);
    const isAhead = frame ? Boolean(moment) || frame !== this.picture.frames.at(-1) : this.picture.frames.length > 0;
    const card = moment ? endsOf(moment, "card", (each) => each.card)[1] : frame?.card;
    this.side.draw(frame, moment, card, isAhead);
    const { dataset } = this.root;
    const [step, beat] = [String(frame?.step ?? 0), String(moment ? moment.index + 1 : 0)];
    if (dataset.step !== step || dataset.beat !== beat) Object.assign(dataset, { step, beat });
  }

  /** @param {HTMLElement} parent */
  moveTo(parent) {
    this.player.pause();
    parent.append(this.root);
    this.plane.figure.measure();
    // A wider place may have shown points that lie outside this one.
    if (this.picture && !this.plane.zoomedTo) this.plane.zoomTo(null);
  }
}
