// Gives bindings their values, from the data file or from samples, and shows what each would send.

import { fillArgs, h, select } from "../../renderer/index.js";
import { isObject, own } from "../../renderer/values.js";
import { emptyValue, sample } from "./samples.js";
import { part, update } from "./shell.js";

/** @import { View } from "../../renderer/index.js" */
/** @import { Binding, PageNode, Reading } from "../../renderer/types.js" */
/** @import { Answer, Data, Refusal, Snapshot } from "./server.js" */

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
  const answer = findAnswer(data, source, ref, fillArgs(args, view.page.parameters).args);
  if (answer) return answer.error === undefined ? select(answer.result, selector) : { error: answer.error };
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
    Object.entries(bindings).map(([prop, { source, ref, args }]) => {
      const filled = fillArgs(source === "artifact" ? null : args, parameters);
      const hasData = source === "action" || findAnswer(data, source, ref, filled.args);
      const target = `${prop} of ${component}${hasData ? "" : aboutSample(data, source, ref)}`;
      return { title: `${source} ${ref}`, target, ...filled };
    }),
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
 * Returns the result that belongs to these arguments, or else the one that the data gives for any.
 * @param {Data} data
 * @param {string} source
 * @param {string} ref
 * @param {unknown} args
 * @returns {Answer | undefined}
 */
function findAnswer(data, source, ref, args) {
  const calls = source === "tool" ? (data.calls ?? []) : [];
  const sent = sortedJson(args ?? {});
  return calls.find((call) => call.tool === ref && sortedJson(call.args) === sent) ?? own(resultsOf(data, source), ref);
}

/**
 * @param {Data} data
 * @param {string} source
 * @returns {Record<string, Answer> | undefined}
 */
function resultsOf({ tool, memory, artifact }, source) {
  return own({ tool, memory, artifact }, source);
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function sortedJson(value) {
  /** @type {(key: string, inner: unknown) => unknown} */
  const sortKeys = (_, inner) =>
    isObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([one], [other]) => (one < other ? -1 : 1)))
      : inner;
  return JSON.stringify(value, sortKeys);
}

/**
 * @param {Data} data
 * @param {string} source
 * @param {string} ref
 * @returns {string}
 */
function aboutSample(data, source, ref) {
  if (source === "tool" && data.calls?.some((call) => call.tool === ref)) {
    return "; a sample, since there is no result for these arguments";
  }
  const results = resultsOf(data, source);
  return results ? `; a sample, since --data has only ${Object.keys(results).join(", ")}` : "; a sample";
}
