// Lines, bars and areas. Chart.js draws them, and a table gives their values to screen readers.

import { h } from "../dom.js";
import { isObject, items, oneOf, own, text } from "../values.js";
import { keepDrawn, rounded } from "./chart-canvas.js";

/** @import { Render } from "../types.js" */

/**
 * @typedef {{label: string, values: (number | null)[]}} Series
 * @typedef {{kind: string, labels: string[], series: Series[]}} Plot
 */

/** @type {Render} */
export function chart(props) {
  const points = items(props, "data", { takesNull: true });
  if (points.length === 0 || !props.series?.length) return h("p", { class: "au-empty au-muted" }, "No data to chart.");
  /** @type {Plot} */
  const plot = {
    kind: oneOf(props.kind, ["line", "bar", "area"]),
    labels: points.map((point, index) => (props.xKey ? text(reach(point, props.xKey)) : String(index))),
    series: items(props, "series").map(({ key, label }) => ({
      label: text(label, text(key)),
      values: points.map((point) => number(reach(point, text(key)))),
    })),
  };
  const frame = h("div", { class: "au-plot", "aria-hidden": "true" });
  keepDrawn(frame, plot);
  return h("div", { class: "au-chart" }, frame, h("div", { class: "au-unseen" }, valueTable(plot, text(props.xKey))));
}

/**
 * @param {Plot} plot
 * @param {string} xKey
 * @returns {HTMLElement}
 */
function valueTable({ kind, labels, series }, xKey) {
  const headers = [xKey || "Point", ...series.map(({ label }) => label || "Value")];
  const head = h("tr", {}, ...headers.map((header) => h("th", { scope: "col" }, header)));
  const rows = labels.map((label, index) => {
    const cells = series.map(({ values }) => h("td", {}, rounded(values[index])));
    return h("tr", {}, h("th", { scope: "row" }, label || "Unnamed"), cells);
  });
  return h(
    "table",
    {},
    h("caption", {}, `The values of this ${kind} chart`),
    h("thead", {}, head),
    h("tbody", {}, rows),
  );
}

/**
 * @param {unknown} point
 * @param {string} key With dots, it reaches into nested objects.
 * @returns {unknown}
 */
function reach(point, key) {
  /** @type {(value: unknown, step: string) => unknown} */
  const inside = (value, step) => (isObject(value) ? own(value, step) : undefined);
  return inside(point, key) ?? key.split(".").reduce(inside, point);
}

/**
 * @param {unknown} value
 * @returns {number | null}
 */
function number(value) {
  const parsed = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof parsed === "number" && Number.isFinite(parsed) ? parsed : null;
}
