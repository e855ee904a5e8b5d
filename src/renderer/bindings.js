// Puts bound values in place of props, or finds what stands in for a node until they are there.

import { fillArgs } from "./placeholders.js";
import { messageOf } from "./values.js";

/** @import { Host, PageNode, Props, Reading } from "./types.js" */

export const MAX_BINDINGS = 64;

/**
 * @typedef {object} Resolved
 * @property {Props} props
 * @property {{component: string, props: Props}} [standIn]
 * @property {boolean} [isSample]
 */

/**
 * @param {PageNode} node
 * @param {Record<string, string>} parameters
 * @param {Host["read"]} read
 * @returns {Resolved}
 */
export function resolve(node, parameters, read) {
  const props = node.props ?? {};
  const bindings = Object.entries(node.bindings ?? {});
  /** @type {Reading[]} */
  const readings = bindings.map(([prop, binding]) => {
    try {
      return read?.(binding, prop, node) ?? { isLoading: true };
    } catch (error) {
      return { error: messageOf(error) };
    }
  });
  const unset = bindings.flatMap(([, { source, args }]) =>
    source === "artifact" ? [] : fillArgs(args, parameters).unset,
  );

  const error = readings.find((reading) => reading.error)?.error;
  if (error)
    return { props, standIn: { component: "ap:error", props: { title: "Cannot load this section", body: error } } };
  if (readings.some((reading) => reading.isLoading)) {
    return { props, standIn: { component: "ap:skeleton", props: { label: "Loading…" } } };
  }
  if (unset.length > 0) {
    const body = `This section waits for ${[...new Set(unset)].join(" and ")}.`;
    return { props, standIn: { component: "ap:empty", props: { title: "Make a choice", body } } };
  }
  const values = Object.fromEntries(bindings.map(([prop], index) => [prop, readings[index].value]));
  return { props: { ...props, ...values }, isSample: readings.some((reading) => reading.isSample) };
}
