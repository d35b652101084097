// The points as a table to type in. Typing stays in the tab until one button applies it all.

import { button, el, refill } from "../dom.js";
import { newGesture } from "../input/drag.js";
import { openDialog } from "./dialogs.js";

const ROWS_IN_SIGHT = 8;
const SPARE_ROWS = 2;
const LONGEST_CELL = 200;
const MOST_PASTED_ROWS = 1100;

/**
 * What is typed and not yet applied. `changed` goes by a row's old text, so it holds while the points change.
 * @typedef {{ name: string, data: string, changed: Record<string, string[]>, added: (string[] | null)[] }} Draft
 */
/** @type {(data: string) => Draft} */
const emptyDraft = (data) => ({ name: String(newGesture()), data, changed: {}, added: [] });
export const draft = emptyDraft("");

/** @param {string[]} row */
const hasNumbers = (row) => row.slice(0, -1).some((cell) => cell.trim());

export class Table {
  #head = el("tr");
  #body = el("tbody");
  #grid = el("div", { class: "grid" }, el("table", {}, el("thead", {}, this.#head), this.#body));
  #use = button("Use these points", () => this.#apply(), { kind: "primary" });
  #complaints = el("div", { class: "complaints", role: "alert" });
  #hints = el("div", { class: "hints" });
  #empty = button("Start from an empty table", () => this.#startAfresh());
  element = el(
    "div",
    { class: "controls typing", hidden: "" },
    this.#grid,
    el("div", { class: "beside" }, this.#use, this.#complaints, this.#hints, this.#empty),
  );
  /** Its place under the stage. @type {HTMLElement | undefined} */
  #slot;
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  /** @type {TypingTable | undefined} */
  #table;
  /** A key for each row of the table, by its text and by how many alike come before it. @type {string[]} */
  #keys = [];

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#body.oninput = ({ target }) => this.#type(target, [[/** @type {HTMLInputElement} */ (target).value]]);
    this.#body.onpaste = (event) => this.#paste(event);
    this.#body.onkeydown = (event) => this.#key(event);
  }

  /** @param {HTMLElement} slot */
  fill(slot) {
    this.#slot = slot;
    if (!this.#dialog && this.element.parentElement !== slot) slot.append(this.element);
  }

  openDialog() {
    this.#dialog = openDialog(this.stage.screen.root, "Type the points", this.element);
    this.#dialog.classList.add("wide");
    this.#dialog.addEventListener("close", () => {
      this.#dialog = undefined;
      this.#slot?.append(this.element);
    });
    this.stage.request({ type: "table" });
    this.stage.whenAnswered(() => this.#cell(0, 0)?.focus());
  }

