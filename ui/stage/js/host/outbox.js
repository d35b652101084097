// Edits on their way to the server. Each has a number, and is kept until the server acknowledges it.

/** Messages that may be under way at once: a fifth of a second of dragging. */
const WINDOW = 12;
const MOST_IN_A_MESSAGE = 200;
const MOST_CHARACTERS = 300_000;
/** These ask for something and change no scene, so they do not count as pending. */
const REQUESTS = new Set(["film", "viewport", "work", "qr", "table", "export", "more", "refresh"]);

export class Outbox {
  /** @type {Edit[]} */
  edits = [];
  numbered = 0;
  /** Edits up to this one may have reached a server, and so must stay as they are. */
  #sealed = 0;
  /** The last edit of each message that is under way on this connection. @type {number[]} */
  #underWay = [];
  /** When each edit was made. @type {WeakMap<Edit, number>} */
  #made = new WeakMap();

  /** How long the oldest edit has waited. An answer to the ones before it does not start this anew. */
  get waitedMs() {
    const now = performance.now();
    return now - (this.#made.get(this.edits[0]) ?? now);
  }

  get pending() {
    return this.edits.filter(({ type }) => !REQUESTS.has(type));
  }

  /** Whether there is something to send, and room for it. */
  get isDue() {
    return this.#underWay.length < WINDOW && this.#unsent.length > 0;
  }

  get #unsent() {
    return this.edits.filter(({ seq }) => Number(seq) > (this.#underWay.at(-1) ?? 0));
  }

  /** @param {Edit} edit */
  push(edit) {
    const last = this.edits.at(-1);
    const joined = last && Number(last.seq) > this.#sealed && merged(last, edit);
    if (joined) return void Object.assign(last, joined);
    const numbered = { ...edit, seq: ++this.numbered };
    this.#made.set(numbered, performance.now());
    this.edits.push(numbered);
  }

  /** The edits for one message. */
  take() {
    const edits = [];
    let characters = 0;
    for (const edit of this.#unsent.slice(0, MOST_IN_A_MESSAGE)) {
      characters += JSON.stringify(edit).length;
      if (edits.length && characters > MOST_CHARACTERS) break;
      edits.push(edit);
    }
    const last = edits.at(-1)?.seq;
    if (last) this.#underWay.push(last);
    this.#sealed = Math.max(this.#sealed, last ?? 0);
    return edits;
  }

  /** After a break, all that is not acknowledged is sent again. */
  rewind() {
    this.#underWay = [];
  }

  /** @param {number} ack */
  acknowledge(ack) {
    this.edits = this.edits.filter(({ seq }) => Number(seq) > ack);
    this.#underWay = this.#underWay.filter((seq) => seq > ack);
    // A duplicated tab learns here how far the first had got.
    this.numbered = Math.max(this.numbered, ack);
  }

  /** Goes on after a reload, with edits that may have arrived. @param {Edit[]} edits @param {number} numbered */
  resume(edits, numbered) {
    this.edits = edits;
    for (const edit of edits) this.#made.set(edit, performance.now());
    this.numbered = this.#sealed = numbered;
  }

  /** Starts over with a server that has seen none of these. @param {Edit[]} edits @param {number} ack */
  renumber(edits, ack) {
    this.resume([], ack);
    this.rewind();
    for (const edit of edits) this.push({ ...edit, seq: undefined });
  }
}

/**
 * The fields that let an unsent edit stand for the next one too, if it can.
 * @param {Edit} last
 * @param {Edit} next
 */
function merged(last, next) {
  if (last.type !== next.type) return undefined;
  if (REQUESTS.has(next.type)) return { ...next, seq: last.seq };
  if (next.gesture === undefined || last.gesture !== next.gesture) return undefined;
  if (next.type === "move") return { to: next.to };
  if (next.type === "control") return { value: next.value };
  if (next.type === "add" && last.spots.length < 100) return { spots: [...last.spots, ...next.spots] };
  return next.type === "handle" ? { spots: next.spots } : undefined;
}
