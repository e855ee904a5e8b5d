// Tells which node of a new tree is which of the old one, so that what a viewer typed outlives an edit.

/** @import { PageNode } from "./types.js" */

/** The nodes of two full pages. */
const MAX_KEPT = 1024;

/**
 * A node's key is its component, what it is about, and how many such come before it. A new fill has new keys.
 * @param {PageNode} root
 * @returns {Map<PageNode, {key: string, kind: string}>}
 */
export function identify(root) {
  const identities = new Map();
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {(node: PageNode, fill: string) => void} */
  const visit = (node, fill) => {
    const { name, param, action, prompt, title, fields } = node.props ?? {};
    const kind = JSON.stringify([fill, node.component]);
    const fieldNames = Array.isArray(fields) ? fields.map((field) => field?.name) : [];
    const stem = kind + JSON.stringify([name ?? param ?? action ?? prompt ?? title, fieldNames]);
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    identities.set(node, { key: stem + counts.get(stem), kind });
    node.children?.forEach((child) => visit(child, node.fill ? `${name} ${node.fill}` : fill));
  };
  visit(root, "");
  return identities;
}

/**
 * Gives each node the old entry with its key, or else one of its kind that has just lost its node.
 * The rest are kept for a while, since a half-written save takes nodes away that the next one brings back.
 * @template {{kind: string, isGone?: boolean}} Entry
 * @param {Map<string, Entry>} old
 * @param {{key: string, kind: string}[]} identities
 * @returns {Map<string, Entry>}
 */
export function carryOver(old, identities) {
  const keys = new Set(identities.map(({ key }) => key));
  const lost = [...old].filter(([key]) => !keys.has(key));
  const unclaimed = Map.groupBy(
    lost.map(([, entry]) => entry).filter(({ isGone }) => !isGone),
    ({ kind }) => kind,
  );
  for (const [, entry] of lost) entry.isGone = true;
  const carried = new Map();
  for (const { key, kind } of identities) {
    const entry = old.get(key) ?? unclaimed.get(kind)?.shift();
    if (entry) carried.set(key, Object.assign(entry, { isGone: false }));
  }
  return new Map([...lost.filter(([, { isGone }]) => isGone).slice(-MAX_KEPT), ...carried]);
}
