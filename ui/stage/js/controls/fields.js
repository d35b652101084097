// An option as a control. The scene holds the value, and the control only shows and changes it.

import { button, el } from "../dom.js";
import { newGesture, whileHeld } from "../input/drag.js";

/** @typedef {(value: unknown, gesture?: number) => void} Change */
/** @typedef {{ element: HTMLElement, show: (control: Control) => void }} Field */

let fields = 0;

/**
 * @param {Control} control
 * @param {Change} change
 * @returns {Field}
 */
export function fieldFor(control, change) {
  const id = `field-${++fields}`;
  const { input, beside = "", show } = KINDS[control.kind](control, change);
  input.id = id;
  input.setAttribute("aria-labelledby", `${id}-label`);
  input.setAttribute("aria-describedby", `${id}-help`);
  const head = [
    el("label", { id: `${id}-label`, for: id }, control.label),
    el("span", { class: "help", tabindex: "0", role: "img", "aria-label": "Help", "aria-describedby": `${id}-help` }),
    el("span", { class: "tip", id: `${id}-help`, role: "tooltip" }, control.help),
  ];
  const parts =
    control.kind === "switch"
      ? [el("div", { class: "head" }, input, ...head)]
      : [el("div", { class: "head" }, ...head, beside), input];
  return { element: el("div", { class: `field ${control.kind}` }, ...parts), show };
}

/** @typedef {(control: Control, change: Change) =>
 *   { input: HTMLElement, beside?: HTMLElement, show: Field["show"] }} Kind */

/** @type {Kind} */
function dial({ range }, change) {
  const input = el("input", { type: "range", role: "slider" });
  const beside = el("span", { class: "value", "aria-hidden": "true" });
  /** @type {number[] | undefined} */
  let stops;
  let [gesture, isHeld] = [0, false];
  const read = () => {
    const [low, high, at] = [input.min, input.max, input.value].map(Number);
    input.style.setProperty("--share", `${(100 * (at - low)) / (high - low)}%`);
    return stops ? stops[at] : at;
  };
  const write = (/** @type {number} */ value) => {
    const text = value.toLocaleString("en", { maximumSignificantDigits: stops ? 6 : 4 }).replace("-", "−");
    if (beside.textContent !== text) input.ariaValueText = beside.textContent = text;
  };
  input.onpointerdown = (down) => {
    [gesture, isHeld] = [newGesture(), true];
    whileHeld(down, () => (isHeld = false));
  };
  // A key that is held down is one gesture, like a drag.
  input.onkeydown = ({ repeat }) => void (repeat || (gesture = newGesture()));
  input.oninput = () => {
    write(read());
    change(read(), gesture || undefined);
  };
  /** @param {Control} control */
  const show = (control) => {
    if (isHeld) return;
    stops = control.stops;
    const [min, max, step] = range ?? [0, (stops?.length ?? 1) - 1, 1];
    Object.assign(input, { min, max, step, value: stops ? stops.indexOf(control.value) : control.value });
    read();
    write(control.value);
  };
  return { input, beside, show };
}

/** @type {Kind} */
function toggle(_, change) {
  const input = el("input", { type: "checkbox", role: "switch" });
  input.onchange = () => change(input.checked);
  return { input, show: ({ value }) => (input.checked = value) };
}

/** @type {Kind} */
function choice({ choices = [] }, change) {
  const input = el("select", {}, ...choices.map(([slug, name]) => new Option(name, slug)));
  input.onchange = () => change(input.value);
  return { input, show: ({ value }) => input.value === value || (input.value = value) };
}

/** @type {Kind} */
function several({ choices = [] }, change) {
  const chips = choices.map(([, name], index) =>
    button(name, () => {
      chips[index].ariaPressed = String(chips[index].ariaPressed !== "true");
      input.classList.add("open");
      change(choices.filter((_, at) => chips[at].ariaPressed === "true").map(([slug]) => slug));
    }),
  );
  /** @param {Control} control */
  const show = ({ value }) => choices.forEach(([slug], at) => (chips[at].ariaPressed = String(value.includes(slug))));
  const more = button("More to choose from", () => input.classList.add("open"), { label: "More…", kind: "more" });
  const input = el("div", { role: "group" }, ...chips, more);
  return { input, show };
}

/** @type {Kind} */
function text({ example }, change) {
  const input = el("input", { type: "text", autocomplete: "off", placeholder: example ? `such as ${example}` : "" });
  let shown = "";
  input.onchange = () => change(input.value);
  /** What is being typed stays, and so does a refused value while it can be mended. @param {Control} control */
  const show = ({ value }) => {
    if (value !== shown || document.activeElement !== input) input.value = shown = value;
  };
  return { input, show };
}

const KINDS = { dial, switch: toggle, choice, several, text };