  /** @param {Reply} reply */
  show({ table, complaints, typed }) {
    if (typed === draft.name) {
      Object.assign(draft, emptyDraft(draft.data));
      this.#dialog?.close();
      this.stage.screen.root.scrollIntoView({ block: "end" });
    }
    if (!table) return;
    const lines = complaints.length ? ["Nothing has changed yet.", ...complaints] : [];
    refill(this.#complaints, lines, () => lines.map((line) => el("p", {}, line)));
    if (table !== this.#table) this.#follow(table);
    this.#draw();
  }

  /** @param {TypingTable} table */
  #follow(table) {
    this.#table = table;
    if (table.data !== draft.data) Object.assign(draft, emptyDraft(table.data));
    /** @type {Map<string, number>} */
    const seen = new Map();
    this.#keys = (table.rows ?? []).map((row) => JSON.stringify(row)).map((text) => {
      seen.set(text, (seen.get(text) ?? 0) + 1);
      return `${text} ${seen.get(text)}`;
    });
    // A row whose point has gone meanwhile is kept as a new one.
    for (const [key, row] of Object.entries(draft.changed).filter(([key]) => !this.#keys.includes(key))) {
      delete draft.changed[key];
      if (hasNumbers(row)) draft.added.push(row);
    }
    refill(this.#hints, table.hints, () => table.hints.map((hint) => el("p", { class: "caption" }, hint)));
    const titles = () => ["Row", ...table.titles].map((title) => el("th", { scope: "col", title }, title));
    if (refill(this.#head, table.titles, titles)) this.#body.replaceChildren();
    this.element.hidden = false;
    this.#grid.hidden = this.#use.hidden = !table.rows;
    this.#empty.hidden = table.rows?.length === 0;
  }

  /** The rows as they stand, with the typing. */
  get #rows() {
    const { rows, blank } = /** @type {TypingTable} */ (this.#table);
    const own = (rows ?? []).map((row, at) => draft.changed[this.#keys[at]] ?? row);
    return [...own, ...Array.from(draft.added, (row) => row ?? blank)];
  }

  #draw() {
    const { titles, blank } = /** @type {TypingTable} */ (this.#table);
    const rows = this.#rows;
    const count = Math.max(rows.length + SPARE_ROWS, ROWS_IN_SIGHT);
    while (this.#body.rows.length > count) this.#body.deleteRow(-1);
    for (let row = 0; row < count; row++) {
      if (row === this.#body.rows.length) this.#body.append(rowOf(titles, row + 1));
      this.#body.rows[row].querySelectorAll("input").forEach((input, column) => {
        const cell = (rows[row] ?? blank)[column];
        if (input.value !== cell) input.value = cell;
      });
    }
  }

  /**
   * Writes a block of cells, with its corner in the one given.
   * @param {EventTarget | null} corner
   * @param {string[][]} block
   */
  #type(corner, block) {
    const [top, left] = placeOf(corner);
    const { blank } = /** @type {TypingTable} */ (this.#table);
    const rows = this.#rows;
    block.forEach((cells, down) => {
      const at = top + down;
      const row = (rows[at] ?? blank).map((cell, column) => cells[column - left] ?? cell);
      if (at < this.#keys.length) draft.changed[this.#keys[at]] = row;
      else draft.added[at - this.#keys.length] = row;
    });
    this.#draw();
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const text = event.clipboardData?.getData("text").trimEnd() ?? "";
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const lines = text.split(/\r?\n/, MOST_PASTED_ROWS);
    this.#type(event.target, lines.map((line) => line.split("\t").map((cell) => cell.slice(0, LONGEST_CELL))));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [row, column] = placeOf(event.target);
    /** @type {Record<string, [number, number]>} */
    const moves = { ArrowUp: [row - 1, column], ArrowDown: [row + 1, column], Enter: [row + 1, 0] };
    const cell = moves[event.key] && this.#cell(...moves[event.key]);
    if (!cell) return;
    event.preventDefault();
    cell.select();
    cell.focus();
  }

  /** @param {number} row @param {number} column */
  #cell(row, column) {
    return this.#body.rows[row]?.querySelectorAll("input")[column];
  }

  /** Once the table shows every edit, so that none of them is overwritten. */
  #apply() {
    const { stage } = this;
    const { name } = draft;
    stage.request({ type: "table" });
    stage.whenAnswered(() => name === draft.name && stage.send({ type: "retype", rows: this.#rows, draft: name }));
  }

  #startAfresh() {
    Object.assign(draft, emptyDraft(draft.data));
    this.stage.send({ type: "clear" });
  }
}

/**
 * @param {string[]} titles
 * @param {number} number
 */
function rowOf(titles, number) {
  const attributes = { type: "text", autocomplete: "off", spellcheck: "false", maxlength: String(LONGEST_CELL) };
  const cells = titles.map((title) => el("input", { ...attributes, "aria-label": `${title}, row ${number}` }));
  return el("tr", {}, el("th", { scope: "row" }, String(number)), ...cells.map((cell) => el("td", {}, cell)));
}

/** The row and the column of a cell's input. @param {EventTarget | null} input */
function placeOf(input) {
  const cell = /** @type {HTMLTableCellElement} */ (/** @type {HTMLElement} */ (input).parentElement);
  return [/** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex, cell.cellIndex - 1];
}
