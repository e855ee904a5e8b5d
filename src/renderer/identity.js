// Tells which node of a new tree is which of the old one. What a viewer has typed or chosen stays with its node.
//
// Where that cannot be told, the node starts afresh: losing text is better than sending it with another form.

import { own } from "./values.js";
import { registry } from "./registry.js";

/** @import { PageNode } from "./types.js" */

/**
 * The ways to know a node again, from the surest to the loosest.
 * @typedef {object} Identity
 * @property {string} inPlace It is unchanged, and so is the node before it.
 * @property {string} unchanged
 * @property {string} sameSubject It is about the same thing, in containers that are too.
 * @property {string} inAnyFill It is about the same thing, though another fill may have brought it.
 * @property {string} sameAction It could be an author's edit of the other, which has left its action alone.
 * @property {string} sameFields It could be an author's edit of the other, which has left its fields alone.
 */

/** These say what a node is for in all their props, so with another prop they are another node. */
const KNOWN_BY_ALL_PROPS = ["ap:form", "ap:question", "ap:notice"];

/**
 * @param {PageNode} root
 * @returns {Map<PageNode, Identity>} In the order of the page.
 */
export function identify(root) {
  /** @type {Map<PageNode, Identity>} */
  const identities = new Map();
  /** @type {(nodes: PageNode[], fill: string, containers: string) => void} */
  const visit = (nodes, fill, containers) => {
    let before = "";
    let last = "";
    for (const node of nodes) {
      const { component, props = {} } = node;
      const content = JSON.stringify([component, props, node.bindings]);
      const subject = subjectOf(node);
      const fields = Array.isArray(props.fields) ? props.fields.map((field) => field?.name) : [];
      // Equal nodes in a row cannot be told apart by their neighbours.
      if (content !== last) {
        before = last;
        last = content;
      }
      identities.set(node, {
        inPlace: fill + containers + content + before,
        unchanged: fill + containers + content,
        sameSubject: fill + containers + component + subject,
        inAnyFill: containers + component + subject,
        sameAction: fill + component + (props.action ? JSON.stringify(props.action) : content),
        sameFields: fill + component + JSON.stringify(fields),
      });
      visit(node.children ?? [], node.fill ? JSON.stringify([props.name, node.fill]) : fill, containers + subject);
    }
  };
  visit([root], "", "");
  return identities;
}

/**
 * @param {PageNode} node
 * @returns {string} It is empty for a node that is about nothing of its own, such as a stack.
 */
function subjectOf({ component, props = {} }) {
  const isKnownByAll = KNOWN_BY_ALL_PROPS.includes(component) || !own(registry, component);
  const subject = isKnownByAll ? (props.id ?? props) : (props.name ?? props.param ?? props.action ?? props.title);
  return JSON.stringify(subject) ?? "";
}

/**
 * Gives each node the old entry that is surely its own, if there is one.
 * @template {{identity: Identity, isGone: boolean}} Entry
 * @param {Entry[]} old
 * @param {Map<PageNode, Identity>} identities
 * @param {boolean} followsEdits
 * @returns {Map<PageNode, Entry>}
 */
export function carryOver(old, identities, followsEdits) {
  /** @type {(keyof Identity)[]} */
  const ways = ["inPlace", "unchanged", "sameSubject"];
  if (followsEdits) ways.push("sameAction", "sameFields");
  /** @type {Map<PageNode, Entry>} */
  const carried = new Map();
  const unclaimed = new Set(old);
  for (const way of ways) {
    const candidates = [...unclaimed].filter(({ isGone }) => !isGone || way !== "sameFields");
    const entries = Map.groupBy(candidates, ({ identity }) => identity[way]);
    const waiting = [...identities].filter(([node]) => !carried.has(node));
    for (const [key, nodes] of Map.groupBy(waiting, ([, identity]) => identity[way])) {
      const alike = entries.get(key) ?? [];
      // If one of several alike has come or gone, nothing says which.
      if (alike.length !== nodes.length) continue;
      for (const [index, [node]] of nodes.entries()) {
        carried.set(node, alike[index]);
        unclaimed.delete(alike[index]);
      }
    }
  }
  return carried;
}
