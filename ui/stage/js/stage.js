// The live stage: a screen with its tools and controls, kept in step with the line.

import { Enlarger } from "./controls/enlarge.js";
import { LessonStrip } from "./controls/lesson.js";
import { Share } from "./controls/share.js";
import { Sidebar } from "./controls/sidebar.js";
import { Table } from "./controls/table.js";
import { Toolbar } from "./controls/toolbar.js";
import { el, prefersStillness } from "./dom.js";
import { Screen } from "./draw/screen.js";
import { outerWindow } from "./host/address.js";
import { isPresenting, present } from "./host/present.js";
import { isDragging } from "./input/drag.js";
import { CLICKER, keyListener } from "./input/keys.js";
import { shortcutsOf } from "./input/shortcuts.js";
import { Tools } from "./input/tools.js";

const PAUSE_MS = 350;
const LATE_MS = 400;

export class Stage {
  status = el("div", { class: "status", role: "status" });
  invitation = el("p", { class: "invitation" }, "Click anywhere to place a point");
  progress = el("progress", { class: "work", max: "1", "aria-label": "Progress" });
  /** Streamlit's places for the stage and the sidebar. @type {{ stage?: HTMLElement, sidebar?: HTMLElement }} */
  #slots = {};
  /** At most one reply is drawn in a frame. @type {"free" | "drawn" | "outdated"} */
  #frame = "free";
  #pause = 0;
  #wantsAutoplay = false;
  /** The zoom as the server has it. Any other that it names comes from a link or a file. */
  #zoom = "null";
  /** For which revision of the scene each request was last made. @type {Record<string, string>} */
  #asked = {};
  /** What waits until the server has caught up. @type {(() => unknown)[]} */
  #waiting = [];

  /**
   * @param {import("./host/line.js").Line} line
   * @param {import("./host/channel.js").Channel} channel
   */
  constructor(line, channel) {
    this.line = line;
    this.channel = channel;
    this.outbox = line.outbox;
    const send = (/** @type {Edit} */ edit) => this.send(edit);
    this.screen = new Screen({
      send,
      needFrames: () => this.#askOnce("film"),
      openTab: (panel) => this.#changeView({ type: "options", options: { panel } }),
    });
    const { root, plane } = this.screen;
    this.tools = new Tools(plane, send);
    this.share = new Share(this);
    this.table = new Table(this);
    this.toolbar = new Toolbar(this);
    this.sidebar = new Sidebar(this);
    this.lesson = new LessonStrip(send, () => this.reply.hidden && this.toggleHidden());
    this.enlarger = new Enlarger(this.screen, () => this.update());
    this.shortcuts = shortcutsOf(this);
    plane.viewChanged = () => this.#afterPause();
    plane.element.append(this.invitation, this.status, this.progress);
    root.prepend(this.lesson.element, this.toolbar.element);
    const skip = el("button", { class: "skip" }, "Skip to the plane");
    skip.onclick = () => plane.surface.focus();
    document.body.prepend(skip);
    this.#listen();
  }

  get reply() {
    return /** @type {Reply} */ (this.line.reply);
  }

  #listen() {
    const { root, player } = this.screen;
    const onKey = keyListener(this.shortcuts, root);
    for (const target of [window, outerWindow()]) target?.addEventListener("keydown", onKey);
    addEventListener("keydown", (event) => CLICKER.includes(event.key) && onKey(event), { capture: true });
    addEventListener("resize", () => this.update());
    // Frames are sent only to those who want them. A pointer on the player is about to.
    player.element.onpointerenter = () => player.complete || this.outbox.edits.length || this.#askOnce("film");
    setInterval(() => root.isConnected && this.#showStatus(), 100);
  }

  /**
   * @param {"stage" | "example" | "sidebar" | "table"} name
   * @param {HTMLElement} slot
   */
  fill(name, slot) {
    if (name === "table") this.table.fill(slot);
    else if (name === "sidebar") this.#slots.sidebar = slot;
    else if (slot !== this.#slots.stage) {
      this.#slots.stage = slot;
      this.screen.root.classList.toggle("compact", name === "example");
      this.#wantsAutoplay = name === "example" && !prefersStillness();
      if (name === "example" && isPresenting()) present(false);
    }
    this.update();
  }

