// Turns sources that arrive as text into ES modules. It imports nothing, because it runs first.

/**
 * Gives each module a blob URL, with its relative imports pointing at the others.
 * @param {Record<string, string>} sources by their paths
 * @param {string} entry
 */
export function importSources(sources, entry) {
  /** @type {Record<string, string>} */
  const urls = {};
  /** @type {(path: string) => string} */
  const urlOf = (path) => {
    if (!urls[path]) {
      const resolved = (/** @type {string} */ other) => new URL(other, `file:///${path}`).pathname.slice(1);
      const code = sources[path].replace(/from "(\.[\w./-]+\.js)"/g, (_, other) => `from "${urlOf(resolved(other))}"`);
      const blob = new Blob([code, `\n//# sourceURL=stage/${path}`], { type: "text/javascript" });
      urls[path] = URL.createObjectURL(blob);
    }
    return urls[path];
  };
  return import(urlOf(entry));
}

/**
 * @param {{ sources: Record<string, string>, css: string, plotly: string, katex: string }} contents
 * @param {string} here this script's address
 */
export async function loadIntoApp({ sources, css, plotly, katex }, here) {
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  const libraries = Promise.all([katex, plotly].map((path) => import(new URL(path, here).href)));
  const ready = libraries.then(([typesetter]) => (window.katex = typesetter.default));
  // The line opens, and the first fit is made, while the libraries are still on their way.
  window.separatrixStage = (await importSources(sources, "host/mount.js")).start(new URL(here), ready);
  dispatchEvent(new Event("separatrix"));
}
