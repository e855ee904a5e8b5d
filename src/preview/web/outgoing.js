// Shows what a click would send, and lets the author pick what comes of it.

import { fillArgs, fillPrompt, h } from "../../renderer/index.js";
import { isObject, own } from "../../renderer/values.js";
import { part } from "./shell.js";

/** @import { PageState } from "../../renderer/state.js" */
/** @import { Outcome, Props } from "../../renderer/types.js" */
/** @import { Action } from "./server.js" */

/**
 * @typedef {{label: string, outcome: Outcome, then?: Choice[]}} Choice
 * @typedef {(actions: Record<string, Action>) => boolean} IsCurrent Whether a click would still have the same effect.
 * @typedef {{title: string, body: string, choices?: Choice[], report?: (outcome: Outcome) => void, isCurrent?: IsCurrent}} Request
 * @typedef {{request: Request, node: Element | null, cancel: () => void}} Card
 */

/** @type {Choice} */
const FAILURE = { label: "Failure", outcome: { state: "failed", message: "Failed. Try again." } };
/** @type {Choice} */
const SUCCESS = { label: "Success", outcome: { state: "succeeded", message: "Succeeded." } };
/** @type {Choice} */
const DENIAL = { label: "Denial", outcome: { state: "denied", message: "Denied by the approver." } };
/** @type {Choice} */
const APPROVAL = {
  label: "Needs approval",
  outcome: { state: "awaiting_approval", message: "Waiting for approval…" },
  then: [
    { label: "Approve", outcome: { state: "succeeded", message: "Approved, and succeeded." } },
    { ...DENIAL, label: "Deny" },
  ],
};

/** @type {Map<string, {isCurrent: IsCurrent, report: (outcome: Outcome) => void}>} The last refused click of each action. */
const refusals = new Map();

/**
 * @param {Record<string, Action>} actions
 * @param {PageState} page
 * @param {string} name
 * @param {Record<string, string>} inputs
 * @param {(outcome: Outcome) => void} report
 */
export function act(actions, page, name, inputs, report) {
  const action = own(actions, name);
  const values = () => ({ ...page.parameters, ...inputs });
  if (action?.prompt && !action.tool) return page.say(fillPrompt(action.prompt, values()), report);
  /** @type {(declared: Action | undefined) => {args: unknown, reason: string | undefined}} */
  const callOf = (declared) => {
    const { args, unset } = fillArgs(declared?.args ?? {}, values());
    return { args, reason: whyRefused(declared, Object.keys(inputs), args, unset) };
  };
  const { args, reason } = callOf(action);
  /** @type {IsCurrent} */
  const hasSameVerdict = (later) => callOf(own(later, name)).reason === reason;
  if (reason) {
    report({ state: "failed", message: "That did not work. Check your connection and try again." });
    refusals.set(name, { isCurrent: hasSameVerdict, report });
    return show({ title: `The platform would refuse the action ${name}`, body: reason });
  }
  show({
    title: `Calls the tool ${action?.tool}`,
    body: JSON.stringify(args, null, 2),
    choices: [SUCCESS, FAILURE, APPROVAL, DENIAL],
    report,
    isCurrent: (later) => JSON.stringify(own(later, name)) === JSON.stringify(action) && hasSameVerdict(later),
  });
}

/**
 * @param {Action | undefined} action
 * @param {string[]} sent
 * @param {unknown} args
 * @param {string[]} unset
 * @returns {string | undefined}
 */
function whyRefused(action, sent, args, unset) {
  /** @type {(names: string[]) => string} */
  const quoted = (names) => names.map((name) => JSON.stringify(name)).join(", ");
  if (!action) return "The page declares no such action.";
  if (!action.tool) return "It has neither a tool nor a prompt.";
  if (action.refusal) return `Its class or server stops the call: ${action.refusal.reason}.`;
  const strays = sent.filter((input) => !action.inputs.includes(input));
  if (strays.length > 0) return `The control sends ${quoted(strays)}, which the action's inputs do not list.`;
  if (unset.length > 0) return `Its args need ${quoted(unset)}, which no input or parameter gives.`;
  return isObject(args) ? undefined : "Its args are not an object.";
}

