// Keeps each figure in a text on one line.

import { h } from "./dom.js";

/** A longer run is no figure, and may break. */
export const LONGEST_FIGURE = 28;
/** A word of up to this length counts as the unit of the number before it, such as "kr" or "%". */
const LONGEST_UNIT = 3;
/** A currency or a sign may stand before a number. */
const PREFIX = /^([A-Z]{3}|[-\p{S}]{1,2})$/u;

/**
 * Splits a text into its words, but keeps a figure such as "1 234 567 €" together as one run.
 * @param {string} text
 * @returns {string[]}
 */
export function runsOf(text) {
  /** @type {string[][]} */
  const runs = [];
  let before = "";
  for (const word of text.split(/[ \n]/)) {
    if (belongTogether(before, word)) runs[runs.length - 1].push(word);
    else runs.push([word]);
    before = word;
  }
  return runs.flatMap((words) => {
    const run = words.join(" ");
    return run.length > LONGEST_FIGURE ? words : run;
  });
}

/**
 * Returns the runs as the content of an element, with each figure in a span that does not wrap.
 * @param {string[]} runs
 * @returns {(HTMLElement | string)[]}
 */
export function withWholeFigures(runs) {
  const parts = runs.flatMap((run) => [" ", isFigure(run) ? h("span", { class: "au-short" }, run) : run]);
  return parts.slice(1);
}

/**
 * @param {string} run
 * @returns {boolean}
 */
export function isFigure(run) {
  return run.length <= LONGEST_FIGURE && /\d/.test(run);
}

/**
 * Whether two words that follow each other are parts of one figure.
 * @param {string} before
 * @param {string} after
 * @returns {boolean}
 */
function belongTogether(before, after) {
  const startsWithDigit = /^\d/.test(after);
  if (/\d$/.test(before)) return startsWithDigit || after.length <= LONGEST_UNIT;
  return startsWithDigit && PREFIX.test(before);
}
