// Lines, bars and areas. The marks are an SVG that stretches, and all text is HTML that does not.

import { h, svg } from "../dom.js";
import { isObject, items, oneOf, own, text } from "../values.js";
import { withTooltip, xAxis } from "./chart-labels.js";

/** @import { Render } from "../types.js" */
/** @typedef {{label: string, colour: number, values: (number | undefined)[]}} Series */

const COLOURS = 5;
const SHORT = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 4 });

/** @type {Render} */
export function chart(props) {
  const points = items(props, "data", { takesNull: true });
  if (points.length === 0 || !props.series?.length) return h("p", { class: "au-empty au-muted" }, "No data to chart.");
  const labels = points.map((point, index) => (props.xKey ? text(reach(point, props.xKey)) : String(index)));
  const series = items(props, "series").map(({ key, label }, index) => ({
    label: text(label, text(key)),
    colour: index % COLOURS,
    values: points.map((point) => number(reach(point, text(key)))),
  }));
  const ticks = ticksFor(series.flatMap(({ values }) => values.filter((value) => value !== undefined)));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  /** @type {(value: number) => number} */
  const y = (value) => (100 * (high - value)) / (high - low);

  const kind = oneOf(props.kind, ["line", "bar", "area"]);
  const marks = series.flatMap((one, index) =>
    kind === "bar" ? bars(one, index, series.length, y) : curves(one, kind, y),
  );
  const rules = svg("path", { class: "au-rule", d: ticks.map((tick) => `M0 ${y(tick)}H${points.length}`).join("") });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${points.length} 100`, preserveAspectRatio: "none", "aria-hidden": "true" },
    rules,
    marks,
  );

  const name = `${kind} chart of ${series.map(({ label }) => label).join(", ")}. The arrow keys read its points.`;
  return h(
    "div",
    { class: "au-chart" },
    h(
      "div",
      { class: "au-y-axis", "aria-hidden": "true" },
      ticks.toReversed().map((tick) => h("span", {}, SHORT.format(tick))),
    ),
    withTooltip(
      h("div", { class: "au-plot", tabindex: 0, role: "group", "aria-label": name }, picture),
      labels,
      series,
    ),
    xAxis(labels, kind === "bar"),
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
 * @returns {number | undefined}
 */
function number(value) {
  const parsed = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof parsed === "number" && Number.isFinite(parsed) ? parsed : undefined;
}

/**
 * About five round numbers that span zero and all values.
 * @param {number[]} values
 * @returns {number[]}
 */
function ticksFor(values) {
  const low = values.reduce((least, value) => Math.min(least, value), 0);
  const high = values.reduce((most, value) => Math.max(most, value), low < 0 ? 0 : Number.MIN_VALUE);
  const rough = high - low > Number.MIN_VALUE ? high / 4 - low / 4 : 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * @param {Series} series
 * @param {number} place
 * @param {number} count
 * @param {(value: number) => number} y
 * @returns {SVGElement[]}
 */
function bars({ values, colour }, place, count, y) {
  const width = 0.72 / count;
  const shapes = values.map((value, index) =>
    value === undefined ? "" : `M${index + 0.14 + place * width} ${y(0)}V${y(value)}h${0.9 * width}V${y(0)}z`,
  );
  return [svg("path", { class: "au-bars", "data-colour": colour, d: shapes.join("") })];
}

/**
 * A missing value leaves a gap, and a point with no neighbour is a dot.
 * @param {Series} series
 * @param {string} kind
 * @param {(value: number) => number} y
 * @returns {SVGElement[]}
 */
function curves({ values, colour }, kind, y) {
  let [line, area, dots] = ["", "", ""];
  values.forEach((value, index) => {
    if (value === undefined) return;
    const [x, starts, ends] = [index + 0.5, values[index - 1] === undefined, values[index + 1] === undefined];
    if (starts && ends) dots += `M${x} ${y(value)}h0`;
    line += starts ? `M${x} ${y(value)}h0` : `L${x} ${y(value)}`;
    area += `${starts ? `M${x} ${y(0)}` : ""}L${x} ${y(value)}${ends ? `V${y(0)}z` : ""}`;
  });
  const below = kind === "area" ? [svg("path", { class: "au-area", "data-colour": colour, d: area })] : [];
  const above = dots ? [svg("path", { class: "au-points", "data-colour": colour, d: dots })] : [];
  return [...below, svg("path", { class: "au-line", "data-colour": colour, d: line }), ...above];
}
