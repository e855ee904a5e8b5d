// Shortens the names under a chart, so that those which differ still look different.

/** @typedef {(name: string) => boolean} Fits */

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;
/** No more than this many characters of a name are ever shown. */
const LONGEST = 120;

/**
 * @param {string[]} labels
 * @param {Fits} fits
 * @returns {string[]}
 */
export function namesFor(labels, fits) {
  const different = [...new Set(labels)];
  /** @type {(label: string) => string} */
  const numbered = (label) => `${different.indexOf(label) + 1}. ${label}`;
  const forms = [
    ...timeForms(labels),
    labels,
    withoutCommonWords(labels),
    withoutSharedStart(labels),
    labels.map(numbered),
  ];
  const attempts = forms.map((form) => form.map((name) => shortened(name, fits)));
  return attempts.find((names) => new Set(names).size === different.length) ?? labels;
}

/**
 * Takes out the middle of a name until it fits. Its last word stays whole if it can, since that is often a date or a number.
 * @param {string} name
 * @param {Fits} fits
 * @returns {string}
 */
export function shortened(name, fits) {
  const characters = [...name];
  if (characters.length <= LONGEST && fits(name)) return name;
  const lastWord = name.slice(name.lastIndexOf(" ") + 1);
  const keepsLastWord = lastWord.length < Math.min(name.length, LONGEST) && fits(`${characters[0]}…${lastWord}`);
  let short = "…";
  const longest = Math.min(characters.length, LONGEST);
  for (let kept = 1; kept < longest; kept++) {
    const end = keepsLastWord ? lastWord : characters.slice(-kept).join("");
    const longer = `${characters.slice(0, kept).join("")}…${end}`;
    if ([...longer].length > longest || !fits(longer)) break;
    short = longer;
  }
  return short;
}

/**
 * Returns the ways to write timestamps, from the shortest to the longest.
 * @param {string[]} labels
 * @returns {string[][]}
 */
function timeForms(labels) {
  if (!labels.every((label) => TIMESTAMP.test(label))) return [];
  /** @type {(start: number, end: number) => string[]} */
  const part = (start, end) => labels.map((label) => label.slice(start, end).replace("T", " "));
  const days = part(0, 10);
  const start = new Set(days).size === 1 ? 11 : 5;
  const isOneTimeOfDay = new Set(part(11, 16)).size === 1;
  return [...(isOneTimeOfDay ? [days] : []), part(start, 16), part(start, 19), part(start, 23)];
}

/**
 * Leaves out the words that more than half of the names have.
 * @param {string[]} labels
 * @returns {string[]}
 */
function withoutCommonWords(labels) {
  const wordSets = labels.map((label) => new Set(label.split(" ")));
  /** @type {(word: string) => boolean} */
  const isCommon = (word) => 2 * wordSets.filter((words) => words.has(word)).length > labels.length;
  return labels.map((label) => {
    const words = label.split(" ");
    if (words.every(isCommon)) return label;
    const withGaps = words.map((word) => (isCommon(word) ? "…" : word)).join(" ");
    return withGaps.replace(/ ?(… ?)+/g, "…");
  });
}

/**
 * @param {string[]} labels
 * @returns {string[]}
 */
function withoutSharedStart(labels) {
  const all = labels.map((label) => [...label]);
  const shared = all[0].findIndex((character, index) => all.some((other) => other[index] !== character));
  return shared > 0 ? all.map((characters) => `…${characters.slice(shared).join("")}`) : labels;
}
