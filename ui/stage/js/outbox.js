// Edits on their way to the server. Streamlit merges reruns, so each edit has a number and is sent
// until it is acknowledged, with one request in flight.

import { isConnected } from "./connection.js";

const RESEND_MS = 2000;
const HOLD_MS = 3000;
const MOST_IN_A_MESSAGE = 200;
/** These ask for something and change no scene, so they do not count as pending. */
const REQUESTS = new Set(["film", "viewport", "work", "qr"]);

export class Outbox {
  /** @type {Edit[]} */
  edits = [];
  session = "";
  /** Set while a stage is on the page. @type {((message: object) => void) | undefined} */
  transmit;
  #numbered = 0;
  #sent = 0;
  #inFlight = false;
  #attempts = 0;
  #timer = 0;
  /** When each edit was made. @type {WeakMap<Edit, number>} */
  #made = new WeakMap();
  #heldUntil = 0;

  /** How long the oldest edit has waited. An answer to the ones before it does not start this anew. */
  get waitedMs() {
    const now = performance.now();
    return now - (this.#made.get(this.edits[0]) ?? now);
  }

  get pending() {
    return this.edits.filter(({ type }) => !REQUESTS.has(type));
  }

  /** @param {Edit} edit */
  push(edit) {
    const last = this.edits.at(-1);
    const joined = last && Number(last.seq) > this.#sent && merged(last, edit);
    if (joined) Object.assign(last, joined);
    else this.edits.push(this.#number(edit));
    // Edits made together travel together.
    queueMicrotask(() => this.flush());
  }

  /**
   * Starts over with a server that does not know this tab. `first` goes before what is still pending.
   * @param {string} session
   * @param {number} ack
   * @param {Edit[]} first
   */
  adopt(session, ack, first) {
    const edits = [...first, ...this.pending];
    this.session = session;
    this.#numbered = this.#sent = ack;
    this.edits = edits.map((edit) => this.#number(edit));
  }

  /** @param {Edit} edit */
  #number(edit) {
    const numbered = { ...edit, seq: ++this.#numbered };
    this.#made.set(numbered, performance.now());
    return numbered;
  }

  /** @param {number} ack */
  acknowledge(ack) {
    this.edits = this.edits.filter(({ seq }) => Number(seq) > ack);
    if (ack >= this.#sent) this.#inFlight = false;
  }

  /** While the page changes, a request from the old one would call the change off. @param {boolean} held */
  hold(held) {
    this.#heldUntil = held ? performance.now() + HOLD_MS : 0;
  }

  /** @param {boolean} [again] */
  flush(again = false) {
    if (this.#inFlight && !again) return;
    clearTimeout(this.#timer);
    if (!this.edits.length) return;
    this.#inFlight = Boolean(this.transmit) && isConnected() && performance.now() > this.#heldUntil;
    this.#timer = window.setTimeout(() => this.flush(true), this.#inFlight ? RESEND_MS : RESEND_MS / 8);
    if (!this.#inFlight) return;
    const edits = this.edits.slice(0, MOST_IN_A_MESSAGE);
    this.#sent = Number(edits.at(-1)?.seq);
    // Streamlit sends no value that it has sent before.
    this.transmit?.({ session: this.session, edits, attempt: ++this.#attempts });
  }
}

/**
 * The fields that let an unsent edit stand for the next one too, if it can.
 * @param {Edit} last
 * @param {Edit} next
 */
function merged(last, next) {
  if (last.type !== next.type) return undefined;
  if (REQUESTS.has(next.type)) return next;
  if (next.gesture === undefined || last.gesture !== next.gesture) return undefined;
  if (next.type === "move") return { to: next.to };
  if (next.type === "add" && last.spots.length < 100) return { spots: [...last.spots, ...next.spots] };
  return next.type === "handle" ? { spots: next.spots } : undefined;
}
