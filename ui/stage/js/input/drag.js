// Tells a click from a drag, for mouse, touch and pen alike.

/** @typedef {(event: PointerEvent) => void} Mover */
/** @typedef {{ slack?: number, move?: Mover, click?: () => void, end?: () => void }} Follower */

let gestures = Date.now();
let active = 0;

/** A number that ties together the edits of one drag, so that one undo takes them all back. */
export const newGesture = () => ++gestures;
export const isDragging = () => active > 0;

/**
 * Follows one pointer from `down` until it lifts. It is a drag once it has gone further than `slack`.
 * @param {HTMLElement} element
 * @param {PointerEvent} down
 * @param {Follower} follower
 */
export function follow(element, down, { slack = 4, move, click, end }) {
  let moved = false;
  element.setPointerCapture(down.pointerId);
  /** @param {PointerEvent} event */
  const onMove = (event) => {
    moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= slack;
    if (moved) move?.(event);
  };
  /** @param {PointerEvent} event */
  const onLift = (event) => {
    if (!moved && event.type === "pointerup") click?.();
    end?.();
  };
  whileHeld(down, onLift, onMove);
}

/**
 * Counts as a drag until the pointer lifts.
 * @param {PointerEvent} down
 * @param {Mover} lift
 * @param {Mover} [move]
 */
export function whileHeld(down, lift, move) {
  const listening = new AbortController();
  active++;
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerId !== down.pointerId) return;
    if (event.type === "pointermove") return move?.(event);
    listening.abort();
    active--;
    lift(event);
  };
  // On the document, so that the drag also ends if the element is removed under the pointer.
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    document.addEventListener(type, onPointer, { signal: listening.signal });
  }
}

/** How far an arrow key moves something, in pixels. @param {KeyboardEvent} event @returns {Spot | undefined} */
export function nudgeOf({ key, shiftKey }) {
  const reach = shiftKey ? 2 : 12;
  /** @type {Record<string, Spot>} */
  const nudges = { ArrowLeft: [-reach, 0], ArrowRight: [reach, 0], ArrowUp: [0, -reach], ArrowDown: [0, reach] };
  return nudges[key];
}
