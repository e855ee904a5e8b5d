// Text and figures.

import { h, line } from "../dom.js";
import { fromMarkdown } from "../markdown.js";
import { oneOf, text } from "../values.js";

/** @import { Render } from "../types.js" */

const HEADINGS = /** @type {const} */ (["h1", "h2", "h3", "h4"]);
/** A longer word is no figure, and may break. */
const LONGEST_FIGURE = 22;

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
  const longest = text(props.value)
    .split(/[ \n]/)
    .reduce((most, word) => Math.max(most, word.length), 1);
  const figure = h("p", { class: "au-figure", "data-long": longest > LONGEST_FIGURE }, text(props.value));
  figure.style.setProperty("--characters", String(Math.min(longest, LONGEST_FIGURE)));
  return h(
    "div",
    { "data-trend": oneOf(props.trend, ["flat", "up", "down"]) },
    line("p", "au-eyebrow", text(props.label)),
    figure,
    line("p", "au-delta", text(props.delta)),
    line("p", "au-muted", text(props.caption)),
  );
}

/** @type {Render} */
export function badge(props) {
  const variant = oneOf(props.variant, ["default", "secondary", "destructive", "outline"]);
  return h("span", { class: "au-badge", "data-variant": variant }, text(props.text));
}
