// Reading JSON values as the platform does.

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {unknown} value
 * @returns {value is string | number | boolean}
 */
export function isScalar(value) {
  return ["string", "number", "boolean"].includes(typeof value);
}

/**
 * By own key, so that "constructor" finds nothing.
 * @template T
 * @param {Record<string, T> | undefined} object
 * @param {string} key
 * @returns {T | undefined}
 */
export function own(object, key) {
  return object !== undefined && Object.hasOwn(object, key) ? object[key] : undefined;
}

/**
 * A list or object counts as absent, and "" does not.
 * @param {unknown} value
 * @param {string} [absent]
 * @returns {string}
 */
export function text(value, absent = "") {
  return isScalar(value) ? String(value) : absent;
}

/**
 * An unknown value renders as the default, which is the first choice.
 * @param {unknown} value
 * @param {string[]} choices
 * @returns {string}
 */
export function oneOf(value, choices) {
  return choices.find((choice) => choice === value) ?? choices[0];
}

/**
 * The items of a list prop. Where the platform's component would crash, this throws with the cause.
 * @param {Record<string, any>} props
 * @param {string} name
 * @param {{takesNull?: boolean}} [options]
 * @returns {Record<string, any>[]}
 */
export function items(props, name, { takesNull = false } = {}) {
  const list = props[name] ?? [];
  if (!Array.isArray(list)) {
    const keys = isObject(list)
      ? Object.keys(list)
          .slice(0, 8)
          .map((key) => JSON.stringify(key))
      : [];
    const found = isObject(list) ? `an object with ${keys.join(", ") || "no keys"}` : `a ${typeof list}`;
    throw new TypeError(`${name} needs a list, but its binding gives ${found}; check its select`);
  }
  if (!takesNull && list.includes(null)) throw new TypeError(`${name}[${list.indexOf(null)}] is null`);
  return list;
}

/**
 * @param {unknown} error Anything can be thrown.
 * @returns {string}
 */
export function messageOf(error) {
  return (error instanceof Error && error.message) || String(error);
}
