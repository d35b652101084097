// The ways to take a scene away: its link, its file, and the menu of exports.

import { button, el } from "../dom.js";
import { Files } from "../export/files.js";
import { savePicture } from "../export/picture.js";
import { saveVideo } from "../export/video.js";
import { linkTo } from "../host/address.js";
import { copyLink, offerSceneFile, openDialog, showQr } from "./dialogs.js";

export class Share {
  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.screen = stage.screen;
    this.files = new Files(stage.screen.root, (edit) => stage.request(edit));
  }

  get #name() {
    return `separatrix-${this.stage.reply.page}`;
  }

  openMenu() {
    const { hidden, frameCount, progress } = this.stage.reply;
    /** @type {(name: string, act: () => void, steps?: number) => HTMLButtonElement} */
    const item = (name, act, steps = 0) => Object.assign(button(name, act), { disabled: frameCount < steps });
    const file = (/** @type {string} */ kind) => () => this.saveFile(kind);
    const picture = (/** @type {"png" | "svg"} */ format) => () =>
      this.stage.whenAnswered(() => savePicture(this.screen.plane, format, this.#name));
    const about = hidden
      ? "The result is hidden, so the files leave it out."
      : !frameCount
        ? "There is no result yet, so the files hold the points."
        : progress === null
          ? "Each file holds the scene as it is now."
          : "Animations and tables wait for the work to finish.";
    const grid = el(
      "div",
      { class: "controls exports" },
      item("PNG", picture("png")),
      item("SVG", picture("svg")),
      el("p", { class: "caption" }, "The plane as it is now, for a slide or a paper."),
      item("Web page", file("animation"), 1),
      item("Video", () => this.#saveVideo(), 2),
      el("p", { class: "caption" }, "The animation: one file that plays offline, or a film for slides."),
      item("Points", file("points")),
      item("Steps", file("steps"), 1),
      el("p", { class: "caption" }, "CSV tables: each point at this step, and each step's numbers."),
      item("Python script", file("script")),
      item("QR code", () => this.showQr()),
      el("p", { class: "caption" }, "Code to run in Separatrix's folder, and the link for a room to scan."),
    );
    openDialog(this.screen.root, "Export", grid, el("p", { class: "caption" }, about));
  }

  /** @param {string} kind */
  saveFile(kind) {
    this.stage.whenAnswered(() => this.files.fetch(kind, this.stage.step));
  }

  copyLink() {
    this.#withLink((url) => copyLink(this.screen.root, url));
  }

  showQr() {
    const { stage } = this;
    this.#withLink((url) => {
      const image = showQr(this.screen.root);
      stage.request({ type: "qr", url });
      stage.whenAnswered(() => (image.src = stage.reply.qr ?? ""));
    });
  }

  /** @param {(url: string) => unknown} act */
  #withLink(act) {
    this.stage.whenAnswered(() => {
      const url = linkTo(this.stage.reply, this.stage.step);
      if (url) act(url);
      else offerSceneFile(this.screen.root, () => this.saveFile("scene"));
    });
  }

  #saveVideo() {
    const { player } = this.screen;
    player.pause();
    this.stage.whenAnswered(() => player.whenComplete(() => saveVideo(this.screen, this.#name)));
  }
}
