// Pasting a fill, replaying a recording, and what the gate made of each event.

import { h } from "../../renderer/index.js";
import { isObject } from "../../renderer/values.js";
import { part, update } from "./shell.js";

/** @import { Question, Snapshot, Verdict } from "./server.js" */

const REPLAY_STEP_MS = 700;
/** The gate takes no larger event. */
const MAX_PASTE_BYTES = 4 << 20;

/**
 * @param {Pick<Question, "played" | "pasted">} question
 * @param {() => Promise<Snapshot | undefined>} ask Shows the page for the question as it now is.
 */
export function offerFills(question, ask) {
  let replays = 0;
  part("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    // Text that was cut inside an emoji cannot be sent as JSON.
    const text = part("paste-text", HTMLTextAreaElement).value.toWellFormed();
    if (new Blob([text]).size > MAX_PASTE_BYTES) return refusePaste("It is over the limit of 4 MiB.");
    part("paste-fault").textContent = "";
    question.pasted.push(asEvent(text, part("paste-hook", HTMLSelectElement).value));
    void ask();
  });
  const rewind = () => {
    Object.assign(question, { played: 0, pasted: [] });
    return ++replays;
  };
  part("undo").addEventListener("click", () => {
    rewind();
    void ask();
  });
  part("replay").addEventListener("click", async () => {
    const replay = rewind();
    for (let played = 0; replay === replays; played += 1) {
      question.played = played;
      const recorded = (await ask())?.verdicts.filter(({ line }) => line !== null) ?? [];
      if (recorded.length < played) break;
      await new Promise((resume) => setTimeout(resume, REPLAY_STEP_MS));
    }
    if (replay === replays) question.played = null;
  });
}

/** @param {string} reason */
export function refusePaste(reason) {
  part("paste-fault").textContent = `This paste was left out. ${reason}`;
}

/**
 * Makes a node an event, and leaves the rest of the text for the gate to judge.
 * @param {string} pasted
 * @param {string} hook
 * @returns {string}
 */
function asEvent(pasted, hook) {
  const text = pasted.replace(/^\s*data:/, "").trim();
  try {
    const node = JSON.parse(text);
    if (!isObject(node)) return text;
    const lacking = Object.entries({ type: "ui", hook }).filter(([key]) => !Object.hasOwn(node, key));
    const added = lacking.map((entry) => entry.map((word) => JSON.stringify(word)).join(":"));
    return `{${[...added, ...(Object.keys(node).length > 0 ? [text.slice(1, -1)] : [])].join(",")}}`;
  } catch {
    return text;
  }
}

/** @param {Snapshot} snapshot */
export function showFills({ page, verdicts, recording }) {
  const hasRecording = recording !== null;
  const hooks = page?.hooks ?? [];
  part("fills-section").hidden = hooks.length === 0 && !hasRecording;
  part("paste").hidden = hooks.length === 0 || !page?.isValid;
  part("replay").hidden = !hasRecording;
  const choice = part("paste-hook", HTMLSelectElement);
  update(choice, hooks, () => hooks.map((name) => h("option", { value: name, selected: name === choice.value }, name)));
  update(part("verdicts"), page?.isValid ? verdicts : null, (all) =>
    all ? all.map(entry).reverse() : [h("li", { class: "note" }, "A page takes fills once it has no errors.")],
  );
}

/**
 * @param {Verdict} verdict
 * @returns {HTMLElement}
 */
function entry({ line, passed, hook, messages }) {
  const severity = passed ? messages.length > 0 && "warning" : "error";
  const origin = [line === null ? "pasted" : `line ${line}`, ...(hook ? [`into ${hook}`] : [])].join(", ");
  const title = h("span", { class: "meta" }, h("strong", {}, passed ? "passed" : "refused"), ` ${origin}`);
  return h(
    "li",
    { class: "finding", "data-severity": severity },
    title,
    messages.map((message) => h("span", {}, message)),
  );
}
