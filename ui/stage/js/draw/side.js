// The column beside the plane: the verdict, the step card and the linked panel.

import { showCard, shrinkToFit } from "./card.js";
import { button, el, refill } from "../dom.js";
import { isDragging } from "../input/drag.js";
import { Figure } from "./figure.js";
import { Handles } from "../input/handles.js";
import { handleTrace, showLegend } from "./legend.js";
import { endsOf, tracesAt, unfolded } from "./motion.js";
import { partColours } from "./pointing.js";

const TABS_IN_SIGHT = 3;
const SOON_MS = 40;
const DRAG_MS = 400;

export class Side {
  sentence = el("p", { role: "status", "aria-live": "polite", "data-testid": "verdict" });
  extras = el("div", { class: "extras" });
  suspense = el("p", { class: "cover" }, "How does it end? The verdict is at the last step.");
  verdict = el("div", { class: "verdict" }, this.sentence, this.extras, this.suspense);
  card = el("section", { class: "card step", "data-testid": "step-card", "aria-label": "This step", tabindex: "0" });
  tabs = el("div", { class: "tabs", role: "group", "aria-label": "Linked panels" });
  panelCard = el("section", { class: "card", "data-testid": "panel-card", "aria-label": "Panel", tabindex: "0" });
  chart = el("div", { class: "figure", "data-testid": "panel-chart" });
  legend = el("ul", { class: "legend", "aria-label": "Legend of the panel" });
  caption = el("p", { class: "caption" });
  cover = el("p", { class: "cover" }, "This shows the result. It is back at the last step.");
  linked = el("div", { class: "linked" }, this.tabs, this.cover, this.panelCard, this.chart, this.legend, this.caption);
  element = el("div", { class: "side" }, this.verdict, this.card, this.linked);
  /** @type {{ slug: string, chart: Chart, look: import("./look.js").Look, answered: boolean } | undefined} */
  #open;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {import("./motion.js").Moment | undefined} */
  #moment;
  /** The step card that is shown, or null if it is outdated. @type {Card | null | undefined} */
  #card = null;
  #look = /** @type {import("./look.js").Look} */ (/** @type {unknown} */ (undefined));
  /** @type {Record<string, string>} */
  #colours = {};
  /** @type {object | undefined} */
  #drawn;
  #timer = 0;
  #slug = "";

