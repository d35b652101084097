// Streamlit calls `mount` with every reply. What must outlive a page or a server lives here.

import { progress } from "./lesson.js";
import { Outbox } from "./outbox.js";
import { ghost } from "./plane.js";
import { Stage } from "./stage.js";
import { kept, store } from "./storage.js";
import { keepCellOnEscape, sendTypingFirst } from "./typing.js";

const outbox = new Outbox();
/** @type {Stage | undefined} */
let stage;
/** The scene as the server last confirmed it. @type {Saved | null} */
let saved = null;
Object.assign(ghost, kept?.ghost);
Object.assign(progress, kept?.progress);

/** @param {Component} component */
export function mount({ data, parentElement, setStateValue }) {
  /** @type {Reply} */
  const reply = JSON.parse(new TextDecoder().decode(data));
  if (stage?.parent !== parentElement) {
    stage?.dispose();
    stage = new Stage(parentElement, outbox);
    outbox.hold(false);
  }
  const mounted = stage;
  outbox.transmit = (message) => setStateValue("message", message);
  if (reply.session !== outbox.session) outbox.adopt(reply.session, reply.ack, recovery(reply));
  outbox.acknowledge(reply.ack);
  // The next edits leave first, so that the server works while this reply is drawn.
  outbox.flush();
  if (!outbox.edits.some(({ type }) => type === "restore")) {
    saved = reply.saved;
    stage.show(reply);
  }
  return () => {
    if (stage !== mounted) return;
    stage.dispose();
    stage = outbox.transmit = undefined;
  };
}

/**
 * What to tell a server that does not know this tab: after its restart, or after a reload.
 * @param {Reply} reply
 * @returns {Edit[]}
 */
function recovery({ page, wantsTab, saved: opened }) {
  if (outbox.session) {
    outbox.edits = outbox.edits.filter(({ type }) => type !== "restore" && (saved || !wantsTab));
    return saved || wantsTab ? [{ type: "restore", page, saved }] : [];
  }
  if (!kept?.saved) return wantsTab ? [{ type: "restore", page, saved: null }] : [];
  // After a reload on the list of lessons, the first stage is a lesson's. The user's own points go on its shelf.
  if (opened?.lesson && opened.lesson !== kept.saved.lesson) {
    saved = { ...opened, shelved: kept.saved.shelved ?? kept.saved.scene };
    return [{ type: "restore", page, saved }];
  }
  saved = kept.saved;
  return [{ type: "restore", page, saved }, ...kept.pending];
}

addEventListener("keydown", keepCellOnEscape, { capture: true });
addEventListener("popstate", () => outbox.hold(true));
addEventListener(
  "click",
  (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (link?.origin !== location.origin || link.pathname === location.pathname || link.download) return;
    if (!stage || !sendTypingFirst(event, link, stage)) outbox.hold(true);
  },
  { capture: true },
);

const remember = () => {
  const pending = outbox.pending.filter(({ type }) => type !== "restore");
  if (outbox.session) store({ saved, pending, ghost, progress });
};
addEventListener("pagehide", remember);
// A phone may discard a tab in the background without any further event.
document.addEventListener("visibilitychange", remember);
setInterval(remember, 2000);
