// The parts of index.html.

/**
 * @template {HTMLElement} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [kind]
 * @returns {E}
 */
export function part(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`index.html lacks #${id}`);
  return /** @type {E} */ (element);
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Fills a part, unless it shows this data already: that would take the focus and the selection away.
 * @template T
 * @param {HTMLElement} element
 * @param {T} data
 * @param {(data: T) => (Node | string)[]} draw
 */
export function update(element, data, draw) {
  const signature = JSON.stringify(data);
  if (shown.get(element) === signature) return;
  shown.set(element, signature);
  element.replaceChildren(...draw(data));
}
