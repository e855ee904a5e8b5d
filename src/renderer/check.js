// Holds a node to the catalog, since a gate may be missing or older than this page.

import { isObject, own } from "./values.js";

/** @import { Catalog, PageNode, PropRule } from "./types.js" */

const MAX_DEPTH = 32;

/** @type {Record<PropRule["type"], (value: unknown) => boolean>} */
const TYPES = {
  string: (value) => typeof value === "string",
  integer: (value) => Number.isInteger(value) && Math.abs(Number(value)) <= 2 ** 63,
  number: Number.isFinite,
  boolean: (value) => typeof value === "boolean",
  list: Array.isArray,
  object: isObject,
};

/**
 * A copy without the props that the catalog lacks. Each node that cannot be shown has a `refusal`.
 * @param {Catalog} catalog
 * @param {unknown} input
 * @param {number} [depth]
 * @returns {PageNode}
 */
export function check(catalog, input, depth = 1) {
  if (!isObject(input)) return { component: "", refusal: "a node must be an object" };
  const { component, id, fill } = input;
  if (depth > MAX_DEPTH) return { component: "", id, refusal: `the page is more than ${MAX_DEPTH} nodes deep` };
  const written = input.children ?? [];
  const children = Array.isArray(written) ? written.map((child) => check(catalog, child, depth + 1)) : [];
  const entry = typeof component === "string" ? own(catalog.components, component) : undefined;
  if (!entry) return { component: "", id, children, refusal: `unknown component ${JSON.stringify(component ?? "")}` };

  const bound = Object.entries(isObject(input.bindings) ? input.bindings : {}).filter(
    ([prop, binding]) => own(entry.props, prop)?.bindable && isObject(binding),
  );
  const bindings = Object.fromEntries(bound);
  const rules = Object.entries(entry.props).map(([key, rule]) => [key, own(bindings, key) ? optional(rule) : rule]);
  /** @type {string[]} */
  const faults = [];
  const props = checkValue(input.props ?? {}, { type: "object", props: Object.fromEntries(rules) }, "props", faults);
  if (!Array.isArray(written)) faults.push("children must be a list");
  if (children.length > 0 && !entry.container) faults.push("it cannot have children");
  if (faults.length > 0) return { component, id, children, refusal: `${component}: ${faults[0]}` };
  return { component, id, fill, props, bindings, children };
}

/**
 * A node and all below it, in the order of the page.
 * @param {PageNode} node
 * @returns {PageNode[]}
 */
export function descendants(node) {
  return [node, ...(node.children ?? []).flatMap(descendants)];
}

/**
 * @param {PropRule} rule
 * @returns {PropRule}
 */
function optional(rule) {
  return { ...rule, required: false, notEmpty: false, notBlank: false };
}

/**
 * @param {any} value
 * @param {PropRule | undefined} rule
 * @param {string} path
 * @param {string[]} faults
 * @returns {any}
 */
function checkValue(value, rule, path, faults) {
  if (!rule) return value;
  const fault = faultOf(value, rule);
  if (fault) faults.push(`${path} ${fault}`);
  if (fault || value === null || value === undefined) return value;

  if (Array.isArray(value)) {
    return value.map((item, index) => {
      // A null item stands for one with everything empty.
      if (item === null && rule.items?.props) checkValue({}, rule.items, `${path}[${index}]`, faults);
      return checkValue(item, rule.items, `${path}[${index}]`, faults);
    });
  }
  if (!rule.props && !rule.values) return value;
  const entries = Object.keys(rule.props ?? value).map((key) => [
    key,
    checkValue(own(value, key), own(rule.props, key) ?? rule.values, `${path}.${key}`, faults),
  ]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}

/**
 * Formats, patterns and uniqueness are left to the gate.
 * @param {any} value
 * @param {PropRule} rule
 * @returns {string | undefined}
 */
function faultOf(value, rule) {
  const needsContent = rule.notEmpty || rule.notBlank;
  if (value === null || value === undefined) return rule.required || needsContent ? "is missing" : undefined;
  if (!TYPES[rule.type](value)) return `must be of the type ${rule.type}`;
  // `trim` has another idea of white space than the platform.
  if (rule.notBlank ? /^\p{White_Space}*$/u.test(value) : needsContent && value.length === 0) return "is empty";
  if (rule.singleLine && /[\r\n]/.test(value)) return "must be one line";
  if (rule.oneOf && value !== "" && !rule.oneOf.includes(value)) return `must be one of ${rule.oneOf.join(", ")}`;
  if (rule.type === "integer" || rule.type === "number") {
    return value < (rule.min ?? -Infinity) || value > (rule.max ?? Infinity) ? "is out of range" : undefined;
  }
  const limit = rule.maxLength ?? rule.maxItems;
  return limit !== undefined && [...value].length > limit ? "is too long" : undefined;
}
