// Text and figures.

import { h, line } from "../dom.js";
import { LONGEST_FIGURE, runsOf, withWholeFigures } from "../figures.js";
import { fromMarkdown } from "../markdown.js";
import { oneOf, text } from "../values.js";

/** @import { Render } from "../types.js" */

const HEADINGS = /** @type {const} */ (["h1", "h2", "h3", "h4"]);

/** @type {Render} */
export function heading(props) {
  const level = Math.min(Math.max(props.level || 2, 1), HEADINGS.length);
  return h(HEADINGS[level - 1], { class: "au-heading" }, text(props.text));
}

/** @type {Render} */
export function paragraph(props) {
  return h(
    "p",
    { class: "au-text", "data-variant": oneOf(props.variant, ["body", "muted", "mono"]) },
    text(props.text),
  );
}

/** @type {Render} */
export function markdown(props) {
  return fromMarkdown(text(props.body));
}

/** @type {Render} */
export function metric(props) {
  return h(
    "div",
    { "data-trend": oneOf(props.trend, ["flat", "up", "down"]) },
    text(props.label) && figure("au-eyebrow au-metric-label", text(props.label)),
    figure("au-figure", text(props.value)),
    text(props.delta) && figure("au-delta", text(props.delta)),
    line("p", "au-muted", text(props.caption)),
  );
}

/**
 * Returns a line in which no figure breaks. The style sheet makes its type as small as the longest one needs.
 * @param {string} name Its class.
 * @param {string} content
 * @returns {HTMLElement}
 */
function figure(name, content) {
  const runs = runsOf(content);
  const element = h("p", { class: name }, withWholeFigures(runs));
  const longest = runs.reduce((most, run) => Math.max(most, run.length), 1);
  element.style.setProperty("--characters", String(Math.min(longest, LONGEST_FIGURE)));
  return element;
}

/** @type {Render} */
export function badge(props) {
  const variant = oneOf(props.variant, ["default", "secondary", "destructive", "outline"]);
  return h("span", { class: "au-badge", "data-variant": variant }, text(props.text));
}
