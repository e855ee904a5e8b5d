// Lines, bars and areas. The marks are an SVG that stretches, and all text is HTML that does not.

import { h, svg } from "../dom.js";
import { isObject, items, oneOf, own, text } from "../values.js";

/** @import { Render } from "../types.js" */
/** @typedef {{label: string, colour: number, values: (number | undefined)[]}} Series */

const COLOURS = 5;
/** What fits under a chart on the narrowest screen. */
const X_AXIS_CHARACTERS = 40;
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

  const longest = labels.reduce((most, label) => Math.max(most, label.length), 1);
  const every = Math.ceil(points.length / Math.max(Math.floor(X_AXIS_CHARACTERS / (longest + 2)), 2));
  const xLabels = labels.flatMap((label, index) => {
    if (index % every !== 0) return [];
    const element = h("span", {}, label);
    element.style.left = `${(100 * (index + 0.5)) / points.length}%`;
    element.style.maxWidth = `${(100 * every) / points.length}%`;
    return element;
  });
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
    h("div", { class: "au-x-axis", "aria-hidden": "true" }, xLabels),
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
 * A missing value leaves a gap.
 * @param {Series} series
 * @param {string} kind
 * @param {(value: number) => number} y
 * @returns {SVGElement[]}
 */
function curves({ values, colour }, kind, y) {
  let [line, area] = ["", ""];
  values.forEach((value, index) => {
    if (value === undefined) return;
    const [x, starts, ends] = [index + 0.5, values[index - 1] === undefined, values[index + 1] === undefined];
    // "h0" makes a lone point show as a dot.
    line += starts ? `M${x} ${y(value)}h0` : `L${x} ${y(value)}`;
    area += `${starts ? `M${x} ${y(0)}` : ""}L${x} ${y(value)}${ends ? `V${y(0)}z` : ""}`;
  });
  const below = kind === "area" ? [svg("path", { class: "au-area", "data-colour": colour, d: area })] : [];
  return [...below, svg("path", { class: "au-line", "data-colour": colour, d: line })];
}

/**
 * @param {HTMLElement} plot
 * @param {string[]} labels
 * @param {Series[]} series
 * @returns {HTMLElement}
 */
function withTooltip(plot, labels, series) {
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
    cursor.style.left = `${(100 * (current + 0.5)) / labels.length}%`;
    cursor.toggleAttribute("data-flipped", current >= labels.length / 2);
    cursor.hidden = false;
  };
  plot.addEventListener("pointermove", ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    show(Math.floor(((clientX - left) / width) * labels.length));
  });
  plot.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") show(current + (key === "ArrowLeft" ? -1 : 1));
  });
  plot.addEventListener("focus", () => show(current));
  for (const name of ["pointerleave", "blur"]) plot.addEventListener(name, () => (cursor.hidden = true));
  return plot;
}
