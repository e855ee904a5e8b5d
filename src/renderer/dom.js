// Builds elements and text nodes. Nothing here parses markup.

/**
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes
 * @typedef {Node | string | number | false | null | undefined} Part
 */

/**
 * An attribute that is a function, such as `onclick`, becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Part | Part[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Part | Part[])[]} children
 * @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (isGiven(child) && child !== "") element.append(typeof child === "number" ? String(child) : child);
  }
  return element;
}

/**
 * @template T
 * @param {T | false | null | undefined} value
 * @returns {value is T}
 */
function isGiven(value) {
  return value !== false && value !== null && value !== undefined;
}

/**
 * An element that is left out when it would have no text.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} name Its class.
 * @param {string} content
 * @returns {HTMLElement | null}
 */
export function line(tag, name, content) {
  return content ? h(tag, { class: name }, content) : null;
}

let lastId = 0;

/** @returns {string} */
export function newId() {
  return `au-${++lastId}`;
}