/**
 * @param {string} message
 * @param {(outcome: Outcome) => void} report
 */
export function say(message, report) {
  const choices = [{ ...SUCCESS, outcome: { ...SUCCESS.outcome, message: "Sent to the agent." } }, FAILURE];
  show({ title: "Sends the viewer's message", body: message, choices, report });
}

/** @param {Props} link */
export function open({ namespace, agentClass, prompt }) {
  show({ title: `Opens a session of ${namespace}/${agentClass}`, body: prompt || "With no first message." });
}

/** The control that was used last. The browser forgets it once it is disabled. */
let opener = document.activeElement;
let openerNode = opener;
part("stage").addEventListener("focusin", () => {
  opener = document.activeElement;
  openerNode = opener?.closest(".au-node") ?? null;
});

/** @type {Map<Element, Card>} */
const cards = new Map();

document.addEventListener("keydown", (event) => {
  // A held key would fire the control, pick the first outcome, and fire again.
  if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  const card = document.activeElement?.closest(".request") ?? part("outgoing").firstElementChild;
  if (event.key === "Escape" && card) cards.get(card)?.cancel();
});

/**
 * Takes back the requests whose cause may be gone: each refusal, and each call that could no longer be made as shown.
 * A control that was refused loses its caption once the reason no longer holds.
 * @param {Record<string, Action> | undefined} actions Without them the page itself is gone.
 */
export function closeOutdatedRequests(actions) {
  for (const { request, node, cancel } of [...cards.values()]) {
    const isOutdated = !actions || request.isCurrent?.(actions) === false || node?.isConnected === false;
    if (isOutdated || !request.report) cancel();
  }
  for (const [name, { isCurrent, report }] of refusals) {
    if (actions && isCurrent(actions)) continue;
    refusals.delete(name);
    report({ state: "idle" });
  }
}

/** @param {Request} request */
function show(request) {
  const { title, body, choices = [], report } = request;
  const panel = part("outgoing");
  const control = opener;
  const node = openerNode;
  const buttons = h("div", { class: "au-buttons" });
  const card = h("div", { class: "request" }, h("h2", {}, title), h("pre", { tabindex: 0 }, body), buttons);
  const close = () => {
    const hadFocus = card.contains(document.activeElement);
    cards.delete(card);
    card.remove();
    panel.hidden = !panel.hasChildNodes();
    if (!hadFocus) return;
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
    // The control may be spent or gone by now.
    if (document.activeElement !== control && node instanceof HTMLElement) {
      node.tabIndex = -1;
      node.focus({ preventScroll: true });
    }
  };
  /** @type {(label: string, pick: () => void) => HTMLElement} */
  const button = (label, pick) => {
    // The second half of a double click would land on the next choice.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && pick();
    return h("button", { type: "button", class: "au-button", "data-variant": "outline", onclick }, label);
  };
  const cancel = () => {
    report?.({ state: "idle" });
    close();
  };
  /** @param {Choice[]} offered */
  const offer = (offered) => {
    const picks = offered.map(({ label, outcome, then }) =>
      button(label, () => {
        report?.(outcome);
        if (then) offer(then);
        else close();
      }),
    );
    buttons.replaceChildren(
      ...(picks.length > 0 ? [h("span", { class: "note" }, "Outcome"), ...picks] : [button("Close", close)]),
    );
    buttons.querySelector("button")?.focus({ preventScroll: true });
  };
  for (const other of [...cards.values()]) if (!other.request.report) other.cancel();
  cards.set(card, { request, node, cancel });
  panel.hidden = false;
  panel.prepend(card);
  offer(choices);
}
