// The live stage: a screen with tools around it, and the conversation with Python.

import { followInAddress, linkTo, outerWindow } from "./address.js";
import { dismissConnectionAlarm, isConnected } from "./connection.js";
import { copyLink, offerSceneFile, showKeys, showQr } from "./dialogs.js";
import { el, prefersStillness } from "./dom.js";
import { isDragging } from "./drag.js";
import { CLICKER, keyListener } from "./keys.js";
import { LessonStrip } from "./lesson.js";
import { savePicture } from "./picture.js";
import { isPresenting, present, shutPhoneMenu } from "./present.js";
import { Screen } from "./screen.js";
import { shortcutsOf } from "./shortcuts.js";
import { Toolbar } from "./toolbar.js";
import { Tools } from "./tools.js";
import { saveVideo } from "./video.js";

const PAUSE_MS = 350;
const FINEST_CUT = 1 / 10;

export class Stage {
  /** @type {Reply} */
  reply = /** @type {any} */ (undefined);
  status = el("div", { class: "status", role: "status" });
  invitation = el("p", { class: "invitation" }, "Click anywhere to place a point");
  progress = el("progress", { class: "work", max: "1", "aria-label": "Progress" });
  #listening = new AbortController();
  #pause = 0;
  /** Acts that wait until the server has caught up. @type {(() => boolean)[]} */
  #errands = [];

  /**
   * @param {HTMLElement} parent
   * @param {import("./outbox.js").Outbox} outbox
   */
  constructor(parent, outbox) {
    this.parent = parent;
    this.outbox = outbox;
    const send = (/** @type {Edit} */ edit) => this.send(edit);
    this.screen = new Screen({
      send,
      needFrames: () => this.#askForFrames(),
      openTab: (panel) => this.#changeView({ type: "options", options: { panel } }),
    });
    const { root, plane } = this.screen;
    this.tools = new Tools(plane, send);
    this.toolbar = new Toolbar(this);
    this.lesson = new LessonStrip(send, () => this.reply.hidden && this.toggleHidden());
    this.shortcuts = shortcutsOf(this);
    plane.viewChanged = () => this.#afterPause();
    plane.element.append(this.invitation, this.status, this.progress);
    root.prepend(this.lesson.element, this.toolbar.element);
    parent.append(root);
    shutPhoneMenu();
    this.#listen();
  }

  #listen() {
    const { signal } = this.#listening;
    const onKey = keyListener(this.shortcuts, this.screen.root);
    const onClicker = (/** @type {KeyboardEvent} */ event) => CLICKER.includes(event.key) && onKey(event);
    for (const target of [window, outerWindow()]) target?.addEventListener("keydown", onKey, { signal });
    addEventListener("keydown", onClicker, { signal, capture: true });
    for (const type of ["resize", "separatrix-present"]) addEventListener(type, () => this.#redraw(), { signal });
    // Some of the sidebar's buttons need the browser, not the server.
    const onClick = (/** @type {MouseEvent} */ event) => {
      const owner = /** @type {Element} */ (event.target).closest("[class*=st-key-stage-]:has(button)");
      const action = owner?.className.match(/st-key-stage-(\w+)/)?.[1];
      if (!action) return;
      event.stopPropagation();
      this.act(action);
    };
    addEventListener("click", onClick, { signal, capture: true });
    const watch = setInterval(() => this.#showStatus(), 100);
    const alarms = new MutationObserver(dismissConnectionAlarm);
    alarms.observe(document.body, { childList: true });
    signal.onabort = () => {
      clearInterval(watch);
      alarms.disconnect();
    };
  }

  /** @param {Reply} reply */
  show(reply) {
    const isFirst = !this.reply;
    this.reply = reply;
    this.#redraw();
    if (isFirst && reply.compact && isPresenting()) present(false);
    if (isFirst && reply.compact && !prefersStillness()) this.screen.player.toggle();
    if (!this.outbox.edits.length) this.#errands = this.#errands.filter((errand) => !errand());
    if (reply.progress !== null && !isDragging() && !this.outbox.edits.length) this.#request({ type: "work" });
    this.#afterPause();
  }

  #redraw() {
    const { reply, screen } = this;
    if (!reply) return;
    screen.root.classList.toggle("compact", reply.compact);
    Object.assign(screen.root.dataset, { page: reply.page, fit: reply.fit });
    this.lesson.show(reply.lesson);
    this.progress.hidden = reply.progress === null;
    this.progress.value = reply.progress ?? 0;
    this.toolbar.show();
    screen.show(reply, this.outbox.pending);
    this.toolbar.showKept();
    this.#showStatus();
    followInAddress(reply.address);
  }

