// Tells which parts of a text must stay on one line.

/** A longer run is no figure, and may break. */
export const LONGEST_FIGURE = 28;

/**
 * Splits a text at each space that has no digit beside it, so that "1 234 567 €" is one run.
 * @param {string} text
 * @returns {string[]}
 */
export function runsOf(text) {
  const runs = text.split(/(?<!\d) (?!\d)|\n/);
  return runs.flatMap((run) => (run.length > LONGEST_FIGURE ? run.split(" ") : run));
}
