// Explains what is right on the stage, but looks like a mistake.

import { descendants } from "../../renderer/check.js";
import { holdsSteps } from "../../renderer/components/page.js";
import { h } from "../../renderer/index.js";
import { part, update } from "./shell.js";

/** @import { View } from "../../renderer/index.js" */
/** @import { PageNode } from "../../renderer/types.js" */

/** @param {View} view */
export function showRemarks(view) {
  const remarks = [...hooksOnEveryStep(view), ...onlyEmptyHooks(view)];
  update(part("remarks"), remarks, () => remarks.map((remark) => h("p", { class: "note" }, remark)));
}

/**
 * @param {PageNode} node
 * @returns {boolean}
 */
function isHook({ component }) {
  return component === "oap:generative";
}

/**
 * @param {PageNode[]} hooks
 * @returns {string}
 */
function named(hooks) {
  return `${hooks.length > 1 ? "hooks" : "hook"} ${hooks.map(({ props }) => JSON.stringify(props?.name ?? "")).join(", ")}`;
}

/**
 * @param {View} view
 * @returns {string[]}
 */
function hooksOnEveryStep(view) {
  const children = view.nodes[0]?.children ?? [];
  const rail = children.find(holdsSteps);
  if (view.page.layout !== "rail" || !rail) return [];
  const stage = children.filter((child) => child !== rail);
  const withoutStep = stage.filter((child) => isHook(child) && !child.props?.step);
  const nested = stage
    .filter((child) => !isHook(child))
    .flatMap(descendants)
    .filter(isHook);
  const remarks = [];
  if (withoutStep.length > 0) remarks.push(`Every step shows the ${named(withoutStep)}, where no step is set.`);
  if (nested.length > 0) {
    remarks.push(
      `Every step shows the ${named(nested)}. Only a hook that is a direct child of the page follows its step.`,
    );
  }
  if (part("stage").querySelector(".au-offstage .au-question")) {
    remarks.push("A hook that holds an unanswered question shows on every step.");
  }
  return remarks;
}

/**
 * @param {View} view
 * @returns {string[]}
 */
function onlyEmptyHooks(view) {
  const content = part("stage").querySelector(".au-rail-page > .au-column") ?? part("stage");
  const isOutlined = part("stage").classList.contains("outlined");
  const isBlank =
    content instanceof HTMLElement && content.innerText.trim() === "" && !content.querySelector("input, select");
  const vacant = view.nodes.filter((node) => isHook(node) && !node.children?.length);
  const isRail = content !== part("stage");
  const here = vacant.filter(({ props }) => !isRail || !props?.step || props.step === view.page.selectedStep);
  if (!isBlank || isOutlined || here.length === 0) return [];
  const subject = isRail ? "This step" : "This page";
  return [`${subject} is empty until the agent fills the ${named(here)}. Turn on "Outline hooks" to see where.`];
}
