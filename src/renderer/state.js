// What changes while a page is open: its parameters, its actions and its selected step.

import { isObject, text } from "./values.js";

/** @import { Host, Outcome, PageNode, Props } from "./types.js" */

/**
 * @typedef {{outcome: Outcome, owner?: Owner}} Run
 * @typedef {{isGone: boolean, runs?: Map<string, Run>}} Owner The node through which the viewer has acted or chosen.
 */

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
  /** @type {Map<string, Run>} The latest run of each action. */
  #runs = new Map();
  /** @type {Map<string, Owner | undefined>} */
  #choosers = new Map();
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

  /**
   * Returns this state as one node gets it. What that node fires or chooses ends with the node.
   * @param {Owner} owner
   * @param {boolean} isAppsOwn The platform's controls share an action's outcome, and an app's card keeps its own.
   * @returns {PageState}
   */
  forNode(owner, isAppsOwn) {
    /** @type {Partial<PageState>} */
    const owned = {
      fire: (action, inputs) => this.fire(action, inputs, owner),
      choose: (key, value) => this.choose(key, value, owner),
      outcome: (action) => (isAppsOwn && owner.runs?.get(action)?.outcome) || this.outcome(action),
    };
    return new Proxy(this, {
      get: (page, key) => {
        const member = Reflect.get(Object.hasOwn(owned, key) ? owned : page, key);
        return typeof member === "function" ? member.bind(page) : member;
      },
    });
  }

  /** Forgets the outcomes and choices of nodes that are gone. */
  forgetGone() {
    for (const [action, { owner }] of this.#runs) if (owner?.isGone) this.#runs.delete(action);
    for (const [key, owner] of this.#choosers) {
      if (owner?.isGone) for (const map of [this.chosen, this.#choosers]) map.delete(key);
    }
  }

  /** Forgets all that the viewer has done, for another page. */
  reset() {
    for (const map of [this.#runs, this.#choosers, this.chosen]) map.clear();
    this.#clickedStep = undefined;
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
   * @param {Owner} [owner]
   */
  choose(key, value, owner) {
    this.chosen.set(key, value);
    this.#choosers.set(key, owner);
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
   * @param {Owner} [owner]
   */
  fire(action, inputs = {}, owner = undefined) {
    if (this.isBusy(action)) return;
    // A late report changes only its own run, which may be forgotten by then.
    /** @type {Run} */
    const run = { outcome: { state: "idle" }, owner };
    this.#runs.set(action, run);
    if (owner) (owner.runs ??= new Map()).set(action, run);
    /** @param {Outcome} outcome */
    const report = (outcome) => {
      run.outcome = outcome;
      this.#changed();
    };
    if (!this.#host.act) return report({ state: "failed", message: "This page cannot run actions." });
    void attempt(() => this.#host.act?.(action, inputs, report), report);
  }

  /**
   * @param {string} action
   * @returns {Outcome}
   */
  outcome(action) {
    return this.#runs.get(action)?.outcome ?? { state: "idle" };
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
    void attempt(() => this.#host.say?.(message, report), report);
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

/**
 * @param {Outcome} outcome
 * @returns {boolean}
 */
export function hasFailed({ state }) {
  return ["failed", "denied", "expired", "rate_limited"].includes(state);
}

/**
 * Calls the app. If it throws or rejects, the viewer sees a failure and the app's developer the error.
 * @param {() => unknown} call
 * @param {(outcome: Outcome) => void} report
 */
async function attempt(call, report) {
  report({ state: "submitted" });
  try {
    await call();
  } catch (error) {
    console.error(error);
    report({ state: "failed" });
  }
}
