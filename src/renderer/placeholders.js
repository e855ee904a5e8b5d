// Fills parameters and inputs into arguments and prompts.

import { isObject, own } from "./values.js";

/**
 * Replaces each `{"$param": key}`. One without a value stays, and its key is listed.
 * @param {unknown} args
 * @param {Record<string, string>} values
 * @returns {{args: unknown, unset: string[]}}
 */
export function fillArgs(args, values) {
  /** @type {Set<string>} */
  const unset = new Set();
  /** @type {(part: unknown) => unknown} */
  const fill = (part) => {
    if (Array.isArray(part)) return part.map(fill);
    if (!isObject(part)) return part;
    const entries = Object.entries(part);
    const key = own(part, "$param");
    if (entries.length !== 1 || typeof key !== "string") {
      return Object.fromEntries(entries.map(([name, inner]) => [name, fill(inner)]));
    }
    if (!Object.hasOwn(values, key)) unset.add(key);
    return own(values, key) ?? part;
  };
  return { args: fill(args), unset: [...unset] };
}

/**
 * Replaces each `{key}`. One without a value stays as written.
 * @param {string} prompt
 * @param {Record<string, string>} values
 * @returns {string}
 */
export function fillPrompt(prompt, values) {
  return prompt.replace(/\{([^{}]+)\}/g, (written, key) => own(values, key) ?? written);
}
