// Gives bindings their values, from the data file or from samples, and shows what each would send.

import { fillArgs, h, select } from "../../renderer/index.js";
import { own } from "../../renderer/values.js";
import { emptyValue, sample } from "./samples.js";
import { part, update } from "./shell.js";

/** @import { View } from "../../renderer/index.js" */
/** @import { Binding, PageNode, Reading } from "../../renderer/types.js" */
/** @import { Refusal, Snapshot } from "./server.js" */

/**
 * @param {Snapshot} snapshot
 * @param {View} view
 * @param {Binding & {refusal?: Refusal | null}} binding
 * @param {string} prop
 * @param {PageNode} node
 * @returns {Reading}
 */
export function read({ catalog, data, page }, view, binding, prop, node) {
  const { source, ref, args, select: selector = "" } = binding;
  const rule = own(own(catalog.components, node.component)?.props, prop);
  const state = part("data-state", HTMLSelectElement).value;
  if (state === "loading") return { isLoading: true };
  if (state === "error") return { error: `A sample error, as if the ${source} ${ref} had failed.` };
  if (state === "empty") return { value: emptyValue(rule) };
  // Nothing is asked for until each key is set.
  if (source !== "artifact" && fillArgs(args, view.page.parameters).unset.length > 0) return {};

  if (binding.refusal) return { error: binding.refusal.caption };
  if (source === "action") {
    const { state, message } = view.page.outcome(ref);
    return select(state === "idle" || !own(page?.actions, ref)?.tool ? "" : (message ?? "Submitted."), selector);
  }
  const result = own(own(data, source), ref);
  if (result !== undefined) return select(result, selector);
  if (source === "memory" && selector) return select([], selector);
  return { value: sample(node, prop, rule, page?.actions ?? {}), isSample: true };
}

/**
 * @param {Snapshot} snapshot
 * @param {View} view
 */
export function showBindings({ data }, view) {
  const { parameters } = view.page;
  const calls = view.nodes.flatMap(({ component, bindings = {} }) =>
    Object.entries(bindings).map(([prop, { source, ref, args }]) => ({
      title: `${source} ${ref}`,
      target: `${prop} of ${component}${source === "action" ? "" : aboutSample(own(data, source), ref)}`,
      ...fillArgs(source === "artifact" ? null : args, parameters),
    })),
  );
  part("bindings-section").hidden = calls.length === 0;
  update(part("bindings"), calls, () =>
    calls.map(({ title, target, args, unset }) =>
      h(
        "li",
        {},
        h("code", { class: "problem" }, title),
        h("p", { class: "note" }, target),
        unset.length > 0 &&
          h("p", {}, `Sends nothing until ${unset.join(" and ")} ${unset.length > 1 ? "are" : "is"} set.`),
        unset.length === 0 && h("pre", {}, args === null ? "No arguments" : JSON.stringify(args, null, 2)),
      ),
    ),
  );
}

/**
 * @param {Record<string, unknown> | undefined} results
 * @param {string} ref
 * @returns {string}
 */
function aboutSample(results, ref) {
  if (own(results, ref) !== undefined) return "";
  return results ? `; a sample, since --data has only ${Object.keys(results).join(", ")}` : "; a sample";
}
