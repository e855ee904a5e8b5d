// Controls that send what the viewer has typed.

import { h, newId } from "../dom.js";
import { isUnderWay } from "../state.js";
import { items, own, text } from "../values.js";
import { caption } from "./caption.js";

/** @import { Props, Render } from "../types.js" */

/** @type {Render} */
export function form(props, context) {
  const { page, memory, watch } = context;
  const action = text(props.action);
  /** @type {Map<string, string>} */
  const typed = (memory.typed ??= new Map());
  const fields = items(props, "fields").map((field) => {
    const name = text(field.name);
    const attributes = { class: "au-input", placeholder: text(field.placeholder) };
    const input =
      field.kind === "textarea"
        ? h("textarea", { ...attributes, rows: 3 })
        : h("input", { ...attributes, type: field.kind === "number" ? "number" : "text" });
    input.value = typed.get(name) ?? text(own(props.values ?? undefined, name));
    input.addEventListener("input", () => typed.set(name, input.value));
    return { name, input, element: h("label", { class: "au-field" }, text(field.label, name), input) };
  });

  const submit = submitButton(text(props.submitLabel, "Submit"));
  watch(() => (submit.disabled = !action || page.isBusy(action) || page.isAgentWorking));
  return h(
    "form",
    submitting(() => page.fire(action, Object.fromEntries(fields.map(({ name, input }) => [name, input.value])))),
    fields.map(({ element }) => element),
    h(
      "div",
      {},
      submit,
      caption(context, () => page.outcome(action)),
    ),
  );
}

/** @type {Render} */
export function question(props, context) {
  const { page, memory, isInFill, watch } = context;
  memory.messagesBefore ??= page.messagesSent;
  // An author's edit makes it another question, though text stays that has not been sent.
  const asked = JSON.stringify([props.prompt, props.kind, props.choices]);
  const answerStays = props.kind !== "choice" && memory.kind !== "choice" && memory.outcome?.state === "idle";
  if (memory.asked !== asked) {
    Object.assign(memory, {
      asked,
      kind: props.kind,
      outcome: { state: "idle" },
      answer: (answerStays && memory.answer) || "",
    });
  }
  const submit = submitButton(text(props.submitLabel, "Answer"));
  const enable = () => (submit.disabled = !memory.answer.trim() || isUnderWay(memory.outcome) || page.isAgentWorking);
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => {
    memory.answer = target.value;
    enable();
  };

  const id = newId();
  /** @type {(choice: Props) => HTMLElement} */
  const radio = ({ value, label }) => {
    const input = h("input", {
      type: "radio",
      name: id,
      value: text(value),
      checked: memory.answer === value,
      oninput,
    });
    return h("label", { class: "au-choice" }, input, label);
  };
  const choices = /** @type {Props[]} */ (props.choices ?? []).filter((choice) => typeof choice?.label === "string");
  const answer =
    props.kind === "choice"
      ? h("div", { role: "radiogroup", "aria-labelledby": id }, choices.map(radio))
      : h(
          "textarea",
          { class: "au-input", rows: 3, "aria-labelledby": id, placeholder: text(props.placeholder), oninput },
          memory.answer,
        );
  const send = () => page.say(memory.answer, (outcome) => memory.asked === asked && (memory.outcome = outcome));
  const card = h(
    "form",
    submitting(send),
    h("p", { class: "au-title", id }, text(props.prompt)),
    answer,
    h("div", {}, submit),
  );
  card.classList.add("au-card", "au-question");

  const isSent = () => memory.outcome.state === "succeeded";
  const isOvertaken = () => isInFill && page.messagesSent > memory.messagesBefore;
  const status = caption(context, () => {
    if (isSent()) return { state: "succeeded", message: "Your answer was sent." };
    return isOvertaken() ? { state: "idle", message: "Answered in the conversation." } : memory.outcome;
  });
  const element = h("div", {}, card, status);
  watch(() => (isSent() || isOvertaken() ? card.remove() : enable()));
  return element;
}

/**
 * @param {string} label
 * @returns {HTMLButtonElement}
 */
function submitButton(label) {
  return h(
    "button",
    { class: "au-button", "data-variant": "default", "aria-label": label ? undefined : "Submit" },
    label,
  );
}

/**
 * The attributes of a form that never navigates, and sends its fields as they are.
 * @param {() => void} send
 * @returns {import("../dom.js").Attributes}
 */
function submitting(send) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return { class: "au-form", novalidate: true, onsubmit };
}
