// What changes while a page is open: its parameters, its actions and its selected step.

import { isObject, text } from "./values.js";

/** @import { Host, Outcome, PageNode, Props } from "./types.js" */

export class PageState {
  /** @type {"column" | "rail"} */
  layout = "column";
  /** @type {Props[]} Those of the page's first `ap:steps`. */
  steps = [];
  isAgentWorking = false;
  /** How many messages the viewer has sent. */
  messagesSent = 0;
  /** @type {Map<string, string>} Set by the viewer. They beat the controls' defaults. */
  chosen = new Map();

  /** @type {Map<string, string>} */
  #defaults = new Map();
  /** @type {Map<string, Outcome>} */
  #outcomes = new Map();
  /** @type {{id: string, instead: string} | undefined} */
  #clickedStep;
  #host;
  #changed;

  /**
   * @param {Host} host
   * @param {() => void} changed
   */
  constructor(host, changed) {
    this.#host = host;
    this.#changed = changed;
  }

  /** @returns {Record<string, string>} */
  get parameters() {
    return Object.fromEntries([...this.#defaults, ...this.chosen]);
  }

  /**
   * @param {string} key
   * @returns {string | undefined}
   */
  parameter(key) {
    return this.chosen.get(key) ?? this.#defaults.get(key);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  choose(key, value) {
    this.chosen.set(key, value);
    this.#host.onChoice?.(key, value);
    this.#changed();
  }

  /** @param {PageNode[]} nodes In the order of the page, since of two controls the later wins. */
  seed(nodes) {
    this.#defaults.clear();
    for (const { component, props = {} } of nodes) {
      const seeds =
        component === "ap:select"
          ? [["", props.value]]
          : [
              [".from", props.from],
              [".to", props.to],
            ];
      if (!props.param || !["ap:select", "ap:daterange"].includes(component)) continue;
      for (const [suffix, value] of seeds) if (value) this.#defaults.set(props.param + suffix, value);
    }
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} [inputs]
   */
  fire(action, inputs = {}) {
    if (this.isBusy(action)) return;
    /** @param {Outcome} outcome */
    const report = (outcome) => {
      this.#outcomes.set(action, outcome);
      this.#changed();
    };
    if (!this.#host.act) return report({ state: "failed", message: "This page cannot run actions." });
    report({ state: "submitted" });
    this.#host.act(action, inputs, report);
  }

  /**
   * @param {string} action
   * @returns {Outcome}
   */
  outcome(action) {
    return this.#outcomes.get(action) ?? { state: "idle" };
  }

  /**
   * @param {string} action
   * @returns {boolean}
   */
  isBusy(action) {
    return isUnderWay(this.outcome(action));
  }

  /**
   * Sends a message of the viewer's.
   * @param {string} message
   * @param {(outcome: Outcome) => void} record
   */
  say(message, record) {
    /** @param {Outcome} outcome */
    const report = (outcome) => {
      record(outcome);
      if (outcome.state === "succeeded") this.messagesSent += 1;
      this.#changed();
    };
    if (!this.#host.say) return report({ state: "failed", message: "This page cannot send messages." });
    report({ state: "submitted" });
    this.#host.say(message, report);
  }

  /** @returns {string} */
  get selectedStep() {
    if (this.#clickedStep?.instead !== this.#defaultStep) this.#clickedStep = undefined;
    return this.#clickedStep?.id ?? this.#defaultStep;
  }

  /** @param {string} id */
  selectStep(id) {
    this.#clickedStep = { id, instead: this.#defaultStep };
    this.#changed();
  }

  /** @returns {string} */
  get #defaultStep() {
    const steps = this.steps.filter(isObject);
    const step = steps.find(({ state }) => state === "active") ?? steps.findLast(({ state }) => state === "done");
    return text((step ?? steps[0])?.id);
  }
}

/**
 * @param {Outcome} outcome
 * @returns {boolean}
 */
export function isUnderWay({ state }) {
  return ["submitted", "awaiting_approval", "running"].includes(state);
}
