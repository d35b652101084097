// Keeps Streamlit's page, the visitor's and the address together, whichever of them moves first.

import { followInAddress, hostQuery, lessonIn } from "./address.js";
import { shutPhoneMenu } from "./present.js";

const PATIENCE_MS = 3000;
const RUN_MS = 300;
const WITHOUT_SIDEBAR = ["start", "lessons"];

export class Navigation {
  /** @type {string[]} */
  #locations = [];
  /** Where Streamlit was at its last rerun. */
  #shown = "";
  /** Until then, Streamlit is taken to be on its way to the line's location. */
  #dueBy = 0;

  /**
   * @param {URL} root
   * @param {import("./line.js").Line} line
   * @param {import("./channel.js").Channel} channel
   */
  constructor(root, line, channel) {
    this.root = root;
    this.line = line;
    this.channel = channel;
    channel.isHeld = () => this.#isUnderWay;
    // The picture need not wait for Streamlit: the server hears of a link as it is clicked.
    addEventListener("click", (event) => this.#onClick(event), { capture: true });
    addEventListener("popstate", ({ isTrusted }) => isTrusted && this.#tellServer(this.#locationOf(location)));
  }

  get #isUnderWay() {
    return performance.now() < this.#dueBy;
  }

  /** @param {ScriptState} state */
  hear({ location, locations }) {
    const before = this.#shown;
    [this.#shown, this.#locations] = [location, locations];
    if (location !== before) {
      // For the stylesheets. With :has() on a part around the stage, every frame would restyle the page.
      document.documentElement.dataset.location = location;
      shutPhoneMenu();
    }
    if (!before) return;
    // Streamlit keeps an emptied sidebar until the run after the one that emptied it has ended.
    if (WITHOUT_SIDEBAR.includes(location) && !WITHOUT_SIDEBAR.includes(before)) {
      setTimeout(() => this.channel.rerun(), RUN_MS);
    }
    if (location === this.line.location) this.#dueBy = 0;
    else if (this.#isUnderWay) return;
    else if (location === before) this.#moveStreamlit();
    else this.#tellServer(location, before === "lessons" ? lessonIn(window.location) : null);
    if (this.line.reply) this.#showAddress(this.line.reply);
  }

  /** A lesson, a scene file, a key or an undo may have taken the visitor elsewhere. @param {Reply} reply */
  follow(reply) {
    if (reply.location !== this.line.location && !this.line.outbox.pending.length) {
      this.line.location = reply.location;
      this.#moveStreamlit();
    }
    this.#showAddress(reply);
  }

  /** @param {Reply} reply */
  #showAddress(reply) {
    if (reply.location === this.#locationOf(location) && reply.location !== "lessons") followInAddress(reply.address);
  }

  /** @param {MouseEvent} click */
  #onClick({ target, ctrlKey, metaKey, shiftKey }) {
    const link = /** @type {Element} */ (target).closest("a");
    if (link?.origin !== location.origin || link.target === "_blank" || ctrlKey || metaKey || shiftKey) return;
    this.#tellServer(this.#locationOf(link), lessonIn(link));
  }

  /**
   * @param {string | undefined} location
   * @param {string | null} [lesson]
   */
  #tellServer(location, lesson) {
    if (!location || location === this.line.location) return;
    this.line.location = location;
    this.#dueBy = location === this.#shown ? 0 : performance.now() + PATIENCE_MS;
    this.line.send(lesson ? { type: "lesson", slug: lesson } : { type: "go", location });
  }

  /** Streamlit follows the address, as it does after Back. */
  #moveStreamlit() {
    const wanted = this.line.location;
    this.#dueBy = performance.now() + PATIENCE_MS;
    if (wanted !== this.#locationOf(location)) {
      const address = new URL(wanted === "start" ? "." : wanted, this.root);
      history.pushState({}, "", Object.assign(address, { search: hostQuery() }));
    }
    dispatchEvent(new PopStateEvent("popstate"));
  }

  /** @param {{ pathname: string }} address */
  #locationOf({ pathname }) {
    const slug = [pathname, `${pathname}/`].includes(this.root.pathname) ? "start" : pathname.split("/").at(-1);
    return this.#locations.find((known) => known === slug);
  }
}