  /**
   * @param {((edit: Edit) => void) | undefined} send
   * @param {(slug: string) => void} openTab
   */
  constructor(send, openTab) {
    this.send = send;
    this.openTab = openTab;
    /** Until the others are asked for. The offline file shows all its tabs. */
    this.foldsTabs = Boolean(send);
    this.figure = new Figure(this.chart, () => this.#drawChart());
    this.handles = new Handles(this.figure, send);
    const fitAnew = () => this.fitAnew();
    // The verdict's box changes with the column's width and type size, but not with the card's height.
    new ResizeObserver(() => requestAnimationFrame(fitAnew)).observe(this.verdict);
    document.fonts.addEventListener("loadingdone", fitAnew);
  }

  fitAnew() {
    this.card.style.removeProperty("--tallest");
    [this.card, this.panelCard].forEach(shrinkToFit);
  }

  /**
   * @param {Picture} picture
   * @param {string} slug
   * @param {boolean} answered
   * @param {import("./look.js").Look} look
   */
  show({ verdict, notes, tabs, panels, plane }, slug, answered, look) {
    const { send } = this;
    [this.#card, this.#look] = [null, look];
    this.#colours = partColours([...plane.moving, ...plane.still.map(({ style }) => style)]);
    this.verdict.dataset.tone = verdict.tone;
    refill(this.sentence, verdict.text, () => [verdict.text]);
    refill(this.extras, [verdict.offers, notes], () => [
      ...(send ? verdict.offers : []).map(({ label, options }) =>
        button(label, () => send?.({ type: "options", options }), { kind: "offer" }),
      ),
      ...notes.map((note) => el("p", { class: "caption" }, note)),
    ]);
    this.#showTabs(tabs, slug);
    const { chart, card, caption, ofResult } = panels[slug];
    this.linked.classList.toggle("of-result", ofResult);
    // Under a chart of the whole run, the caption sums it up.
    this.caption.classList.toggle("of-result", Boolean(chart?.still.some(({ style }) => style.meta?.steps === "x")));
    this.linked.hidden = !tabs.length;
    this.chart.hidden = this.legend.hidden = !chart;
    refill(this.caption, caption, () => [caption]);
    showCard(this.panelCard, card, look, this.#colours);
    this.#open = chart ? { slug, chart, look, answered } : undefined;
    if (!chart) return;
    const fixed = [...chart.still, ...chart.handles.map(handleTrace)].map(({ style }) => style);
    showLegend(this.legend, [...(chart.surface ? [chart.surface] : []), ...fixed, ...chart.moving], look);
  }

  /**
   * @param {Frame | undefined} frame
   * @param {import("./motion.js").Moment | undefined} moment
   * @param {Card | undefined} card
   * @param {boolean} isAhead whether the run's end is still to come
   */
  draw(frame, moment, card, isAhead) {
    [this.#frame, this.#moment] = [frame, moment];
    if (card !== this.#card) showCard(this.card, (this.#card = card), this.#look, this.#colours);
    this.element.classList.toggle("ahead", isAhead);
    if (moment && this.#open === this.#drawn) return this.#drawMoving();
    if (this.#timer) return;
    // The plane goes to the screen first. New axes are slow to draw, so during a drag they follow seldom.
    const wait = this.#open === this.#drawn || this.handles.held ? 0 : isDragging() ? DRAG_MS : SOON_MS;
    this.#timer = window.setTimeout(() => {
      this.#timer = 0;
      this.#drawChart();
    }, wait);
  }

  /**
   * @param {Picture["tabs"]} tabs
   * @param {string} slug
   */
  #showTabs(tabs, slug) {
    this.foldsTabs &&= !tabs.slice(TABS_IN_SIGHT).some((tab) => tab.slug === slug);
    const shown = this.foldsTabs && tabs.length > TABS_IN_SIGHT + 1 ? tabs.slice(0, TABS_IN_SIGHT) : tabs;
    const unfold = () => {
      this.foldsTabs = false;
      this.#showTabs(tabs, this.#slug);
    };
    const help = tabs.slice(TABS_IN_SIGHT).map(({ title }) => title).join(", ");
    refill(this.tabs, [tabs, shown.length], () => [
      ...shown.map((tab) => button(tab.title, () => this.openTab(tab.slug))),
      ...(shown === tabs ? [] : [button("More panels", unfold, { label: "More…", help, kind: "more" })]),
    ]);
    shown.forEach((tab, index) => (this.tabs.children[index].ariaPressed = String(tab.slug === slug)));
    this.#slug = slug;
  }

  #drawChart() {
    this.#drawn = this.#open;
    if (!this.#open) return;
    const { slug, chart, look, answered } = this.#open;
    // Axes that moved under a dragged handle would feed back into the drag.
    if (!this.handles.held) {
      this.figure.axes = [chart.x, chart.y];
      this.figure.makeRoom(chart.y, look);
    }
    const surface = chart.surface && { ...chart.surface, z: this.#frame?.heights[slug] ?? chart.surface.z };
    this.figure.drawUnder(
      chart.still.filter(({ style }) => !isOnTop(style)),
      look,
      surface,
    );
    this.#drawMoving();
    this.handles.show(chart.handles, answered, look);
  }

  #drawMoving() {
    if (!this.#open) return;
    const [{ slug, chart, look }, frame, moment] = [this.#open, this.#frame, this.#moment];
    const [left, reached] = moment ? endsOf(moment, "chart", ({ step }) => step) : [0, frame?.step ?? -1];
    const step = moment && moment.share < 1 ? Math.min(left, reached) : reached;
    const still = chart.still
      .filter(({ style }) => isOnTop(style))
      .map((trace) => (trace.style.meta.steps ? unfolded(trace, step) : trace));
    const moving = frame
      ? tracesAt(chart.moving, ({ panels }) => panels[slug], frame, moment, { otherwise: "chart" })
      : [];
    this.figure.drawOver([...still, ...moving], look);
  }
}

/** Whether a still trace needs the layer that follows the steps and has the labels. @param {Style} style */
const isOnTop = ({ meta }) => Boolean(meta?.steps || meta?.label);
