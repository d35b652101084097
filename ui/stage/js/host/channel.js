// The way to Streamlit's script, through a component's state. Each change of it is a rerun.
// It is also the line's transport where no WebSocket of ours gets through.

const RESEND_MS = 1000;

export class Channel {
  /** @type {(changes: Changes) => void} */
  received = () => {};
  isDown = false;
  /** While the page changes, a rerun for the old one would call the change off. */
  isHeld = () => false;
  /** @type {Component | undefined} */
  #component;
  /** @type {ScriptState | undefined} */
  #state;
  /** @type {{ number: number, token?: string, message?: Message & { id: number } }} */
  #said = { number: 0 };
  #wantsDialog = false;
  #attempts = 0;
  #timer = 0;
  #lastReply = "";

  constructor() {
    new MutationObserver(() => this.#closeConnectionDialog()).observe(document.body, { childList: true });
  }

  /** @param {Component} component @returns {ScriptState} */
  hear(component) {
    /** @type {ScriptState} */
    const state = JSON.parse(new TextDecoder().decode(component.data));
    [this.#component, this.#state, this.isDown] = [component, state, false];
    if (state.heard >= this.#said.number) this.#wantsDialog = false;
    // Every rerun brings the last reply again.
    const key = `${this.#said.message?.id} ${state.reply?.token} ${state.reply?.number}`;
    if (state.reply && state.heard >= (this.#said.message?.id ?? Infinity) && key !== this.#lastReply) {
      this.#lastReply = key;
      queueMicrotask(() => state.reply && this.received(state.reply));
    }
    return state;
  }

  /** @param {Message | undefined} message */
  send(message) {
    this.#say({ message: message && { ...message, id: this.#said.number + 1 } });
  }

  /** Tells the script which visitor this is. @param {string} token */
  identify(token) {
    if (token !== this.#said.token) this.#say({ token });
  }

  /** Has the script show the scene anew, if it shows any of it. @param {string} revision */
  catchUp(revision) {
    const state = this.#state;
    if (state?.follows && state.revision !== revision && state.heard >= this.#said.number) this.#say({});
  }

  rerun() {
    this.#say({});
  }

  openDialog() {
    this.#wantsDialog = true;
    this.#say({});
  }

  /** @param {object} changes */
  #say(changes) {
    this.#said = { ...this.#said, ...changes, number: this.#said.number + 1 };
    // What is said together is one rerun.
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#transmit());
  }

  /** Until the script has heard it: Streamlit drops a rerun while it is not connected. */
  #transmit() {
    if ((this.#state?.heard ?? 0) >= this.#said.number) return;
    const isHeld = this.isHeld();
    this.#timer = window.setTimeout(() => this.#transmit(), isHeld ? 30 : RESEND_MS);
    if (isHeld) return;
    // Streamlit sends no value that it has sent before.
    this.#component?.setStateValue("said", { ...this.#said, attempt: ++this.#attempts });
    if (this.#wantsDialog) this.#component?.setTriggerValue("dialog", true);
  }

  /** Streamlit's own dialog would block the plane, where the stage says the same and goes on taking edits. */
  #closeConnectionDialog() {
    const dialog = document.querySelector("[data-testid=stDialog]");
    if (!dialog?.textContent?.startsWith("Connection error")) return;
    /** @type {HTMLElement | null} */ (dialog.querySelector("button[aria-label=Close]"))?.click();
    this.isDown = true;
    this.#say({});
  }
}
