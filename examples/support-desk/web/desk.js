// The conversation: a question goes out, and the agent's events become text, tool calls and cards.

import { View, h } from "./renderer/index.js";
import { ask, catalog, refund } from "./api.js";
import components, { money } from "./cards.js";

const transcript = /** @type {HTMLElement} */ (document.getElementById("transcript"));
const [form] = document.forms;
const [input, button] = /** @type {[HTMLInputElement, HTMLButtonElement]} */ ([...form.elements]);

/** @type {import("./renderer/types.js").Host} */
const host = {
  catalog,
  components,
  // A card's button calls our API, and never the agent.
  act(_action, { order }, report) {
    refund(order).then(
      (amount) => report({ state: "succeeded", message: `Refunded ${money.format(amount)}.` }),
      (error) => report({ state: "failed", message: `The refund failed. ${error.message}` }),
    );
  },
};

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
    const faults = new View(element, host).show(event);
    if (faults.length > 0) console.warn("refused a ui event:", faults);
    else answer.append(element);
  }
}

/** @param {string} question */
async function converse(question) {
  const answer = h("div", { class: "answer", "aria-busy": "true" }, h("p", { class: "au-eyebrow" }, "Scripted agent"));
  transcript.append(h("p", { class: "question" }, question), answer);
  let trouble = "The connection dropped before the answer was complete. Please ask again.";
  try {
    for await (const event of ask(question)) {
      if (event.type === "run-finished") trouble = "";
      add(answer, event);
    }
  } catch (error) {
    trouble = error instanceof Error ? error.message : trouble;
  }
  answer.ariaBusy = "false";
  if (!trouble) return;
  answer.append(h("p", { class: "au-alert", "data-tone": "error", role: "alert" }, trouble));
  input.value ||= question;
}

// Keeps the newest line clear of the form.
new ResizeObserver(() => scrollTo(0, document.body.scrollHeight)).observe(transcript);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const question = input.value;
  input.value = "";
  button.disabled = true;
  await converse(question);
  button.disabled = false;
});
button.disabled = false;
