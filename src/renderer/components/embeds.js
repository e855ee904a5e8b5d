// What only the platform can load. Each shows a labelled placeholder of the real one's size.

import { h, line } from "../dom.js";
import { text } from "../values.js";

/** @import { Render } from "../types.js" */

const LABEL = "[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?";
const SESSION = new RegExp(`^${LABEL}/${LABEL}$`);

/**
 * @param {string} kind
 * @param {string} title
 * @param {string} detail
 * @returns {HTMLElement}
 */
function placeholder(kind, title, detail) {
  const label = h("p", { class: "au-eyebrow" }, "Placeholder");
  return h(
    "div",
    { class: "au-placeholder", "data-kind": kind },
    label,
    line("p", "au-title", title),
    line("p", "au-muted", detail),
  );
}

/** @type {Render} */
export function rawHtml() {
  return placeholder("html", "Raw HTML", "The platform shows a fixed note here, and never the HTML.");
}

/** @type {Render} */
export function sessionView(props) {
  const session = text(props.sessionRef);
  if (!SESSION.test(session)) return h("p", { class: "au-empty au-muted" }, "This has no valid session reference.");
  return placeholder("session", "Session", `The platform shows the session ${session} in this frame.`);
}

/** @type {Render} */
export function chat(props) {
  return placeholder("chat", "Chat", `The platform shows the chat of ${text(props.sessionRef)} in this frame.`);
}

/** @type {Render} */
export function attachment(props) {
  return placeholder(
    "file",
    text(props.label, "Attachment"),
    `The platform offers ${text(props.artifact)} for download here.`,
  );
}

/** @type {Render} */
export function agentLink(props, { host, memory }) {
  const session = placeholder(
    "chat",
    "Chat",
    `The platform starts a session of ${props.namespace}/${props.agentClass} in this frame.`,
  );
  const onclick = () => {
    host.open?.(props);
    memory.isOpen = props.embed === true;
    if (memory.isOpen) element.replaceChildren(session);
  };
  const arrow = !props.embed && h("span", { "aria-hidden": "true" }, " ↗");
  const link = h(
    "button",
    { type: "button", class: "au-button", "data-variant": "outline", onclick },
    text(props.label),
    arrow,
  );
  const element = h("div", {}, memory.isOpen && props.embed ? session : link);
  return element;
}
