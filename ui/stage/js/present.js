// Projector mode. It is a class on the page, and the stylesheet does the rest.

const page = document.documentElement;

export const isPresenting = () => page.classList.contains("presenting");

/** @param {boolean} on */
export function present(on) {
  page.classList.toggle("presenting", on);
  page.classList.remove("with-dials");
  // A browser may refuse the full screen. The stage fills the window either way.
  if (on) page.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  dispatchEvent(new Event("separatrix-present"));
}

export function toggleDials() {
  if (isPresenting()) page.classList.toggle("with-dials");
}

/** Escape closes the dials first. */
export function backOut() {
  if (page.classList.contains("with-dials")) toggleDials();
  else if (isPresenting()) present(false);
}

page.classList.toggle("presenting", new URLSearchParams(location.search).get("present") === "1");
// In the full screen the browser keeps Escape for itself.
document.addEventListener("fullscreenchange", () => !document.fullscreenElement && isPresenting() && present(false));

// The dials lie over the stage's own buttons, so a click on what is left of the stage shuts them.
document.addEventListener(
  "pointerdown",
  (event) => {
    if (!page.classList.contains("with-dials") || !(/** @type {Element} */ (event.target).closest(".stage"))) return;
    event.stopPropagation();
    toggleDials();
  },
  { capture: true },
);
