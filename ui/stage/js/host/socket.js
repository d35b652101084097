// The line over a WebSocket of our own. Once that has worked, it is opened again after every break.

const RETRY_MS = [250, 3000];
/** The server sends something at least every two seconds while it works. */
const SILENCE_MS = 10_000;
const NEWLINE = 10;

export class Socket {
  hasWorked = false;
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  #lastSign = 0;

  /**
   * @param {URL} url
   * @param {{ opened: () => void, received: (changes: Changes) => void, closed: () => void,
   *   isWaiting: () => boolean }} line
   */
  constructor(url, line) {
    this.url = url.href.replace(/^http/, "ws");
    this.line = line;
    this.#open();
    setInterval(() => this.#checkSilence(), 1000);
  }

  /** @param {Message} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.url));
    const decoder = new TextDecoder();
    let text = "";
    this.#lastSign = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.line.opened();
    socket.onclose = () => this.#drop();
    socket.onmessage = ({ data }) => {
      const bytes = new Uint8Array(data);
      this.#lastSign = performance.now();
      text += decoder.decode(bytes, { stream: true });
      if (bytes.at(-1) !== NEWLINE) return;
      const changes = JSON.parse(text);
      [text, this.#failures, this.hasWorked] = ["", 0, true];
      this.line.received(changes);
    };
  }

  /** A cut line may never say that it is closed. */
  #checkSilence() {
    const now = performance.now();
    if (!this.#socket || (this.#socket.readyState === WebSocket.OPEN && !this.line.isWaiting())) this.#lastSign = now;
    else if (now - this.#lastSign > SILENCE_MS * (1 + this.#failures)) this.#drop();
  }

  #drop() {
    Object.assign(this.#socket ?? {}, { onopen: null, onclose: null, onmessage: null });
    this.#socket?.close();
    this.#socket = undefined;
    this.line.closed();
    // At random, so that a class does not come back all in the same instant.
    const wait = Math.min(RETRY_MS[0] * 2 ** this.#failures, RETRY_MS[1]) * (0.5 + Math.random() / 2);
    this.#failures = Math.min(this.#failures + 1, 4);
    if (this.hasWorked) setTimeout(() => this.#open(), wait);
  }
}
