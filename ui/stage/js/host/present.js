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
  if (!isPresenting()) return;
  const isOpen = page.classList.toggle("with-dials");
  /** @type {HTMLElement | null} */
  const dials = document.querySelector("[data-testid=stSidebarUserContent]");
  // The next Tab then reaches the first dial.
  if (isOpen && dials) Object.assign(dials, { tabIndex: -1 }).focus();
  dispatchEvent(new Event("separatrix-present"));
}

/** On a phone the menu lies over the page, and Streamlit leaves it open after a link in it is followed. */
export function shutPhoneMenu() {
  if (!matchMedia("(max-width: 767px)").matches) return;
  const button = "[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
  /** @type {HTMLElement | null} */ (document.querySelector(button))?.click();
}

/** Escape closes the dials first. */
export function backOut() {
  if (page.classList.contains("with-dials")) toggleDials();
  else if (isPresenting()) present(false);
}

page.classList.toggle("presenting", new URLSearchParams(location.search).get("present") === "1");
// In the full screen the browser keeps Escape for itself.
document.addEventListener("fullscreenchange", () => !document.fullscreenElement && isPresenting() && present(false));