  #showStatus() {
    const { root, plane, player } = this.screen;
    const pending = String(this.outbox.pending.length);
    const text = isConnected() ? "Waiting for the server…" : "No connection. Your points are kept, and will be sent.";
    if (root.dataset.pending !== pending) root.dataset.pending = pending;
    if (this.status.textContent !== text) this.status.textContent = text;
    // Frames that are fetched ahead of need keep nobody waiting.
    const isAwaited = pending !== "0" || player.isWaiting || this.#errands.length > 0;
    this.status.classList.toggle("waiting", !isConnected() || (isAwaited && this.outbox.waitedMs > 400));
    this.status.classList.toggle("ahead", this.outbox.edits.length > 0 && !isAwaited);
    this.invitation.toggleAttribute("hidden", plane.points.length > 0);
  }

  /** @param {Edit} edit */
  send(edit) {
    this.screen.player.pause();
    this.#request(edit);
    if (edit.type === "add" || edit.type === "move") this.screen.plane.preview(edit);
    this.toolbar.showHistory();
  }

  /** @param {Edit} edit */
  #request(edit) {
    clearTimeout(this.#pause);
    this.outbox.push({ ...edit, page: this.reply.page });
    this.#showStatus();
  }

  /** A change that leaves the run as it is brings the frames along, so that the step shown stays. @param {Edit} edit */
  #changeView(edit) {
    this.#request(edit);
    this.#request({ type: "film" });
  }

  #askForFrames() {
    if (this.outbox.edits.at(-1)?.type !== "film") this.#request({ type: "film" });
  }

  #afterPause() {
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => {
      if (this.outbox.edits.length) return;
      if (isDragging()) this.#afterPause();
      else if (this.reply.progress !== null) this.#request({ type: "work" });
      else if (this.#needsNewCut()) this.#changeView({ type: "viewport", box: this.screen.plane.visible });
      else if (!this.screen.player.complete && !this.reply.crowded) this.#askForFrames();
      else if (this.reply.unsettled) this.#request({ type: "work" });
    }, PAUSE_MS);
  }

  /** Shapes are cut to a box around the view. It no longer serves if the view leaves it or is tiny in it. */
  #needsNewCut() {
    const { cut, axis } = this.reply.plane;
    const { visible, figure } = this.screen.plane;
    const within = (/** @type {number} */ low) => visible[low] >= cut[low] && visible[low + 1] <= cut[low + 1];
    const share = (/** @type {number} */ low) => (visible[low + 1] - visible[low]) / (cut[low + 1] - cut[low]);
    const sides = axis === null ? [0, 2] : [0];
    return figure.visible && (!sides.every(within) || Math.max(...sides.map(share)) < FINEST_CUT);
  }

  nextTab() {
    const { tabs, tab } = this.reply;
    const next = tabs[(tabs.findIndex(({ slug }) => slug === tab) + 1) % tabs.length];
    if (next) this.screen.side.openTab(next.slug);
  }

  toggleGhost() {
    this.screen.plane.toggleGhost();
    this.toolbar.showKept();
  }

  toggleHidden() {
    this.send({ type: "options", options: { hide: !this.reply.hidden } });
  }

  /** @param {string} action */
  act(action) {
    const { root, plane, player } = this.screen;
    const name = `separatrix-${this.reply.page}`;
    if (action === "keys") return showKeys(root, this.shortcuts);
    this.#when(
      () => true,
      () => {
        if (action === "png" || action === "svg") return savePicture(plane, action, name);
        if (action !== "video") return this.#share(action);
        player.pause();
        if (!player.complete) this.#askForFrames();
        this.#when(
          () => player.complete,
          () => saveVideo(this.screen, name),
        );
      },
    );
  }

  /** @param {string} action */
  #share(action) {
    const { root, player } = this.screen;
    const url = linkTo(this.reply, player.index < player.count - 1 ? player.frame?.step : undefined);
    if (!url) return offerSceneFile(root);
    if (action === "link") return copyLink(root, url);
    const image = showQr(root);
    this.#changeView({ type: "qr", url });
    this.#when(
      () => this.reply.qr !== null,
      () => (image.src = this.reply.qr ?? ""),
    );
  }

  /** @param {() => void} act */
  afterRoundTrip(act) {
    this.#request({ type: "work" });
    this.#when(() => true, act);
  }

  /**
   * Acts once every edit is answered and `ready` holds, which may be at once.
   * @param {() => boolean} ready
   * @param {() => unknown} act
   */
  #when(ready, act) {
    const errand = () => ready() && (queueMicrotask(act), true);
    if (this.outbox.edits.length || !errand()) this.#errands.push(errand);
  }

  dispose() {
    this.#listening.abort();
    clearTimeout(this.#pause);
    this.screen.dispose();
  }
}
