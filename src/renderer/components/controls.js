// Controls that set a parameter, or fire an action with no inputs.

import { h, line } from "../dom.js";
import { moveFocusPast } from "../focus.js";
import { fromMarkdown } from "../markdown.js";
import { items, oneOf, text } from "../values.js";
import { caption } from "./caption.js";

/** @import { Host, Props, Render } from "../types.js" */

/** @type {Render} */
export function select(props, { node, page, watch }) {
  const key = text(props.param);
  const options = items(props, "options").map(({ value, label }) =>
    h("option", { value: text(value) }, text(label, text(value))),
  );
  const placeholder = props.placeholder ? h("option", { value: "", disabled: true }, props.placeholder) : undefined;
  const name = props.placeholder || key || "Choice";
  const element = h("select", { class: "au-input", "aria-label": name, disabled: !key }, placeholder, options);
  element.addEventListener("change", () => page.choose(key, element.value));
  // The value that is sent may be none of the options, and the box must not show another.
  const stray = h("option", { disabled: true });
  const awaitsOptions = !!node.bindings?.options && props.options === node.props?.options;
  watch(() => {
    const value = key ? page.parameter(key) : props.value || undefined;
    let shown = value === undefined ? placeholder : options.find((option) => option.value === value);
    if (value === undefined || shown) {
      stray.remove();
    } else {
      shown = element.appendChild(
        Object.assign(stray, { value, text: awaitsOptions ? value : `${value} (not an option)` }),
      );
    }
    element.selectedIndex = (shown ?? options[0] ?? placeholder)?.index ?? -1;
  });
  return element;
}

/** @type {Render} */
export function dateRange(props, { page, watch }) {
  /** @type {(bound: string, label: string) => HTMLElement} */
  const picker = (bound, label) => {
    const key = `${props.param}.${bound}`;
    // With a limit, the browser takes four digits for the year and not six.
    const input = h("input", { class: "au-input", type: "date", max: "9999-12-31", disabled: !props.param });
    const remark = h(
      "span",
      { class: "au-caption", "data-state": "failed", hidden: true },
      "Sends a value that is no date.",
    );
    input.addEventListener("change", () => page.choose(key, input.value && `${input.value}T00:00:00Z`));
    watch(() => {
      const value = text(props.param ? page.parameter(key) : props[bound]);
      const [date] = value.split("T");
      // A write would end the viewer's typing, even of the same value.
      if (input.value !== date && input !== document.activeElement) input.value = date;
      remark.hidden = input.value === date;
    });
    return h("div", {}, h("label", { class: "au-field" }, label, input), remark);
  };
  const attributes = { class: "au-range", role: "group", "aria-label": text(props.param) || "Period" };
  return h("div", attributes, picker("from", "From"), picker("to", "To"));
}

/** @type {Render} */
export function button(props, context) {
  const { page, watch } = context;
  const action = text(props.action);
  const variant = oneOf(props.variant, ["default", "secondary", "destructive", "outline", "ghost", "link"]);
  const element = h(
    "button",
    { type: "button", class: "au-button", "data-variant": variant, onclick: () => page.fire(action) },
    text(props.label) || h("span", { class: "au-unseen" }, action || "Button"),
  );
  watch(() => (element.disabled = !action || !!props.disabled || page.isBusy(action) || page.isAgentWorking));
  return h(
    "div",
    {},
    element,
    caption(context, () => page.outcome(action)),
  );
}

/** @type {Render} */
export function notice(props, context) {
  const { page, host, memory, watch } = context;
  const content = JSON.stringify(props);
  // After a failure the viewer may try again.
  const isSpent = () => page.isBusy(memory.fired) || page.outcome(memory.fired).state === "succeeded";
  const dismissed = host.dismissed ?? rememberedByBrowser;
  if (memory.content !== content) Object.assign(memory, { content, fired: undefined });

  const buttons = /** @type {Props[]} */ (props.buttons ?? []).map(({ label, action }, index) => {
    const onclick = () => {
      memory.fired = action;
      page.fire(action);
    };
    const element = h(
      "button",
      { type: "button", class: "au-button", "data-variant": index > 0 ? "outline" : "default", onclick },
      label,
    );
    watch(() => (element.disabled = isSpent() || page.isBusy(action) || page.isAgentWorking));
    return element;
  });
  const actions = /** @type {Props[]} */ (props.buttons ?? []).map(({ action }) => text(action));
  const dismiss = () => {
    dismissed.add(content);
    moveFocusPast(element);
    element.hidden = true;
  };
  const element = h(
    "div",
    {
      class: "au-alert au-notice",
      "data-tone": oneOf(props.tone, ["info", "success", "warning"]),
      hidden: dismissed.has(content),
    },
    line("p", "au-title", text(props.title)),
    fromMarkdown(text(props.body)),
    buttons.length > 0 && [
      h("div", { class: "au-buttons" }, buttons),
      caption(context, () => page.outcome(memory.fired ?? actions.find((action) => page.isBusy(action)) ?? "")),
    ],
    h("button", { type: "button", class: "au-dismiss", "aria-label": "Dismiss", onclick: dismiss }, "×"),
  );
  return element;
}

/** @type {NonNullable<Host["dismissed"]>} */
const rememberedByBrowser = {
  has: (content) => !!unlessBlocked(() => localStorage.getItem(`agentui-dismissed ${content}`) !== null),
  add: (content) => unlessBlocked(() => localStorage.setItem(`agentui-dismissed ${content}`, "")),
};

/**
 * A browser whose storage is blocked or full throws. A notice then comes back at the next visit.
 * @template T
 * @param {() => T} useStorage
 * @returns {T | undefined}
 */
function unlessBlocked(useStorage) {
  try {
    return useStorage();
  } catch {
    return undefined;
  }
}
