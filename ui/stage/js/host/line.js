// The conversation with Python: edits out, replies in, over whichever transport gets through.

import { lessonIn } from "./address.js";
import { Outbox } from "./outbox.js";
import { Socket } from "./socket.js";

/** @typedef {import("./channel.js").Channel} Channel */

const SOCKET_PATIENCE_MS = 3000;
const REFUSED_MS = 5000;
const PIECE_CHARACTERS = 256_000;
const LONGEST_KEPT_BASE = 600_000;
const OPENING = new Set(["open", "piece", "restore"]);

export class Line {
  /** All that the server has said, with each reply's changes applied. @type {Reply | undefined} */
  reply;
  /** Why the server takes nothing from this tab just now. */
  refusal = "";
  /** The entry of the navigation that the server was last told of, or has named. */
  location = "";
  outbox = new Outbox();
  changed = () => {};
  /** @type {Socket | Channel | undefined} */
  #transport;
  /** A connection's first message is answered before any other leaves. @type {"due" | "sent" | "done"} */
  #greeting = "due";
  /** @type {Record<string, any>} */
  #heard = { number: 0 };
  /** The address that this visit began with. */
  #query = location.search.slice(1);
  #scriptRevision = "";

  /**
   * @param {URL} url
   * @param {Channel} channel
   * @param {KeptLine} [kept]
   */
  constructor(url, channel, kept) {
    this.channel = channel;
    this.token = kept?.token ?? null;
    this.tab = kept?.tab ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.backup = kept?.backup;
    this.isReturn = Boolean(kept);
    if (kept) this.outbox.resume(kept.edits, kept.numbered);
    this.socket = new Socket(url, {
      opened: () => this.#use(this.socket),
      received: (changes) => this.#receive(changes),
      closed: () => (this.socket.hasWorked ? this.#use(undefined) : this.#use(channel)),
      isWaiting: () => this.#greeting === "sent" || (this.#greeting === "done" && this.outbox.edits.length > 0),
    });
    channel.received = (changes) => this.#transport === channel && this.#receive(changes);
    setTimeout(() => this.socket.hasWorked || this.#transport || this.#use(channel), SOCKET_PATIENCE_MS);
  }

  get isDown() {
    return this.#transport === this.channel ? this.channel.isDown : !this.#transport;
  }

  /** @param {Edit} edit */
  send(edit) {
    this.outbox.push(edit);
    // Edits made together travel together.
    queueMicrotask(() => this.#flush());
  }

  /** @param {ScriptState} state */
  hear({ location, revision }) {
    if (!this.location) {
      this.location = location;
      if (!this.token) this.outbox.push(this.#opening("open"));
      this.#flush();
    }
    // The script's dialog changes the scene without the line's knowing.
    const isNews = revision && revision !== this.#scriptRevision && revision !== this.reply?.revision;
    if (isNews && this.reply) this.send({ type: "refresh" });
    this.#scriptRevision = revision ?? "";
  }

  /**
   * What the next page in this tab needs. Only a page that has left hands on its name, so a duplicate gets another.
   * @param {boolean} isLeaving
   * @returns {KeptLine}
   */
  toKeep(isLeaving) {
    const { token, outbox, backup } = this;
    const isSmall = backup && backup.base.every((base) => base.length <= LONGEST_KEPT_BASE);
    const edits = outbox.edits.filter(({ type }) => !OPENING.has(type));
    const tab = isLeaving ? this.tab : undefined;
    return { token, tab, backup: isSmall ? backup : undefined, edits, numbered: outbox.numbered };
  }

  /** @param {Socket | Channel | undefined} transport */
  #use(transport) {
    if (this.#transport === this.channel && transport !== this.channel) this.channel.send(undefined);
    [this.#transport, this.#greeting] = [transport, "due"];
    this.#flush();
  }

  #flush() {
    const { token, tab, outbox } = this;
    if (!this.#transport || !this.location || this.#greeting === "sent") return;
    // Streamlit may merge reruns, so there every message must stand alone.
    if (this.#greeting === "due" || (this.#transport === this.channel && outbox.edits.length)) {
      outbox.rewind();
      this.#greeting = "sent";
      this.#transport.send({ token, tab, has: this.#heard.number, edits: outbox.take() });
    } else while (outbox.isDue) this.#transport.send({ token, tab, edits: outbox.take() });
  }

  /** @param {Changes} changes */
  #receive(changes) {
    this.refusal = changes.refusal ?? "";
    if ("refusal" in changes) {
      this.#greeting = "sent";
      setTimeout(() => this.#use(this.#transport), REFUSED_MS);
      return this.changed();
    }
    // A reply went astray. Saying which one came last brings a whole one.
    if (!changes.whole && changes.number !== this.#heard.number + 1) return this.#use(this.#transport);
    this.#greeting = "done";
    const heard = (this.#heard = applied(this.#heard, changes));
    this.outbox.acknowledge(heard.ack);
    this.token = heard.token;
    if (!heard.blank) this.#accept(/** @type {Reply} */ (heard));
    else if (changes.whole) this.#handOver();
    // The next edits leave first, so that the server works while this reply is drawn.
    this.#flush();
    if (!heard.blank) this.changed();
  }

  /** @param {Reply} reply */
  #accept(reply) {
    // After a reload the address says where to be, since a link may have been followed before the line was open.
    if (!this.reply && this.isReturn) {
      const slug = lessonIn(location);
      if (slug && slug !== reply.lesson?.slug) this.outbox.push({ type: "lesson", slug });
      else if (reply.location !== this.location) this.outbox.push({ type: "go", location: this.location });
    }
    this.reply = reply;
    this.backup = { base: reply.base, backup: reply.backup };
    this.channel.identify(reply.token);
  }

  /** A server that does not know this tab gets its backup, and then the edits that are still waiting. */
  #handOver() {
    const text = this.backup ? JSON.stringify(this.backup) : "";
    const pieces = Array.from({ length: Math.ceil(text.length / PIECE_CHARACTERS) }, (_, index) => ({
      type: "piece",
      index,
      text: text.slice(index * PIECE_CHARACTERS, (index + 1) * PIECE_CHARACTERS),
    }));
    const waiting = this.outbox.edits.filter(({ type }) => !OPENING.has(type));
    const edits = text ? [...pieces, this.#opening("restore"), ...waiting] : [this.#opening("open")];
    this.outbox.renumber(edits, this.#heard.ack);
  }

  /** @param {string} type */
  #opening(type) {
    return { type, location: this.location, query: type === "open" ? this.#query : "" };
  }
}

/**
 * @param {Record<string, any>} heard
 * @param {Changes} changes
 * @returns {Record<string, any>}
 */
function applied(heard, { patch, ...changes }) {
  const next = changes.whole ? changes : { ...heard, ...changes };
  if (!patch || (!patch.rows.length && patch.count === heard.points.x.length)) return next;
  const patched = (/** @type {"x" | "y" | "label"} */ name) => {
    const column = heard.points[name]?.slice(0, patch.count) ?? null;
    if (column) patch.rows.forEach((row, at) => (column[row] = patch[name][at]));
    return column;
  };
  return { ...next, points: { x: patched("x"), y: patched("y"), label: patched("label") } };
}
