// Hands a chart to Chart.js, which is loaded only by a page that has one.

import { h } from "../dom.js";
import { namesFor, shortened } from "./chart-names.js";

/** @import { Chart, ChartConfiguration, ScaleOptions } from "chart.js" */
/** @import { Plot } from "./chart.js" */

const COLOURS = 5;
const FONT_SIZE = 11;
/** Every bar of a chart is named if it has no more than this many, and so is every point of a line that has the room. */
const ALL_NAMED = 12;
/** A longer chart has one name for this many pixels. */
const ROOM_FOR_NAME = 60;
/** Upright names need this many pixels each, beside about this many for the axis of the values. */
const UPRIGHT_PITCH = 10;
const VALUE_AXIS = 56;
/** Chart.js gives upright names half of the chart's height, and would cut off what is longer. */
const UPRIGHT_NAME = 105;
/** In a narrow chart, Chart.js leaves a few pixels too little for the start of a slanted first name. */
const SLANT_MARGIN = 16;

const ON_AXIS = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 4 });
const IN_TOOLTIP = new Intl.NumberFormat(undefined, {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});

/**
 * @param {number | null} value
 * @returns {string}
 */
export function rounded(value) {
  return value === null ? "none" : IN_TOOLTIP.format(value);
}

/**
 * Draws a chart whenever its frame has a new size or new colours, and frees it while the frame is not shown.
 * @param {HTMLElement} frame
 * @param {Plot} plot
 */
export function keepDrawn(frame, plot) {
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Chart | undefined} */
  let drawn;
  const draw = async () => {
    const library = await import("../vendor/chart.js").catch(() => undefined);
    drawn?.destroy();
    drawn = undefined;
    scheme.removeEventListener("change", draw);
    if (frame.clientWidth === 0) return;
    if (!library)
      return frame.replaceChildren(h("p", { class: "au-empty au-muted" }, "The chart could not be loaded."));
    const canvas = h("canvas", { width: frame.clientWidth, height: frame.clientHeight });
    frame.replaceChildren(canvas);
    drawn = new library.Chart(canvas, configuration(plot, frame, canvas));
    scheme.addEventListener("change", draw);
  };
  new ResizeObserver(draw).observe(frame);
}

/**
 * @param {Plot} plot
 * @param {HTMLElement} frame
 * @param {HTMLCanvasElement} canvas
 * @returns {ChartConfiguration<"bar" | "line">}
 */
function configuration({ kind, labels, series }, frame, canvas) {
  const font = { family: getComputedStyle(frame).fontFamily, size: FONT_SIZE };
  const ruler = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(room: number) => (name: string) => boolean} */
  const fitsIn = (room) => (name) => {
    ruler.font = `${font.size}px ${font.family}`;
    return ruler.measureText(name).width <= room;
  };
  // Where even upright names would overlap, the bars lie on their side with the names at the left.
  const isSideways = kind === "bar" && labels.length <= ALL_NAMED && !fitUpright(labels.length, frame.clientWidth);
  const named = isSideways ? [...labels.keys()] : namedPoints(labels.length, frame.clientWidth);
  const roomBelow = Math.max(UPRIGHT_NAME, (0.7 * frame.clientWidth) / named.length);
  const room = isSideways ? 0.5 * frame.clientWidth - FONT_SIZE : roomBelow;
  const names = namesFor(
    named.map((index) => labels[index]),
    fitsIn(room),
  );
  const fitsTooltip = fitsIn(0.8 * frame.clientWidth);
  const color = resolved(frame, "var(--au-muted)");

  const datasets = series.map(({ label, values }, index) => {
    const colour = `var(--au-colour-${index % COLOURS})`;
    return {
      label: shortened(label, fitsIn(0.4 * frame.clientWidth)),
      data: values,
      borderColor: resolved(frame, colour),
      backgroundColor: resolved(frame, kind === "area" ? `color-mix(in srgb, ${colour} 16%, transparent)` : colour),
      hoverBackgroundColor: resolved(frame, colour),
      borderWidth: kind === "bar" ? 0 : 2.5,
      fill: kind === "area",
      // A point that has no neighbour is on no line, so it needs a dot.
      pointRadius: values.map((_, at) => ((values[at - 1] ?? values[at + 1] ?? null) === null ? 4 : 0)),
    };
  });
  /** @type {ScaleOptions<"category">} */
  const nameAxis = {
    grid: { display: false },
    afterBuildTicks: (axis) => (axis.ticks = named.map((value) => ({ value }))),
    afterFit: (axis) => (axis.paddingLeft += axis.labelRotation > 0 ? SLANT_MARGIN : 0),
    ticks: { color, font, autoSkip: false, maxRotation: 90, callback: (_, index) => names[index] },
  };
  /** @type {ScaleOptions<"linear">} */
  const valueAxis = {
    beginAtZero: true,
    border: { display: false },
    grid: { color: resolved(frame, "var(--au-border)") },
    ticks: { color, font, maxTicksLimit: 6, callback: (value) => ON_AXIS.format(Number(value)) },
  };
  return {
    type: kind === "bar" ? "bar" : "line",
    data: { labels, datasets },
    options: {
      responsive: false,
      animation: false,
      indexAxis: isSideways ? "y" : "x",
      interaction: { mode: "index", intersect: false, axis: isSideways ? "y" : "x" },
      scales: isSideways ? { x: valueAxis, y: nameAxis } : { x: nameAxis, y: valueAxis },
      plugins: {
        tooltip: {
          titleFont: font,
          bodyFont: font,
          callbacks: {
            title: ([item]) => shortened(labels[item?.dataIndex] ?? "", fitsTooltip),
            label: ({ dataset, parsed }) => `${dataset.label}: ${rounded(isSideways ? parsed.x : parsed.y)}`,
          },
        },
      },
    },
  };
}

/**
 * Returns the positions of the points that get a name. The first and the last are always among them.
 * @param {number} count
 * @param {number} width
 * @returns {number[]}
 */
function namedPoints(count, width) {
  const namesAll = count <= ALL_NAMED && fitUpright(count, width);
  const named = namesAll ? count : Math.min(count, Math.max(2, Math.floor(width / ROOM_FOR_NAME)));
  return Array.from({ length: named }, (_, index) => Math.round((index * (count - 1)) / Math.max(named - 1, 1)));
}

/**
 * Whether so many upright names fit side by side under a chart.
 * @param {number} count
 * @param {number} width
 * @returns {boolean}
 */
function fitUpright(count, width) {
  return VALUE_AXIS + count * UPRIGHT_PITCH <= width;
}

/**
 * Returns a colour of the theme in a form that a canvas takes.
 * @param {HTMLElement} frame
 * @param {string} colour
 * @returns {string}
 */
function resolved(frame, colour) {
  frame.style.outlineColor = colour;
  return getComputedStyle(frame).outlineColor;
}
