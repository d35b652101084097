// Records the run as a video, at the player's own pace.

import { openDialog } from "../controls/dialogs.js";
import { el } from "../dom.js";
import { Dissolve } from "../draw/dissolve.js";
import { endsOf, strengthAt } from "../draw/motion.js";
import { save } from "./picture.js";
import { played } from "../controls/player.js";
import { Sheet } from "./sheet.js";

// Slide programs play H.264 in MP4 most reliably, but not every browser can write it.
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm;codecs=vp8", "video/mp4"];
const LARGEST = [1920, 1080];
const PICTURE_MS = 1000 / 30;
const END_MS = 1500;

/**
 * @param {import("../draw/screen.js").Screen} screen
 * @param {string} name
 */
export async function saveVideo({ root, plane, player, picture: { frames } }, name) {
  const mimeType = TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
  if (!mimeType || frames.length < 2) {
    const reason = mimeType ? "There are no steps to record here." : "This browser cannot record video.";
    openDialog(root, "No video", el("p", {}, reason));
    return;
  }
  const speed = Number(player.speed.value);
  const steps = frames.map((_, index) => played(frames, index));
  const durations = steps.map(({ motion, restMs }) => ((motion?.ms ?? 0) + restMs) / speed);
  durations[frames.length - 1] += END_MS;
  const total = durations.reduce((sum, duration) => sum + duration);
  const bar = el("progress", { max: String(total), value: "0", "aria-label": "Recording" });
  const hint = `It takes about ${Math.ceil(total / 1000)} seconds. Keep this tab in front. Close this to cancel.`;
  const dialog = openDialog(root, "Recording the video", bar, el("p", {}, hint));
  const camera = await cameraOn(plane);
  await camera.compose(frames[0]);
  camera.shoot(0);
  const stream = camera.canvas.captureStream();
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 6e6 });
  recorder.onerror = () => {
    dialog.close();
    openDialog(root, "No video", el("p", {}, "The browser's video encoder failed. The HTML animation needs none."));
  };
  recorder.ondataavailable = ({ data }) => {
    if (dialog.open) save(data, `${name}.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
    dialog.close();
  };
  recorder.start();
  for (let index = 0, done = 0; index < frames.length && dialog.open; done += durations[index++]) {
    const began = performance.now();
    // However slow the computer, each step is shown at rest before the next begins.
    for (let isMoving = true, elapsed = 0; (isMoving || elapsed < durations[index]) && dialog.open;) {
      const due = new Promise((resolve) => setTimeout(resolve, PICTURE_MS));
      if (isMoving) {
        const moment = steps[index].motion?.at((elapsed + PICTURE_MS) * speed);
        isMoving = Boolean(moment);
        await camera.compose(frames[index], moment);
      }
      bar.value = done + Math.min(elapsed, durations[index]);
      camera.shoot(bar.position);
      await due;
      elapsed = performance.now() - began;
    }
  }
  recorder.stop();
  for (const track of stream.getTracks()) track.stop();
}

/**
 * `compose` draws a moment of the run, which is slow. `shoot` copies it to the canvas that is filmed.
 * @param {import("../draw/plane.js").Plane} plane
 */
async function cameraOn(plane) {
  const { picture, points } = plane;
  const sheet = new Sheet(plane, { headroom: 2 });
  const { figure, look } = sheet;
  const density = Math.min(2, LARGEST[0] / figure.width, LARGEST[1] / figure.height);
  const [dots, still, film] = [0, 1, 2].map(() => sheet.canvas(density));
  const { width, height } = film.canvas;
  const backdrop = await sheet.image(...(await sheet.backdrop()));
  const [left, room] = [figure.margin.l * density, (figure.width - figure.margin.l - look.size) * density];
  const dissolve = new Dissolve();

  /** @type {(title: string, counter: string) => void} */
  const writeHeading = (title, counter) => {
    Object.assign(still, {
      fillStyle: look.ink,
      textAlign: "left",
      font: `bold ${density * 1.1 * look.size}px ${look.font}`,
    });
    still.fillText(title, left, 2.2 * density * look.size, 0.8 * room);
    Object.assign(still, { textAlign: "right", font: `${density * look.size}px ${look.font}` });
    still.fillText(counter, left + room, 2.2 * density * look.size, 0.18 * room);
  };

  return {
    canvas: film.canvas,
    /** @type {(frame: Frame, moment?: import("../draw/motion.js").Moment) => Promise<void>} */
    async compose(frame, moment) {
      const traces = plane.traces(frame, moment);
      const drawn = await sheet.image(...(await sheet.traces(traces)));
      dissolve.paint(dots, { points, picture, figure, look }, density, { frame, moment, traces });
      for (const layer of [backdrop, dots.canvas, drawn]) {
        still.globalAlpha = layer === dots.canvas ? strengthAt(moment) : 1;
        still.drawImage(layer, 0, 0, width, height);
      }
      const { title } = moment ? endsOf(moment, "card", ({ card }) => card)[1] : frame.card;
      writeHeading(moment?.beats[moment.index].caption || title, frame.name);
    },
    /** @param {number} progress */
    shoot(progress) {
      film.drawImage(still.canvas, 0, 0);
      film.fillStyle = getComputedStyle(plane.element).getPropertyValue("--accent");
      film.fillRect(0, height - 3 * density, progress * width, 3 * density);
    },
  };
}
