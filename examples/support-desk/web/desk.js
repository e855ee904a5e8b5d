// The conversation: a question goes out, and the agent's events become text, tool calls and cards.

import { View, h } from "./renderer/index.js";
import { Refused, ask, refund, startSession, statuses } from "./api.js";
import components, { money } from "./cards.js";

const transcript = /** @type {HTMLElement} */ (document.getElementById("transcript"));
const [form] = document.forms;
const [input, button] = /** @type {[HTMLInputElement, HTMLButtonElement]} */ ([...form.elements]);

/** Another tab or device may refund an order, so the cards are kept up to date this often. */
const STATUS_POLL_MS = 2000;

/** @type {{view: View, event: Record<string, any>}[]} */
const cards = [];

/** @type {import("./renderer/types.js").Host} */
const host = {
  catalog: { components: {} },
  components,
  // A card's button calls our API, and never the agent.
  async act(_action, { order }, report) {
    try {
      report({ state: "succeeded", message: `Refunded ${money.format(await refund(order))}.` });
    } catch (error) {
      if (error instanceof Refused) report({ state: "failed", message: `The refund failed. ${error.message}` });
      else await settle(order, messageOf(error), report);
    }
    await updateCards().catch(() => undefined);
  },
};

/**
 * Holds a refund whose answer was lost as "not known yet", until the server says how the order stands.
 * @param {string} order
 * @param {string} cause
 * @param {(outcome: import("./renderer/types.js").Outcome) => void} report
 */
async function settle(order, cause, report) {
  report({ state: "running", message: `We cannot tell yet whether it was refunded. ${cause}` });
  for (;;) {
    await new Promise((waited) => setTimeout(waited, STATUS_POLL_MS));
    try {
      const isRefunded = (await updateCards())[order] === "refunded";
      if (isRefunded) return report({ state: "succeeded" });
      return report({ state: "failed", message: "The order has not been refunded. You can try again." });
    } catch (error) {
      if (!(error instanceof Refused)) continue;
      return report({ state: "failed", message: `Reload the page to see whether it was refunded. ${error.message}` });
    }
  }
}

/** @returns {Promise<Record<string, string>>} The status of each order, as the server has just given it. */
async function updateCards() {
  const current = await statuses();
  for (const card of cards) {
    const status = current[card.event.props?.id];
    if (!status || status === card.event.props.status) continue;
    card.event = { ...card.event, props: { ...card.event.props, status } };
    card.view.show(card.event);
  }
  return current;
}

async function followOrders() {
  if (cards.length > 0) await updateCards().catch(() => undefined);
  setTimeout(followOrders, STATUS_POLL_MS);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {HTMLElement} parent
 * @param {string} sentence
 */
function showTrouble(parent, sentence) {
  parent.append(h("p", { class: "au-alert", "data-tone": "error", role: "alert" }, sentence));
}

/**
 * @param {HTMLElement} answer
 * @param {Record<string, any>} event
 */
function add(answer, event) {
  if (event.type === "text-delta") {
    const last = answer.lastElementChild;
    (last?.className === "text" ? last : answer.appendChild(h("p", { class: "text" }))).append(String(event.delta));
  } else if (event.type === "tool-call") {
    answer.append(h("p", { class: "tool" }, `${event.name}(${JSON.stringify(event.args)})`));
  } else if (event.type === "ui") {
    const element = h("div");
    const view = new View(element, host);
    const faults = view.show(event);
    if (faults.length > 0) return console.warn("refused a ui event:", faults);
    answer.append(element);
    cards.push({ view, event });
  }
}

/** @param {string} question */
async function converse(question) {
  const answer = h("div", { class: "answer", "aria-busy": "true" }, h("p", { class: "au-eyebrow" }, "Scripted agent"));
  transcript.append(h("p", { class: "question" }, question), answer);
  showNewest();
  let trouble = "The connection dropped before the answer was complete. Please ask again.";
  try {
    for await (const event of ask(question)) {
      if (event.type === "run-finished") trouble = "";
      add(answer, event);
      showNewest();
    }
  } catch (error) {
    trouble = messageOf(error);
  }
  answer.ariaBusy = "false";
  if (!trouble) return;
  showTrouble(answer, trouble);
  showNewest();
  input.value ||= question;
}

/** Only a new line scrolls the page, so an earlier card stays in sight while the customer uses it. */
function showNewest() {
  scrollTo(0, document.body.scrollHeight);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const question = input.value;
  input.value = "";
  button.disabled = true;
  await converse(question);
  button.disabled = false;
});

try {
  host.catalog = await startSession();
  button.disabled = false;
  void followOrders();
} catch (error) {
  showTrouble(transcript, `Support Desk could not start. ${messageOf(error)} Reload the page to try again.`);
}
