// The strip that leads through a lesson: predict, do, explain.

import { button, el, refill } from "../dom.js";
import { hand } from "../input/tools.js";

// It stays through a look at another method, and through a reload.
export const progress = { slug: "", guess: -1, phase: 0, read: "" };
const PHASES = ["Predict", "Do", "Explain"];

export class LessonStrip {
  element = el("section", { class: "lesson", "aria-label": "Lesson", "data-testid": "lesson" });
  #head = el("header");
  #text = el("p", { "aria-live": "polite" });
  #actions = el("div", { class: "actions" });
  /** The buttons outlive a reply, so they must look up the newest lesson. @type {Lesson | null} */
  #lesson = null;

  /**
   * @param {(edit: Edit) => void} send
   * @param {() => void} reveal
   */
  constructor(send, reveal) {
    this.reveal = reveal;
    this.open = (/** @type {string | null} */ slug) => () => send({ type: "lesson", slug });
    this.element.append(this.#head, el("div", { class: "body" }, this.#text, this.#actions));
  }

  /** @param {Lesson | null} lesson */
  show(lesson) {
    this.#lesson = lesson;
    this.element.hidden = !lesson;
    if (progress.slug !== (lesson?.slug ?? "")) {
      Object.assign(progress, { slug: lesson?.slug ?? "", guess: -1, phase: 0, read: "" });
      Object.assign(hand, { tool: "add", label: 0 });
    }
    if (!lesson) return;
    const hadFocus = this.element.contains(document.activeElement);
    const goTo = (/** @type {number} */ phase, guess = progress.guess) => () => {
      Object.assign(progress, { phase, guess });
      if (PHASES[phase] === "Explain") this.reveal();
      this.show(this.#lesson);
    };
    const { phase, guess } = progress;
    refill(this.#head, [lesson.slug, phase], () => this.#heading(lesson, goTo));
    const judged = guess < 0 ? "" : guess === lesson.answer ? "You predicted right. " : "Not as you predicted. ";
    // An explanation that is being read stays, even if the learner goes on to a run that it does not fit.
    progress.read = PHASES[phase] === "Explain" ? (lesson.explanation ?? progress.read) : "";
    const text = [lesson.predict, lesson.task, judged + (progress.read || lesson.reminder)][phase];
    refill(this.#text, text, () => [text]);
    const changed = refill(this.#actions, [lesson.slug, phase], () => {
      if (phase === 0) return lesson.choices.map((choice, index) => button(choice, goTo(1, index), { kind: "offer" }));
      if (phase === 1) return [button("Done: explain it", goTo(2), { kind: "offer" })];
      return [button(lesson.next ? "Continue" : "Finish", this.open(lesson.next), { kind: "offer" })];
    });
    if (changed && hadFocus) this.#actions.querySelector("button")?.focus();
  }

  /**
   * @param {Lesson} lesson
   * @param {(phase: number) => () => void} goTo
   */
  #heading({ heading, previous, next }, goTo) {
    const phases = PHASES.map((name, phase) =>
      Object.assign(button(name, goTo(phase)), { ariaPressed: String(phase === progress.phase) }),
    );
    return [
      el("h2", {}, heading),
      el("div", { class: "tabs" }, ...phases),
      Object.assign(button("Previous lesson", this.open(previous), { icon: "previous" }), { disabled: !previous }),
      Object.assign(button("Next lesson", this.open(next), { icon: "next" }), { disabled: !next }),
      button("Leave the lesson", this.open(null), { icon: "close", help: "Leave, and get your own points back" }),
    ];
  }
}
