// What changes while a page is open: its parameters, its actions and its selected step.

import { isObject, own, text } from "./values.js";

/** @import { Host, Outcome, PageNode, Props } from "./types.js" */

/**
 * @typedef {{outcome: Outcome, owner?: Owner}} Run
 */

/**
 * @typedef {object} Owner The node through which the viewer has acted or chosen.
 * @property {boolean} isGone
 * @property {Map<string, Run>} [runs] The latest run of each action that this node has fired.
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
  /** @type {Set<string>} The keys that the page's controls drive now. */
  #driven = new Set();
  /** @type {Map<string, {owner?: Owner, isByApp: boolean}>} */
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
      choose: (key, value) => this.#choose(key, value, owner, isAppsOwn),
      outcome: (action) => (isAppsOwn ? outcomeOf(owner.runs?.get(action)) : this.outcome(action)),
    };
    return new Proxy(this, {
      get: (page, key) => {
        const member = Reflect.get(Object.hasOwn(owned, key) ? owned : page, key);
        return typeof member === "function" ? member.bind(page) : member;
      },
    });
  }

  /**
   * Gives the running actions of a node that is gone to the one that has taken its place.
   * @param {Owner} gone
   * @param {Owner} heir
   */
  handOver(gone, heir) {
    for (const [action, run] of gone.runs ?? []) {
      if (run.owner !== gone || !isUnderWay(run.outcome)) continue;
      run.owner = heir;
      (heir.runs ??= new Map()).set(action, run);
    }
  }

  /** Forgets the outcomes and choices of nodes that are gone. An action that is still running stays busy. */
  forgetGone() {
    for (const [action, run] of this.#runs) if (isOver(run)) this.#runs.delete(action);
    for (const [key, { owner }] of this.#choosers) {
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
    const chosen = [...this.chosen].filter(([key]) => this.#hasControl(key));
    return Object.fromEntries([...this.#defaults, ...chosen]);
  }

  /**
   * @param {string} key
   * @returns {string | undefined}
   */
  parameter(key) {
    return this.#hasControl(key) ? (this.chosen.get(key) ?? this.#defaults.get(key)) : undefined;
  }

  /**
   * A choice counts only while something on the page drives its key, or if the app itself has made it.
   * @param {string} key
   * @returns {boolean}
   */
  #hasControl(key) {
    const chooser = this.#choosers.get(key);
    return this.#driven.has(key) || (!!chooser?.isByApp && !chooser.owner?.isGone);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  choose(key, value) {
    this.#choose(key, value, undefined, true);
  }

  /**
   * @param {string} key
   * @param {string} value
   * @param {Owner | undefined} owner
   * @param {boolean} isByApp
   */
  #choose(key, value, owner, isByApp) {
    this.chosen.set(key, value);
    this.#choosers.set(key, { owner, isByApp });
    this.#host.onChoice?.(key, value);
    this.#changed();
  }

  /** @param {PageNode[]} nodes In the order of the page, since of two controls the later wins. */
  seed(nodes) {
    this.#defaults.clear();
    this.#driven.clear();
    for (const { component, props = {} } of nodes) {
      const rules = own(this.#host.catalog.components, component)?.props ?? {};
      for (const [prop, { drivesParameters = [] }] of Object.entries(rules)) {
        for (const suffix of props[prop] ? drivesParameters : []) {
          this.#driven.add(props[prop] + suffix);
          const first = firstValue(component, props, suffix);
          if (first) this.#defaults.set(props[prop] + suffix, first);
        }
      }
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
      if (this.#runs.get(action) === run && isOver(run)) this.#runs.delete(action);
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
    return outcomeOf(this.#runs.get(action));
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
 * Returns the value that a control gives its key before the viewer changes it.
 * @param {string} component
 * @param {Props} props
 * @param {string} suffix
 * @returns {string | undefined}
 */
function firstValue(component, props, suffix) {
  if (component === "ap:select") return props.value;
  return component === "ap:daterange" ? props[suffix.slice(1)] : undefined;
}

/**
 * @param {Run | undefined} run
 * @returns {Outcome}
 */
function outcomeOf(run) {
  return run?.outcome ?? { state: "idle" };
}

/**
 * Whether nothing is left of a run: it has ended, and its node is gone.
 * @param {Run} run
 * @returns {boolean}
 */
function isOver({ outcome, owner }) {
  return !!owner?.isGone && !isUnderWay(outcome);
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
