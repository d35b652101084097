// The keys of the live stage. The list under "?" is made from the same table.

import { showKeys } from "../controls/dialogs.js";
import { playerShortcuts } from "./keys.js";
import { backOut, isPresenting, present, toggleDials } from "../host/present.js";
import { TOOLS } from "../controls/toolbar.js";

/**
 * @param {import("../stage.js").Stage} stage
 * @returns {import("./keys.js").Shortcut[]}
 */
export function shortcutsOf(stage) {
  /** @type {(letter: string, does: string, act: () => void) => import("./keys.js").Shortcut} */
  const letter = (key, does, act) => ({ keys: [key], shown: key.toUpperCase(), does, act });
  const send = (/** @type {string} */ type) => () => stage.send({ type });
  const pickClass = (/** @type {string} */ digit) => stage.toolbar.take({ label: Number(digit) - 1 });
  const steps = playerShortcuts(stage.screen.player).map((shortcut) => ({
    ...shortcut,
    act: (/** @type {string} */ key) =>
      key === "PageDown" && stage.reply.hidden ? stage.toggleHidden() : shortcut.act(key, false),
  }));
  const turn = (/** @type {string} */ _, /** @type {boolean} */ back) => stage.send({ type: "turn", back });
  const keep = (/** @type {string} */ _, /** @type {boolean} */ drops) => (drops ? stage.dropLine() : stage.keepLine());
  const escape = () => (stage.enlarger.part ? stage.enlarger.toggle(undefined) : backOut());
  return [
    ...steps,
    { keys: [..."123456789"], shown: "1 to 9", does: "Class of new points", act: pickClass },
    ...TOOLS.map(([tool, name]) => letter(tool[0], name, () => stage.toolbar.take({ tool }))),
    { keys: ["Ctrl+z"], shown: "Ctrl+Z", does: "Undo", act: send("undo") },
    { keys: ["Ctrl+Shift+z", "Ctrl+y"], shown: "Ctrl+Shift+Z", does: "Redo", act: send("redo") },
    letter("t", "Next panel", () => stage.nextTab()),
    { keys: ["n"], shown: "N  Shift+N", does: "Next or previous method", act: turn },
    letter("o", "Take the verdict's offer", () => stage.screen.side.extras.querySelector("button")?.click()),
    { keys: ["k"], shown: "K  Shift+K", does: "Keep this line, or drop one", act: keep },
    letter("l", "Enlarge the next part", () => stage.enlarger.next()),
    letter("f", "The picture alone", () => stage.enlarger.toggle("picture")),
    letter("w", "The mathematics, enlarged", () => stage.enlarger.toggle("mathematics")),
    letter("h", "Hide or reveal the result", () => stage.toggleHidden()),
    letter("p", "Projector mode", () => present(!isPresenting())),
    letter("d", "Dials, in projector mode", toggleDials),
    letter("q", "QR code of this scene", () => stage.share.showQr()),
    { keys: ["Escape"], shown: "Esc", does: "Shrink, or leave projector mode", act: escape },
    letter("?", "This list", () => showKeys(stage.screen.root, stage.shortcuts)),
  ];
}
