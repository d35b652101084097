// Turns sources that arrive as text into ES modules. It imports nothing, because it runs first.

/**
 * Gives each module a blob URL, with its relative imports pointing at the others.
 * @param {Record<string, string>} sources
 * @param {string} entry
 */
export function importSources(sources, entry) {
  /** @type {Record<string, string>} */
  const urls = {};
  /** @type {(name: string) => string} */
  const urlOf = (name) => {
    if (!urls[name]) {
      const code = sources[name].replace(/from "\.\/([\w-]+\.js)"/g, (_, other) => `from "${urlOf(other)}"`);
      const blob = new Blob([code, `\n//# sourceURL=stage/${name}`], { type: "text/javascript" });
      urls[name] = URL.createObjectURL(blob);
    }
    return urls[name];
  };
  return import(urlOf(entry));
}

/** @param {{ sources: Record<string, string>, css: string, plotly: string, katex: string }} cargo */
export async function loadIntoApp({ sources, css, plotly, katex }) {
  if (document.getElementById("separatrix-style")) return;
  const style = Object.assign(document.createElement("style"), { id: "separatrix-style", textContent: css });
  document.head.append(style);
  // Streamlit's bundles lie beside its own script, and browsers keep them for a year.
  const beside = /** @type {HTMLScriptElement} */ (document.querySelector("script[src*='static/js/index']")).src;
  const [stage, typesetter] = await Promise.all([
    importSources(sources, "mount.js"),
    import(new URL(katex, beside).href),
    import(new URL(plotly, beside).href),
  ]);
  window.katex = typesetter.default;
  window.separatrix = stage;
  dispatchEvent(new Event("separatrix"));
}
