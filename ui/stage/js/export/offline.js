// The entry of the exported animation: the same screen, with no server and no editing.

import { keyListener, playerShortcuts } from "../input/keys.js";
import { Screen } from "../draw/screen.js";

/**
 * @param {HTMLElement} parent
 * @param {Picture} picture
 */
export function start(parent, picture) {
  /** @type {Screen} */
  const screen = new Screen({ needFrames: () => {}, openTab: (tab) => screen.show({ ...picture, tab }) });
  const redraw = () => screen.show(screen.picture);
  parent.append(screen.root);
  screen.show(picture);
  addEventListener("keydown", keyListener(playerShortcuts(screen.player), screen.root));
  addEventListener("resize", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}
