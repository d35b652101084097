// The stage's own small windows: the link with its QR code, the keys, and a progress bar.

import { button, el } from "../dom.js";
import { CLICKER } from "../input/keys.js";

const TOO_BIG = "This scene is too big for a link. Hand out the scene file instead: it holds every point.";
const LOCAL = "This address only works on this computer. For a room, serve Separatrix on the network or deploy it.";

/**
 * @param {HTMLElement} root
 * @param {string} title
 * @param {(Node | string)[]} content
 */
export function openDialog(root, title, ...content) {
  const close = button("Close", () => dialog.close(), { icon: "close" });
  const dialog = el("dialog", { "aria-label": title }, el("header", {}, el("h2", {}, title), close), ...content);
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    if (event.target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  };
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {HTMLElement} root
 * @param {import("../input/keys.js").Shortcut[]} shortcuts
 */
export function showKeys(root, shortcuts) {
  const entries = shortcuts.map(({ shown, does }) => el("li", {}, el("kbd", {}, shown), does));
  const plane = "Tab reaches the plane and every handle. There the arrow keys move, and Enter uses the tool.";
  openDialog(root, "Keys", el("ul", { class: "keys" }, ...entries), el("p", {}, plane));
}

/**
 * @param {HTMLElement} root
 * @param {() => void} save
 */
export function offerSceneFile(root, save) {
  const download = () => {
    save();
    dialog.close();
  };
  const offer = button("Download the scene file", download, { kind: "offer" });
  const dialog = openDialog(root, "Too big for a link", el("p", {}, TOO_BIG), offer);
}

/**
 * @param {HTMLElement} root
 * @param {string} url
 */
export async function copyLink(root, url) {
  const field = el("input", { readonly: "", "aria-label": "Link", value: url });
  const status = el("p", { role: "status" });
  openDialog(root, "Link to this scene", field, status, ...localWarning());
  field.select();
  // The clipboard API is missing on plain http and refused in some frames, where the older call works.
  const copied = await navigator.clipboard?.writeText(url).then(
    () => true,
    () => false,
  );
  status.textContent =
    copied || document.execCommand("copy")
      ? "Copied. It opens these points and options at this step."
      : "Press Ctrl+C to copy it.";
}

/**
 * @param {HTMLElement} root
 * @returns {HTMLImageElement} the place for the code, which Python draws
 */
export function showQr(root) {
  const image = el("img", { class: "qr", alt: "QR code of the link to this scene" });
  const dialog = openDialog(root, "Scan to open this scene", image, ...localWarning());
  // The key that opened it shuts it, and so does a clicker, which has no Escape.
  dialog.onkeydown = (event) => {
    if (event.key.toLowerCase() !== "q" && !CLICKER.includes(event.key)) return;
    event.preventDefault();
    dialog.close();
  };
  return image;
}

const localWarning = () =>
  ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) ? [el("p", { class: "caption" }, LOCAL)] : [];
