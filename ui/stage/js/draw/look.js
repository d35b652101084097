// The page's colours and type size, and styles fitted to them.

/** @typedef {Record<string, string>} Swaps */
/** @typedef {{ ink: string, paper: string, font: string, size: number, scale: number, swaps: Swaps }} Look */

const BASE_SIZE = 14;
export const ALERT = "#d1293d";
export const MUTED = "#66717f";

/**
 * @param {HTMLElement} root
 * @param {Record<string, string>} onDark
 * @returns {Look}
 */
export function lookOf(root, onDark) {
  const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(root);
  const theme = Number(color.match(/\d+/g)?.[1]) > 128 ? "dark" : "light";
  if (root.dataset.theme !== theme) root.dataset.theme = theme;
  const size = parseFloat(fontSize);
  const scale = size > BASE_SIZE + 1 ? (1.15 * size) / BASE_SIZE : 1;
  return { ink: color, paper: backgroundColor, font: fontFamily, size, scale, swaps: theme === "dark" ? onDark : {} };
}

/**
 * @param {string} colour
 * @param {Look} look
 */
export const tint = (colour, look) => look.swaps[colour] ?? colour;

/** @param {Style} style @returns {string} */
export const colourOf = ({ line, marker, fillcolor }) => line?.color ?? marker?.color ?? fillcolor;

/**
 * A copy of a style with the theme's colours, and with thicker lines on a projector.
 * @param {Style} style
 * @param {Look} look
 * @returns {Style}
 */
export function fitted(style, look) {
  return JSON.parse(JSON.stringify(style), (key, value) => {
    if (typeof value === "string") return key === "name" ? plainText(value) : tint(value, look);
    if (key !== "width" && key !== "size") return value;
    return Array.isArray(value) ? value.map((size) => size * look.scale) : value * look.scale;
  });
}

/**
 * Plotly reads its labels as HTML.
 * @param {string} text
 */
export const plainText = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
