// Plays frames. It asks for them once if only the final one is here, and then needs no server.

import { button, dress, el, prefersStillness } from "../dom.js";
import { Motion } from "../draw/motion.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
// Quicker than this, beats would be a flicker.
const QUICKEST_STAGED = 0.35;

/**
 * How Play reaches a frame, and how long it rests there. The first steps and the last are slow enough to
 * follow, and a long run picks up pace between them.
 * @param {Frame[]} frames
 * @param {number} index
 */
export function played(frames, index) {
  const pace = index === frames.length - 1 ? 1 : Math.max(0.2, 0.85 ** Math.max(0, index - 3));
  const motion = index ? new Motion(frames[index - 1], frames[index], pace >= QUICKEST_STAGED, pace) : undefined;
  return { motion, restMs: (index ? 400 : 800) * pace };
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
  /** Where the run was when it was hidden, until it is shown there again. @type {number | undefined} */
  #hiddenAt;

  /**
   * @param {(frame: Frame | undefined, moment?: import("../draw/motion.js").Moment) => void} show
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
      { class: "player untouched", "aria-label": "Steps" },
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
    if (this.complete) return this.frames[this.index];
    return this.#hiddenAt === undefined ? this.frames[0] : undefined;
  }

  /**
   * @param {Picture} picture
   * @param {boolean} sameRun
   */
  load({ frames, frameCount, step, hidden }, sameRun) {
    if (!sameRun) this.#hiddenAt = undefined;
    else if (hidden && this.index < this.count - 1) this.#hiddenAt = this.index;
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
    if (this.#hiddenAt !== undefined && !hidden && this.complete) {
      [this.index, this.fresh, this.#hiddenAt] = [this.#hiddenAt, false, undefined];
    }
    this.show(this.frame);
    this.#showControls();
    if (this.complete) for (const act of this.#waiting.splice(0)) act();
    else if (this.#waiting.length || this.#hiddenAt !== undefined) this.needFrames();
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
      const index = Math.min(Math.max(target(), 0), this.count - 1);
      const [before, frame] = [this.frames[this.index], this.frames[index]];
      this.#moveTo(index, gliding && frame !== before ? new Motion(before, frame, index > this.index) : undefined);
    });
  }

  toggle() {
    if (this.playing) return this.pause();
    this.playing = this.count > 1;
    this.#showControls();
    this.whenComplete(() => {
      this.playing = this.count > 1;
      this.#play((this.index + 1) % this.count);
    });
  }

  pause() {
    this.#waiting = [];
    if (!this.playing && !this.#request) return;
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
    [this.playing, this.#request] = [false, 0];
  }

  /** @param {number} index */
  #play(index) {
    const { motion, restMs } = played(this.frames, index);
    this.#moveTo(index, motion, restMs);
  }

  /**
   * @param {number} index
   * @param {Motion | undefined} motion
   * @param {number} restMs before Play goes on
   */
  #moveTo(index, motion, restMs = 0) {
    cancelAnimationFrame(this.#request);
    [this.index, this.fresh] = [index, false];
    this.#showControls();
    const shown = prefersStillness() ? undefined : motion;
    let [elapsed, then, moment] = [0, performance.now(), shown?.at(0)];
    this.show(this.frame, moment);
    const tick = () => {
      const now = performance.now();
      [elapsed, then] = [elapsed + (now - then) * Number(this.speed.value), now];
      if (moment) this.show(this.frame, (moment = shown?.at(elapsed)));
      const goesOn = this.playing && index < this.count - 1;
      if (goesOn && elapsed >= (motion?.ms ?? 0) + restMs) this.#play(index + 1);
      else if (moment || goesOn) this.#request = requestAnimationFrame(tick);
      else {
        this.#halt();
        this.#showControls();
      }
    };
    this.#request = requestAnimationFrame(tick);
  }

  #showControls() {
    const name = this.playing ? "Pause" : "Play";
    dress(this.toggler, name, { icon: this.playing ? "pause" : "play", label: name, help: `${name} (Space)` });
    // The speed is offered once there has been something to speed up.
    if (this.playing || !this.fresh) this.element.classList.remove("untouched");
    this.element.disabled = this.count < 2;
    this.scrubber.max = String(Math.max(this.count - 1, 1));
    this.scrubber.value = String(this.index);
    this.scrubber.ariaValueText = this.counter.textContent = this.frame?.name ?? "";
    // As wide as the longest name, so that the scrubber holds still.
    this.counter.style.minWidth = `${0.92 * (this.frames.at(-1)?.name.length ?? 0)}ch`;
  }
}
