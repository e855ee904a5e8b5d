// Puts an agent's node into one hook of a checked page.

import { check, descendants } from "./check.js";
import { isObject } from "./values.js";

/** @import { Catalog, PageNode } from "./types.js" */

const HOOK = "oap:generative";

let fillsSoFar = 0;

/**
 * A `ui` event is a node itself, or holds one under `node`.
 * @param {unknown} event
 * @returns {unknown}
 */
export function nodeOf(event) {
  if (!isObject(event) || "component" in event || !isObject(event.node)) return event;
  return { ...event.node, id: event.id };
}

/**
 * Returns the page with that hook's children replaced. With any fault, that page is not to be shown.
 * @param {Catalog} catalog
 * @param {PageNode} page
 * @param {string} name
 * @param {unknown} event With null, or with `clear: true`, the hook is emptied.
 * @returns {{tree: PageNode, faults: string[]}}
 */
export function withFill(catalog, page, name, event) {
  const hook = descendants(page).find(({ component, props }) => component === HOOK && props?.name === name);
  if (!hook) return { tree: page, faults: [`the page has no hook named ${JSON.stringify(name)}`] };
  const isClear = event === null || (isObject(event) && event.clear === true);
  const children = isClear ? [] : [check(catalog, nodeOf(event))];
  const allowed = hook.props?.allowedComponents ?? [];
  const faults = children.flatMap(descendants).flatMap(({ component, refusal }) => {
    const isAllowed = !component.startsWith("oap:") && (allowed.includes("*") || allowed.includes(component));
    return refusal ?? (isAllowed ? [] : `the hook does not allow ${component}`);
  });
  const filled = { ...hook, children, fill: isClear ? undefined : `fill ${++fillsSoFar}` };
  /** @type {(node: PageNode) => PageNode} */
  const replaced = (node) => (node === hook ? filled : { ...node, children: node.children?.map(replaced) });
  return { tree: replaced(page), faults };
}
