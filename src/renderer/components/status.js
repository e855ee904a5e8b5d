// How things stand: alerts, empty and loading states, and the agent's progress.

import { h, line } from "../dom.js";
import { oneOf, text } from "../values.js";

/** @import { Render } from "../types.js" */

/** @type {Render} */
export function alert(props) {
  const attributes = { class: "au-alert", "data-tone": oneOf(props.severity, ["info", "warning", "error"]) };
  return h("div", attributes, line("p", "au-title", text(props.title)), line("p", "au-text", text(props.body)));
}

/** @type {Render} */
export function error(props, context) {
  return alert({ ...props, title: text(props.title, "Something went wrong"), severity: "error" }, context);
}

/** @type {Render} */
export function empty(props) {
  const title = line("p", "au-title", text(props.title, "Nothing here yet"));
  return h("div", { class: "au-empty" }, title, line("p", "au-muted", text(props.body)));
}

/** @type {Render} */
export function skeleton(props) {
  const bars = [h("span"), h("span"), h("span")];
  return h("div", { class: "au-skeleton", "aria-busy": "true" }, line("p", "au-muted", text(props.label)), bars);
}

/** @type {Render} */
export function status(props) {
  const since = new Date(text(props.since));
  const time = Number.isNaN(since.getTime())
    ? ""
    : since.toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  return h(
    "p",
    { class: "au-status", "data-state": text(props.state) },
    h("span", { class: "au-dot", role: "img", "aria-label": text(props.state) }),
    text(props.text),
    " ",
    line("span", "au-muted", time && `since ${time}`),
  );
}

/** @type {Render} */
export function progress(props) {
  /** @type {(items: unknown[] | undefined, name: string) => HTMLElement | false} */
  const list = (items, name) => {
    const shown = (items ?? []).filter((item) => item !== null).map((item) => h("li", {}, text(item)));
    return shown.length > 0 && h("ul", { class: `au-${name.toLowerCase()}`, "aria-label": name }, shown);
  };
  const now = line("p", "au-title", text(props.now));
  const step = line("p", "au-muted", text(props.step));
  return h("div", { class: "au-card au-progress" }, now, list(props.done, "Done"), list(props.next, "Next"), step);
}
