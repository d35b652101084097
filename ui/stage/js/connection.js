// The state of Streamlit's connection, read from its markup.

export const isConnected = () => Boolean(document.querySelector("[data-test-connection-state=CONNECTED]"));

/** Streamlit's own alarm would block the plane, where the stage says the same and goes on taking edits. */
export function dismissConnectionAlarm() {
  const dialog = document.querySelector("[data-testid=stDialog]");
  if (!dialog?.textContent?.startsWith("Connection error")) return;
  /** @type {HTMLElement | null} */ (dialog.querySelector("button[aria-label=Close]"))?.click();
}
