// Plays frames. It asks for them once if only the final one is here, and then needs no server.

import { button, dress, el, prefersStillness } from "../dom.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const GLIDE_MS = 380;

/** The first steps are slow enough to follow, and a long run then picks up pace. @param {number} index */
export const stepMs = (index) => Math.max(160, 1000 * 0.93 ** Math.max(0, index - 6));

/** How far a step's motion has got. @param {number} elapsed @param {number} duration */
export function glide(elapsed, duration) {
  const time = Math.min(1, Math.max(0, elapsed / duration));
  return time * time * (3 - 2 * time);
}

export class Player {
  /** @type {Frame[]} */
  frames = [];
  count = 0;
  index = 0;
  playing = false;
  /** True until the user moves away from the result that a run opens on. */
  fresh = true;
  /** What was asked for before the frames arrived. @type {(() => void)[]} */
  #waiting = [];
  #request = 0;

  /**
   * @param {(frame: Frame | undefined, before?: Frame, share?: number) => void} show
   * @param {() => void} needFrames
   */
  constructor(show, needFrames) {
    this.show = show;
    this.needFrames = needFrames;
    this.toggler = button("Play", () => this.toggle(), { kind: "play" });
    this.scrubber = el("input", { type: "range", min: "0", "aria-label": "Step", title: "Drag through the steps" });
    this.scrubber.oninput = () => {
      const index = this.scrubber.valueAsNumber;
      this.go(() => index, false);
    };
    this.scrubber.onpointerup = () => this.scrubber.blur();
    this.counter = el("span", { class: "counter" });
    const choices = SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), speed === 1, speed === 1));
    this.speed = el("select", { "aria-label": "Speed", title: "Speed" }, ...choices);
    this.element = el(
      "fieldset",
      { class: "player", "aria-label": "Steps" },
      button("First step", () => this.first(), { icon: "first", help: "First step (Home)" }),
      button("Previous step", () => this.step(-1), { icon: "previous", help: "Previous step (←)" }),
      this.toggler,
      button("Next step", () => this.step(1), { icon: "next", help: "Next step (→)" }),
      button("Last step", () => this.last(), { icon: "last", help: "Last step (End)" }),
      this.scrubber,
      this.counter,
      this.speed,
    );
  }

  get complete() {
    return this.frames.length === this.count;
  }

  get isWaiting() {
    return this.#waiting.length > 0;
  }

  /** @returns {Frame | undefined} */
  get frame() {
    return this.frames[this.complete ? this.index : 0];
  }

  /**
   * @param {Picture} picture
   * @param {boolean} sameRun
   */
  load({ frames, frameCount, step }, sameRun) {
    // A link's step can be shown only once its frames are here, which may be after the result.
    const owesStep = !this.complete && typeof step === "number";
    const keepsPlace = sameRun && !owesStep && frameCount === this.count && frames.length === frameCount;
    [this.frames, this.count] = [frames, frameCount];
    if (!keepsPlace) {
      this.#halt();
      this.fresh = true;
      const asked = this.complete && typeof step === "number" ? frames.findIndex((frame) => frame.step >= step) : -1;
      this.index = asked < 0 ? Math.max(frameCount - 1, 0) : asked;
    }
    this.show(this.frame);
    this.#showControls();
    if (this.complete) for (const act of this.#waiting.splice(0)) act();
    else if (this.#waiting.length) this.needFrames();
  }

  first() {
    this.go(() => 0, false);
  }

  last() {
    this.go(() => this.count - 1, false);
  }

  /** @param {number} by */
  step(by) {
    this.go(() => this.index + by, true);
  }

  /**
   * @param {() => number} target
   * @param {boolean} gliding
   */
  go(target, gliding) {
    this.whenComplete(() => {
      this.#halt();
      this.#moveTo(Math.min(Math.max(target(), 0), this.count - 1), gliding ? GLIDE_MS : 0);
    });
  }

  toggle() {
    if (this.playing) return this.pause();
    this.playing = this.count > 1;
    this.#showControls();
    this.whenComplete(() => {
      this.playing = this.count > 1;
      if (this.index === this.count - 1) this.#moveTo(0, 0);
      else this.#moveTo(this.index + 1, GLIDE_MS);
    });
  }

  pause() {
    this.#waiting = [];
    if (!this.playing) return;
    this.#halt();
    this.show(this.frame);
    this.#showControls();
  }

  /** @param {() => void} act */
  whenComplete(act) {
    if (!this.count) return;
    if (this.complete) return act();
    this.#waiting.push(act);
    this.needFrames();
  }

  #halt() {
    cancelAnimationFrame(this.#request);
    this.playing = false;
  }

  /**
   * @param {number} index
   * @param {number} glideMs
   */
  #moveTo(index, glideMs) {
    cancelAnimationFrame(this.#request);
    const before = index === this.index || !glideMs || prefersStillness() ? undefined : this.frame;
    const began = performance.now();
    [this.index, this.fresh] = [index, false];
    this.#showControls();
    let share = before ? 0 : 1;
    this.show(this.frame, before, share);
    const tick = () => {
      const [elapsed, speed] = [performance.now() - began, Number(this.speed.value)];
      if (share < 1) this.show(this.frame, before, (share = glide(elapsed * (this.playing ? speed : 1), glideMs)));
      if (this.playing && index < this.count - 1 && elapsed * speed >= stepMs(index)) {
        this.#moveTo(index + 1, 0.6 * stepMs(index + 1));
      } else if (share < 1 || (this.playing && index < this.count - 1)) {
        this.#request = requestAnimationFrame(tick);
      } else {
        this.playing = false;
        this.#showControls();
      }
    };
    this.#request = requestAnimationFrame(tick);
  }

  #showControls() {
    const name = this.playing ? "Pause" : "Play";
    dress(this.toggler, name, { icon: this.playing ? "pause" : "play", label: name, help: `${name} (Space)` });
    this.element.disabled = this.count < 2;
    this.scrubber.max = String(Math.max(this.count - 1, 1));
    this.scrubber.value = String(this.index);
    this.scrubber.ariaValueText = this.counter.textContent = this.frame?.name ?? "";
    // As wide as the longest name, so that the scrubber holds still.
    this.counter.style.minWidth = `${0.92 * (this.frames.at(-1)?.name.length ?? 0)}ch`;
  }
}
