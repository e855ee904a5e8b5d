// A binding's `select`, such as `items[].name`.

import { isObject } from "./values.js";

/** @import { Reading } from "./types.js" */

/**
 * @param {unknown} result
 * @param {string} selector
 * @returns {Reading}
 */
export function select(result, selector) {
  return walk(result, selector ? selector.split(".") : [], "the result");
}

/**
 * @param {unknown} value
 * @param {string[]} segments
 * @param {string} place
 * @returns {Reading}
 */
function walk(value, [segment, ...rest], place) {
  if (segment === undefined) return { value };
  const key = segment.replace(/\[\]$/, "");
  if (!isObject(value)) return { error: `${place} is not an object, so it has no key "${key}"` };
  if (!Object.hasOwn(value, key)) {
    const keys = Object.keys(value)
      .slice(0, 8)
      .map((known) => `"${known}"`);
    return { error: `${place} has no key "${key}"${keys.length > 0 ? `; it has ${keys.join(", ")}` : ""}` };
  }
  const inner = value[key];
  if (key === segment) return walk(inner, rest, `"${key}"`);
  if (!Array.isArray(inner)) return { error: `"${key}" is not a list` };
  const items = inner.map((item, index) => walk(item, rest, `item ${index} of "${key}"`));
  return items.find((item) => item.error) ?? { value: items.map((item) => item.value) };
}
