// The page's two layouts, its hooks, and the steps that those follow.

import { descendants } from "../check.js";
import { h, line } from "../dom.js";
import { items, oneOf, text } from "../values.js";

/** @import { PageNode, Props, Render } from "../types.js" */

const UPDATED_MS = 4000;

/**
 * @param {PageNode} node
 * @returns {boolean}
 */
export function holdsSteps(node) {
  return descendants(node).some(({ component }) => component === "ap:steps");
}

/** @type {Render} */
export function page(_props, { node, children, page: state, watch }) {
  if (state.layout === "column") return h("div", { class: "au-column" }, children);
  const nodes = node.children ?? [];
  const railIndex = nodes.findIndex(holdsSteps);
  const stage = nodes.flatMap((child, index) => {
    if (index === railIndex) return [];
    const step = child.component === "oap:generative" && child.props?.step;
    const place = h("div", { class: "au-place" }, children[index]);
    // The style sheet still shows one that holds a question.
    if (step) watch(() => place.classList.toggle("au-offstage", step !== state.selectedStep));
    return place;
  });
  const rail = railIndex >= 0 && h("div", { class: "au-rail" }, children[railIndex]);
  return h("div", { class: "au-rail-page" }, rail, h("div", { class: "au-column" }, stage));
}

/** @type {Render} */
export function hook(props, { node, children, page: state, memory }) {
  const about = h("p", { class: "au-hook-label" }, h("strong", {}, `Hook ${props.name}`), " ", text(props.intent));
  const element = h("div", { class: "au-hook" }, about);
  element.classList.toggle("au-vacant", children.length === 0);
  element.classList.toggle("au-filled", !!node.fill);
  if (memory.fill !== node.fill) Object.assign(memory, { fill: node.fill, filledAt: Date.now() });
  const freshFor = node.fill ? memory.filledAt + UPDATED_MS - Date.now() : 0;
  if (freshFor > 0) {
    const mark = element.appendChild(h("span", { class: "au-mark" }, "Updated"));
    setTimeout(() => mark.remove(), freshFor);
  }

  const body = h("div", { class: "au-column" }, children);
  if (state.layout === "rail") {
    element.append(...(props.title ? [h("h2", { class: "au-heading" }, props.title)] : []), body);
    return element;
  }
  const step = props.step ? state.steps.find((known) => known?.id === props.step) : undefined;
  /** @type {(event: {target: HTMLDetailsElement}) => void} */
  const ontoggle = ({ target }) => (memory.isOpen = target.open);
  const summary = h("summary", {}, text(props.title, text(step?.label)));
  const fold =
    step?.state === "done" && h("details", { class: "au-fold", open: memory.isOpen, ontoggle }, summary, body);
  element.append(h("span", { class: "au-mark au-waiting" }, "Waiting for your answer"), fold || body);
  return element;
}

/** @type {Render} */
export function steps(props, { page: state, watch }) {
  const isRail = state.layout === "rail";
  /** @type {(step: Props, index: number) => HTMLElement} */
  const item = (step, index) => {
    const progress = oneOf(step.state, ["upcoming", "active", "done"]);
    const id = text(step.id);
    const parts = [
      h("span", { class: "au-step-number", "aria-hidden": "true" }, progress === "done" ? "✓" : String(index + 1)),
      h(
        "span",
        {},
        text(step.label),
        h("span", { class: "au-unseen" }, ` (${progress})`),
        isRail && line("small", "au-muted", text(step.summary)),
      ),
    ];
    const content =
      isRail && id ? h("button", { type: "button", onclick: () => state.selectStep(id) }, parts) : h("div", {}, parts);
    watch(() => {
      const isCurrent = isRail ? id !== "" && id === state.selectedStep : progress === "active";
      content.setAttribute("aria-current", isCurrent ? "step" : "false");
    });
    return h("li", { "data-state": progress }, content);
  };
  const attributes = { class: "au-steps", "data-vertical": isRail, "data-pinned": !isRail && props.pinned === true };
  return h("ol", attributes, items(props, "steps").map(item));
}
