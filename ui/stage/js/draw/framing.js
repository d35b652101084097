// Which part of the plane to show when the sample changes.

// Axes that are at most this much too long for a new sample can stay.
const ROOMIEST = 1.4;

/**
 * The box for another sample. It moves as little as it can, so that two samples can be compared.
 * @param {Box} box
 * @param {Picture} picture
 * @param {boolean} isDialHeld then it only grows, and with room to spare, so that the axes seldom move
 * @returns {Box}
 */
export function steadied(box, { points, plane: { home } }, isDialHeld) {
  const grown = [points.x, points.y ?? []].flatMap((values, axis) => {
    const [low, high] = [2 * axis, 2 * axis + 1];
    const room = (box[high] - box[low]) / 100;
    const spare = isDialHeld ? (home[high] - home[low]) / 10 : 0;
    return [
      values.some((value) => value < box[low] + room) ? Math.min(box[low], home[low] - spare) : box[low],
      values.some((value) => value > box[high] - room) ? Math.max(box[high], home[high] + spare) : box[high],
    ];
  });
  const snug = (/** @type {number} */ low) => grown[low + 1] - grown[low] <= ROOMIEST * (home[low + 1] - home[low]);
  return isDialHeld || (points.y ? [0, 2] : [0]).every(snug) ? /** @type {Box} */ (grown) : home;
}

/**
 * @param {Box} box
 * @param {Picture} picture
 */
export function holdsAny([left, right, bottom, top], { points: { x, y } }) {
  return x.some((across, row) => left < across && across < right && (!y || (bottom < y[row] && y[row] < top)));
}