  /** Shows the newest reply. One that comes too soon after the last is shown with the next frame. */
  update() {
    // The first reply has no picture if the scene failed, and its notice says so.
    if (!this.reply?.plane) return;
    this.share.files.hear(this.reply, !this.outbox.edits.length);
    // Under a drag the pointer moves again before each frame, so what is drawn any sooner is wasted.
    const waits = (this.#frame !== "free" || isDragging()) && !document.hidden;
    if (this.#frame === "free") requestAnimationFrame(() => this.#onFrame());
    this.#frame = waits ? "outdated" : "drawn";
    if (!waits) this.#show();
  }

  #onFrame() {
    const isOutdated = this.#frame === "outdated";
    this.#frame = "free";
    if (isOutdated) this.#show();
  }

  #show() {
    this.#draw();
    if (!this.outbox.edits.length) {
      for (const act of this.#waiting.splice(0)) act();
      if (!isDragging()) this.#fetchWhatIsMissing();
    }
    this.#afterPause();
  }

  #draw() {
    const { reply, screen, sidebar } = this;
    const { pending } = this.outbox;
    const { stage: place, sidebar: sidePlace } = this.#slots;
    if (sidePlace && sidebar.element.parentElement !== sidePlace) sidePlace.append(sidebar.element);
    if (place && screen.root.parentElement !== place) {
      place.closest("[class*=st-key-slot-]")?.setAttribute("data-filled", "");
      screen.moveTo(place);
    }
    if (screen.root.isConnected) {
      this.lesson.show(reply.lesson);
      screen.side.foldsTabs &&= !reply.lesson && !isPresenting();
      screen.show(reply, pending);
      if (!pending.length && String(reply.zoom) !== this.#zoom) screen.plane.zoomTo(reply.zoom);
      if (!pending.length) this.#zoom = String(reply.zoom);
      Object.assign(screen.root.dataset, { page: reply.page, fit: reply.fit });
      this.progress.toggleAttribute("hidden", reply.progress === null);
      if (reply.progress !== null) this.progress.value = reply.progress;
      this.toolbar.show();
      this.#showStatus();
    }
    sidebar.show(reply, !pending.length);
    this.table.show(reply);
    if (this.#wantsAutoplay && reply.location === "start" && screen.root.isConnected) {
      this.#wantsAutoplay = false;
      screen.player.toggle();
    }
  }

  #showStatus() {
    const { root, plane, player } = this.screen;
    const { isDown } = this.line;
    const pending = String(this.outbox.pending.length);
    const text = isDown ? "No connection. Your points are kept, and will be sent." : "Waiting for the server…";
    // An edit is pending until its answer is drawn.
    if (root.dataset.pending !== pending && (pending !== "0" || this.#frame !== "outdated")) {
      root.dataset.pending = pending;
    }
    if (this.status.textContent !== text) this.status.textContent = text;
    // Frames that are fetched ahead of need keep nobody waiting.
    const isAwaited = pending !== "0" || player.isWaiting || this.#waiting.length > 0;
    this.status.classList.toggle("waiting", isDown || (isAwaited && this.outbox.waitedMs > LATE_MS));
    this.invitation.toggleAttribute("hidden", plane.points.length > 0);
  }

  /** @param {Edit} edit */
  send(edit) {
    this.screen.player.pause();
    this.request(edit);
    if (edit.type === "add" || edit.type === "move") this.screen.plane.preview(edit);
    this.toolbar.showHistory();
  }

  /** As `send`, for what leaves playback alone. @param {Edit} edit */
  request(edit) {
    clearTimeout(this.#pause);
    this.line.send({ ...edit, page: this.reply.page });
    this.#showStatus();
  }

  /** Acts once every edit is answered and drawn, which may be at once. @param {() => unknown} act */
  whenAnswered(act) {
    if (this.outbox.edits.length || this.#frame === "outdated") this.#waiting.push(act);
    else act();
  }

  /** @param {"film" | "table"} type */
  #askOnce(type) {
    if (this.#asked[type] === this.reply.revision) return;
    this.#asked[type] = this.reply.revision;
    this.request({ type });
  }

  /** A change that leaves the run as it is keeps its frames, so that the step shown stays. @param {Edit} edit */
  #changeView(edit) {
    this.request(edit);
    if (this.screen.player.complete) this.request({ type: "film" });
  }

  #fetchWhatIsMissing() {
    if (this.table.element.isConnected && !this.reply.table) this.#askOnce("table");
    if (this.screen.root.isConnected && this.reply.progress !== null) this.request({ type: "work" });
  }

  #afterPause() {
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => {
      const { plane } = this.screen;
      if (this.outbox.edits.length) return;
      if (isDragging()) return this.#afterPause();
      if (this.screen.root.isConnected && String(plane.zoomedTo) !== this.#zoom) {
        this.#zoom = String(plane.zoomedTo);
        this.#changeView({ type: "zoom", box: plane.zoomedTo });
      }
      if (plane.needsNewCut) this.#changeView({ type: "viewport", box: plane.visible });
      this.#fetchWhatIsMissing();
      if (this.reply.progress === null) this.channel.catchUp(this.reply.revision);
    }, PAUSE_MS);
  }

  /** The script finds the visitor by the token, so the server must be known to have it. */
  openOwnData() {
    this.request({ type: "refresh" });
    this.whenAnswered(() => this.channel.openDialog());
  }

  nextTab() {
    const { tabs, tab } = this.reply;
    const next = tabs[(tabs.findIndex(({ slug }) => slug === tab) + 1) % tabs.length];
    if (next) this.screen.side.openTab(next.slug);
  }

  /** The step on screen, unless it is the last. */
  get step() {
    const { player } = this.screen;
    return player.index < player.count - 1 ? player.frame?.step : undefined;
  }

  keepLine() {
    this.#changeView({ type: "keep", step: this.step });
  }

  dropLine() {
    this.#changeView({ type: "drop" });
  }

  toggleHidden() {
    this.send({ type: "options", options: { hide: !this.reply.hidden } });
  }
}
