// Records the run as a video, at the player's own pace.

import { openDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { markersOf, paintMarkers } from "./markers.js";
import { save, wholeFigure } from "./picture.js";
import { glide, stepMs } from "./player.js";

// Slide programs play H.264 in MP4 most reliably, but not every browser can write it.
const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm;codecs=vp8", "video/mp4"];
const DENSITY = 2;
const END_MS = 1500;

/**
 * @param {import("./screen.js").Screen} screen
 * @param {string} name
 */
export async function saveVideo({ root, plane, picture: { frames } }, name) {
  const mimeType = TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
  if (!mimeType || frames.length < 2) {
    const reason = mimeType ? "There are no steps to record here." : "This browser cannot record video.";
    openDialog(root, "No video", el("p", {}, reason));
    return;
  }
  const bar = el("progress", { max: String(frames.length), value: "0", "aria-label": "Recording" });
  const hint = el("p", {}, "Keep this tab in front. Closing this window stops the recording.");
  const dialog = openDialog(root, "Recording the video", bar, hint);
  const canvas = el("canvas");
  await paint(canvas, plane, frames[0]);
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 5e6 });
  recorder.ondataavailable = ({ data }) => {
    if (dialog.open) save(URL.createObjectURL(data), `${name}.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
    dialog.close();
  };
  recorder.start();
  for (const [index, frame] of frames.entries()) {
    const [began, duration] = [performance.now(), index === frames.length - 1 ? END_MS : stepMs(index)];
    for (let elapsed = 0; elapsed < duration && dialog.open; elapsed = performance.now() - began) {
      await paint(canvas, plane, frame, frames[index - 1], glide(elapsed + 40, 0.6 * stepMs(index)));
    }
    bar.value = index + 1;
  }
  recorder.stop();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./plane.js").Plane} plane
 * @param {Frame} frame
 * @param {Frame} [before]
 * @param {number} [share]
 */
async function paint(canvas, plane, frame, before, share) {
  const { look, figure } = plane;
  const { data, layout, config } = wholeFigure(plane, plane.traces(frame, before, share), []);
  const { width, height } = layout;
  const seeThrough = { data, config, layout: { ...layout, paper_bgcolor: "rgba(0,0,0,0)" } };
  const image = el("img", { src: await window.Plotly.toImage(seeThrough, { format: "svg", width, height }) });
  await image.decode();
  const band = Math.round(2.5 * look.size);
  Object.assign(canvas, { width: DENSITY * width, height: DENSITY * (height + band) });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = look.paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, { fillStyle: look.ink, font: `600 ${DENSITY * 1.15 * look.size}px ${look.font}` });
  pen.fillText(`${frame.name}   ${frame.card.title}`, DENSITY * figure.margin.l, DENSITY * 0.7 * band);
  pen.translate(0, DENSITY * band);
  paintMarkers(pen, markersOf(plane.points, plane.picture, frame, look), figure, look, DENSITY);
  pen.drawImage(image, 0, 0, DENSITY * width, DENSITY * height);
}
