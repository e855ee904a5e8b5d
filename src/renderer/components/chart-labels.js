// The text on a chart: the names under its points, and the tooltip. Both are placed by measuring.

import { h } from "../dom.js";

/** @import { Series } from "./chart.js" */

/** The room between two names, and between a tooltip and its point, in pixels. */
const NAME_GAP = 4;
const TOOLTIP_GAP = 10;
/** A bar that is at least this wide gets its name, if need be cut short. */
const NAMED_BAR = 44;
const SIZES = ["12px", "10px"];
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

/**
 * @param {string[]} labels
 * @param {boolean} hasBars
 * @returns {HTMLElement}
 */
export function xAxis(labels, hasBars) {
  const axis = h("div", { class: "au-x-axis", "aria-hidden": "true" });
  const names = shortened(labels);
  new ResizeObserver(() => axis.clientWidth > 0 && placeNames(axis, names, hasBars)).observe(axis);
  return axis;
}

/**
 * Leaves out the part of timestamps that is the same in all.
 * @param {string[]} labels
 * @returns {string[]}
 */
function shortened(labels) {
  if (!labels.every((label) => TIMESTAMP.test(label))) return labels;
  const [days, times] = [labels.map((label) => label.slice(0, 10)), labels.map((label) => label.slice(11, 16))];
  if (new Set(times).size === 1) return days;
  return new Set(days).size === 1 ? times : days.map((day, index) => `${day.slice(5)} ${times[index]}`);
}

/**
 * Shows every name if small type makes them fit, and otherwise as many as fit.
 * @param {HTMLElement} axis
 * @param {string[]} names
 * @param {boolean} hasBars
 */
function placeNames(axis, names, hasBars) {
  const [width, slot] = [axis.clientWidth, axis.clientWidth / names.length];
  const ruler = document.createElement("canvas").getContext("2d");
  const family = getComputedStyle(axis).fontFamily;
  const [normalWidths, smallWidths] = SIZES.map((size) => {
    if (ruler) ruler.font = `${size} ${family}`;
    return names.map((name) => (ruler?.measureText(name).width ?? 0) + NAME_GAP);
  });
  const [normal, small] = [normalWidths, smallWidths].map((all) => all.reduce((most, one) => Math.max(most, one)));
  const showsAll = small <= slot || (hasBars && slot >= NAMED_BAR);
  const every = showsAll ? 1 : Math.min(Math.ceil(Math.min(normal + NAME_GAP, width / 2) / slot), names.length);
  axis.style.fontSize = SIZES[showsAll && normal > slot ? 1 : 0];
  const shown = [];
  // Each name stands in the middle of the points that it speaks for, so none juts out at an end.
  for (let index = Math.floor(every / 2); index + 0.5 + every / 2 <= names.length; index += every) {
    const name = h("span", {}, names[index]);
    name.style.left = `${(index + 0.5) * slot}px`;
    // A name between two short ones may use the room that they leave.
    const neighbour = Math.max(smallWidths[index - 1] ?? slot, smallWidths[index + 1] ?? slot);
    const spare = showsAll && normal > slot ? Math.max(slot - neighbour, 0) : 0;
    name.style.maxWidth = `${every * slot + spare - NAME_GAP}px`;
    shown.push(name);
  }
  axis.replaceChildren(...shown);
}

/**
 * @param {HTMLElement} plot
 * @param {string[]} labels
 * @param {Series[]} series
 * @returns {HTMLElement}
 */
export function withTooltip(plot, labels, series) {
  const tooltip = h("div", { class: "au-tooltip", "aria-live": "polite" });
  const cursor = plot.appendChild(h("div", { class: "au-cursor", hidden: true }, tooltip));
  let current = 0;
  /** @param {number} wanted */
  const show = (wanted) => {
    current = Math.min(Math.max(wanted, 0), labels.length - 1);
    const rows = series.map(({ label, colour, values }) =>
      h("p", {}, h("span", { class: "au-dot", "data-colour": colour }), `${label}: ${values[current] ?? "none"}`),
    );
    tooltip.replaceChildren(h("strong", {}, labels[current]), ...rows);
    const [width, x] = [plot.clientWidth, (plot.clientWidth * (current + 0.5)) / labels.length];
    cursor.hidden = false;
    cursor.style.left = `${x}px`;
    tooltip.style.maxWidth = `min(220px, ${width}px)`;
    const beside = x < width / 2 ? x + TOOLTIP_GAP : x - TOOLTIP_GAP - tooltip.offsetWidth;
    tooltip.style.left = `${Math.max(Math.min(beside, width - tooltip.offsetWidth - 1), 0) - x}px`;
  };
  /** @param {PointerEvent} event */
  const point = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    show(Math.floor(((clientX - left) / width) * labels.length));
  };
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);
  plot.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") show(current + (key === "ArrowLeft" ? -1 : 1));
  });
  plot.addEventListener("focus", () => show(current));
  plot.addEventListener("blur", () => (cursor.hidden = true));
  // A finger leaves as soon as it has tapped, and its tooltip stays until the focus goes.
  plot.addEventListener("pointerleave", ({ pointerType }) => (cursor.hidden ||= pointerType !== "touch"));
  return plot;
}
