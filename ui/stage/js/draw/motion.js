// The way from one frame to the next, beat by beat. Only shapes move: no number is ever in between.

/**
 * `share` is how far the beat at `index` has got.
 * @typedef {{ before: Frame, frame: Frame, beats: Beat[], index: number, share: number }} Moment
 */

/** @type {Beat} */
const GLIDE = { caption: "", arrive: [], via: {}, start: {}, marks: null, front: "", faint: false, seconds: 0.5 };
// The rest of a beat holds still, so that the eye can catch up.
const MOVING_SHARE = 0.75;
const FAINT = 0.28;

export class Motion {
  /**
   * @param {Frame} before
   * @param {Frame} frame
   * @param {boolean} staged whether to play the frame's beats, or to move everything at once
   * @param {number} pace 1 takes the time that the beats ask for, and 0.5 half of it
   */
  constructor(before, frame, staged, pace = 1) {
    this.ends = { before, frame };
    this.beats = staged && frame.beats?.length ? frame.beats.map((beat) => ({ ...GLIDE, ...beat })) : [GLIDE];
    this.durations = this.beats.map(({ seconds }) => 1000 * seconds * pace);
    this.ms = this.durations.reduce((sum, duration) => sum + duration);
  }

  /** Nothing, once it is over. @param {number} elapsed @returns {Moment | undefined} */
  at(elapsed) {
    for (const [index, duration] of this.durations.entries()) {
      const time = Math.min(1, elapsed / (MOVING_SHARE * duration));
      if (elapsed < duration) return { ...this.ends, beats: this.beats, index, share: time * time * (3 - 2 * time) };
      elapsed -= duration;
    }
  }
}

/**
 * What a part is when the moment's beat begins, and when it ends.
 * @template State
 * @param {Moment} moment
 * @param {string} part
 * @param {(frame: Frame) => State} atRest
 * @param {(beat: Beat) => State | null | undefined} [onTheWay]
 * @returns {[State, State]}
 */
export function endsOf({ before, frame, beats, index }, part, atRest, onTheWay) {
  const states = [atRest(before)];
  for (const beat of beats.slice(0, index + 1)) {
    const arrives = beat === beats.at(-1) || beat.arrive.includes(part);
    states.push(arrives ? atRest(frame) : (onTheWay?.(beat) ?? states[states.length - 1]));
  }
  return [states[index], states[index + 1]];
}

/** The points' opacity. @param {Moment | undefined} moment */
export function strengthAt(moment) {
  if (!moment) return 1;
  const [from, to] = endsOf(moment, "", () => 1, ({ faint }) => (faint ? FAINT : 1));
  return from + moment.share * (to - from);
}

/**
 * Joins each style to its coordinates. On the way, a trace that cannot glide fades from one shape to the other.
 * @param {Style[]} styles
 * @param {(frame: Frame) => Path[]} pathsOf
 * @param {Frame} frame
 * @param {Moment | undefined} moment
 * @param {{ box?: Box, otherwise?: string }} where what lines turn in, and the part of traces that name none
 * @returns {Trace[]}
 */
export function tracesAt(styles, pathsOf, frame, moment, { box, otherwise = "" }) {
  if (!moment) return styles.map((style, at) => ({ style, xy: pathsOf(frame)[at] }));
  const { beats, index, share } = moment;
  const parts = styles.map(({ meta }) => meta?.part ?? otherwise);
  return styles.flatMap((style, at) => {
    const part = parts[at];
    const place = parts.slice(0, at).filter((other) => other === part).length;
    const [left, to] = endsOf(moment, part, (each) => pathsOf(each)[at], ({ via }) => via[part]?.[place]);
    const from = beats[index].start[part]?.[place] ?? left;
    if (share >= 1 || from === to || String(from) === String(to)) return [{ style, xy: to }];
    const ease = style.meta?.ease;
    if (ease && from[0].length === 1 && to[0].length) return [{ style, xy: blended(spread(from, to), to, share) }];
    if (ease && from[0].length === to[0].length) {
      return [{ style, xy: ease === "turn" && box ? turned(from, to, share, box) : blended(from, to, share) }];
    }
    return [
      { style, xy: from, fade: 1 - share },
      { style, xy: to, fade: share },
    ];
  });
}

/** One spot, repeated for each vertex of a path. @type {(spot: Path, path: Path) => Path} */
const spread = ([[x], [y]], [across]) => [across.map(() => x), across.map(() => y)];

/** @type {(from: Path, to: Path, share: number) => Path} */
function blended(from, to, share) {
  const blend = (/** @type {number} */ axis) =>
    to[axis].map((end, at) => {
      const start = from[axis][at];
      return start === null || end === null ? end : start + share * (end - start);
    });
  return [blend(0), blend(1)];
}

/**
 * Turns with its first edge about the middle of the box. Blended, a line that turns far would shrink on the way.
 * @type {(from: Path, to: Path, share: number, box: Box) => Path}
 */
function turned(from, to, share, [left, right, bottom, top]) {
  const [x, y, width, height] = [(left + right) / 2, (bottom + top) / 2, right - left, top - bottom];
  const [[a, b], [c, d]] = [from, to].map(([across, up]) => [
    (Number(across[1]) - Number(across[0])) / width,
    (Number(up[1]) - Number(up[0])) / height,
  ]);
  const angle = Math.atan2(a * d - b * c, a * c + b * d);
  /** @type {(path: Path, by: number) => Path} */
  const turn = ([across, up], by) => {
    const [cos, sin, shape] = [Math.cos(by), Math.sin(by), width / height];
    return [
      across.map((u, at) => (u === null ? u : x + cos * (u - x) - sin * shape * (Number(up[at]) - y))),
      up.map((v, at) => (v === null ? v : y + cos * (v - y) + (sin / shape) * (Number(across[at]) - x))),
    ];
  };
  return blended(turn(from, share * angle), turn(to, (share - 1) * angle), share);
}

/**
 * A trace of the whole run, as far as the run has got.
 * @param {Trace} trace
 * @param {number} step
 * @returns {Trace}
 */
export function unfolded({ style, xy }, step) {
  const steps = style.meta.steps === "x" ? xy[0] : style.meta.steps;
  const [across, up] = xy.map((values) => values.filter((_, at) => steps[at] <= step));
  return { style, xy: [across, up] };
}
