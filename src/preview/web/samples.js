// Plain values for bindings that have no data, made from what the page says of them.

import { isObject, own, text } from "../../renderer/values.js";

/** @import { PageNode, PropRule, Props } from "../../renderer/types.js" */
/** @import { Action } from "./server.js" */

const NUMBERS = [12, 19, 15, 26, 22, 31];

/**
 * @param {PageNode} node
 * @param {string} prop
 * @param {PropRule | undefined} rule
 * @param {Record<string, Action>} actions
 * @returns {unknown}
 */
export function sample({ component, props = {} }, prop, rule, actions) {
  /** @type {(list: unknown) => string[]} */
  const keysOf = (list) => (Array.isArray(list) ? list.filter(isObject).map(({ key }) => text(key)) : []);
  switch (`${component} ${prop}`) {
    case "ap:table rows": {
      const keys = [...keysOf(props.columns), ...(own(actions, text(props.rowAction))?.inputs ?? [])];
      return [1, 2, 3].map((row) => Object.fromEntries(keys.map((key) => [key, `${key} ${row}`])));
    }
    case "ap:chart data":
      return NUMBERS.map((_, point) => {
        const values = keysOf(props.series).map((key, series) => [key, NUMBERS[(point + 2 * series) % NUMBERS.length]]);
        return Object.fromEntries([[text(props.xKey), `${text(props.xKey)} ${point + 1}`], ...values]);
      });
    case "ap:select options":
      return props.options?.length
        ? props.options
        : [props.value || "sample-1", "sample-2", "sample-3"].map((value) => ({ value }));
    case "ap:steps steps":
      return ["done", "active", "upcoming"].map((state, index) => ({
        id: `step-${index + 1}`,
        label: `Step ${index + 1}`,
        state,
      }));
    case "ap:metric value":
      return "42";
    case "ap:session_view sessionRef":
      return "sample/session";
    default:
      return byRule(prop, rule);
  }
}

/**
 * @param {string} name
 * @param {PropRule | undefined} rule
 * @returns {unknown}
 */
function byRule(name, rule) {
  if (rule?.type === "boolean") return false;
  if (rule?.type === "integer" || rule?.type === "number") return rule.min ?? rule.max ?? NUMBERS[0];
  if (rule?.type === "list") return [byRule(name, rule.items)];
  if (rule?.type !== "object") return rule?.oneOf?.[0] ?? `Sample ${name}`;
  return Object.fromEntries(Object.entries(rule.props ?? {}).map(([key, inner]) => [key, byRule(key, inner)]));
}

/**
 * @param {PropRule | undefined} rule
 * @returns {Props | unknown[] | string | number | boolean}
 */
export function emptyValue(rule) {
  return { string: "", integer: 0, number: 0, boolean: false, list: [], object: {} }[rule?.type ?? "string"];
}
