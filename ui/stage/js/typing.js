// Streamlit sends what is typed in the table of points only with its next request, which may never come.

/**
 * A change of page drops the typing, so the link waits for a request to carry it. True if it does wait.
 * @param {MouseEvent} click
 * @param {HTMLAnchorElement} link
 * @param {import("./stage.js").Stage} stage
 */
export function sendTypingFirst(click, link, stage) {
  const plain = click.isTrusted && !(click.ctrlKey || click.metaKey || click.shiftKey);
  if (!plain || !document.querySelector(".st-key-points details[open]")) return false;
  click.preventDefault();
  click.stopPropagation();
  stage.afterRoundTrip(() => link.click());
  return true;
}

/** A cell counts only once it is left, and Escape shuts the dialog before that. @param {KeyboardEvent} event */
export function keepCellOnEscape({ key, target }) {
  const isCell = target instanceof HTMLInputElement && target.closest("[class*=st-key-points-]");
  if (key === "Escape" && isCell) target.blur();
}
