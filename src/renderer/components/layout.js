// Containers.

import { h, line, newId } from "../dom.js";
import { items, oneOf, text } from "../values.js";

/** @import { Render } from "../types.js" */

const GAPS = ["md", "none", "sm", "lg"];
const MAX_COLUMNS = 12;

/** @type {Render} */
export function stack(props, { children }) {
  const attributes = {
    class: "au-stack",
    "data-direction": oneOf(props.direction, ["vertical", "horizontal"]),
    "data-gap": oneOf(props.gap, GAPS),
    "data-align": oneOf(props.align, ["start", "center", "end", "stretch"]),
  };
  return h("div", attributes, children);
}

/** @type {Render} */
export function grid(props, { children }) {
  const element = h("div", { class: "au-grid", "data-gap": oneOf(props.gap, GAPS) }, children);
  if (props.columns > 0)
    element.style.gridTemplateColumns = `repeat(${Math.min(props.columns, MAX_COLUMNS)}, minmax(0, 1fr))`;
  return element;
}

/** @type {Render} */
export function card(props, { children }) {
  const header = [line("p", "au-title", text(props.title)), line("p", "au-muted", text(props.description))];
  return h("div", { class: "au-card" }, header.some(Boolean) && h("div", {}, header), children);
}

/** @type {Render} */
export function collapsible(props, { children, memory }) {
  if (memory.collapsed !== props.collapsed) Object.assign(memory, { collapsed: props.collapsed, isOpen: undefined });
  /** @type {(event: {target: HTMLDetailsElement}) => void} */
  const ontoggle = ({ target }) => (memory.isOpen = target.open);
  const attributes = { class: "au-fold", open: memory.isOpen ?? !props.collapsed, ontoggle };
  return h("details", attributes, h("summary", {}, text(props.title)), h("div", { class: "au-column" }, children));
}

/** @type {Render} */
export function tabs(props, { children, memory }) {
  const list = items(props, "tabs");
  if (list.length === 0) return h("div", { class: "au-column" }, children);
  const values = list.map((tab) => text(tab.value));
  const id = newId();
  const buttons = list.map((tab, index) =>
    h(
      "button",
      {
        type: "button",
        role: "tab",
        id: `${id}-tab${index}`,
        "aria-controls": `${id}-${index}`,
        onclick: () => pick(index),
      },
      text(tab.label, values[index]),
    ),
  );
  const panels = list.map((_, index) =>
    h(
      "div",
      { class: "au-column", role: "tabpanel", id: `${id}-${index}`, "aria-labelledby": `${id}-tab${index}` },
      children.slice(index, index === list.length - 1 ? undefined : index + 1),
    ),
  );

  /** @param {number} open */
  const show = (open) =>
    buttons.forEach((button, index) => {
      button.setAttribute("aria-selected", String(index === open));
      button.tabIndex = index === Math.max(open, 0) ? 0 : -1;
      panels[index].hidden = index !== open;
    });
  /** @param {number} index */
  const pick = (index) => {
    memory.value = values[index];
    show(index);
    buttons[index].focus();
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const current = buttons.findIndex((button) => button === event.target);
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    pick((next + list.length) % list.length);
  };
  show(values.indexOf(values.includes(memory.value) ? memory.value : props.value || values[0]));
  return h("div", { class: "au-tabs" }, h("div", { role: "tablist", onkeydown }, buttons), panels);
}
