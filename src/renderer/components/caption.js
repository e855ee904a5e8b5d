// The line under a control that says how its action went.

import { h } from "../dom.js";
import { hasFailed } from "../state.js";

/** @import { ActionState, Context, Outcome } from "../types.js" */

/** @type {Record<ActionState, string>} */
const STOCK = {
  idle: "",
  submitted: "Sending…",
  awaiting_approval: "Waiting for approval…",
  running: "Running…",
  succeeded: "",
  failed: "That did not work. Check your connection and try again.",
  denied: "That was not approved.",
  expired: "The request expired before anyone approved it.",
  rate_limited: "Too many requests. Wait a moment and try again.",
};

/**
 * @param {Context} context
 * @param {() => Outcome} current
 * @param {{onlyMessages?: boolean}} [options] With that, only a failure gets a stock sentence.
 * @returns {HTMLElement}
 */
export function caption({ watch }, current, { onlyMessages = false } = {}) {
  const element = h("p", { class: "au-caption", role: "status" });
  watch(() => {
    const { state, message } = current();
    const sentence = message || (onlyMessages && !hasFailed({ state }) ? "" : STOCK[state]);
    // A screen reader speaks each write, even of the same text.
    if (element.textContent !== sentence) element.textContent = sentence;
    element.dataset.state = state;
  });
  return element;
}
