// Where the small second picture lies: in the corner of the plane that has the fewest points.

import { holds, someOf } from "./labels.js";

// As shares of the plane's shorter side.
const [WIDTH, HEIGHT, GAP] = [0.46, 0.34, 0.015];

/**
 * @param {Trace[]} traces with coordinates from 0 to 1
 * @param {import("./plane.js").Plane} plane
 * @returns {Trace[]} in the data's units
 */
export function inCorner(traces, { figure, points, look }) {
  if (traces.every(({ xy }) => !xy[0].length)) return traces;
  const { margin, innerWidth, innerHeight } = figure;
  const [width, height, gap] = [WIDTH, HEIGHT, GAP].map((share) => share * Math.min(innerWidth, innerHeight));
  // The upper ones leave room for the caption and the zoom buttons.
  const corners = [margin.t + innerHeight - gap - height, margin.t + 2.8 * look.size].flatMap((top) =>
    [margin.l + gap, margin.l + innerWidth - gap - width].map(
      (left) => /** @type {Box} */ ([left, left + width, top, top + height]),
    ),
  );
  const pixels = someOf(points, figure);
  const counts = corners.map((box) => pixels.filter((pixel) => holds(box, pixel)).length);
  const [left, , , bottom] = corners[counts.indexOf(Math.min(...counts))];
  return traces.map((trace) => {
    const [across, up] = trace.xy;
    const spots = across.map((x, at) => figure.toData([left + Number(x) * width, bottom - Number(up[at]) * height]));
    return { ...trace, xy: [spots.map(([x]) => x), spots.map(([, y]) => y)] };
  });
}
