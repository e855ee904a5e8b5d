// Shows a tree of nodes in an element, and renders again only those that change.

import { MAX_BINDINGS, resolve } from "./bindings.js";
import { check, descendants } from "./check.js";
import { holdsSteps } from "./components/page.js";
import { h } from "./dom.js";
import { nodeOf, withFill } from "./fills.js";
import { keepingPlace } from "./focus.js";
import { carryOver, identify } from "./identity.js";
import { propsCard, registry } from "./registry.js";
import { PageState } from "./state.js";
import { messageOf, own } from "./values.js";

/** @import { Resolved } from "./bindings.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Context, Host, PageNode, Render } from "./types.js" */

/**
 * @typedef {object} Instance A node on screen.
 * @property {Identity} identity
 * @property {boolean} isGone
 * @property {import("./state.js").Owner["runs"]} [runs]
 * @property {HTMLElement} element
 * @property {Record<string, any>} memory
 * @property {string} signature All that it was last rendered from, but for its function and its children.
 * @property {Render} [render]
 * @property {HTMLElement[]} children
 * @property {(() => void)[]} effects
 */

/** The nodes of two full pages. */
const MAX_KEPT = 1024;

export class View {
  #root;
  #host;
  /** @type {PageNode | undefined} */
  #tree;
  /** @type {Map<PageNode, Instance>} In the order of the page. */
  #instances = new Map();
  /** @type {Instance[]} Those that a tree with faults has lost, since a half-written save is followed by a whole one. */
  #kept = [];
  #banner = h(
    "p",
    { class: "au-alert", "data-tone": "error", role: "alert" },
    `No data can load, since the page has more than ${MAX_BINDINGS} bindings.`,
  );

  /**
   * @param {HTMLElement} root
   * @param {Host} host
   */
  constructor(root, host) {
    this.#root = root;
    this.#host = host;
    this.page = new PageState(host, () => this.refresh());
    root.classList.add("au-view");
  }

  /**
   * Shows a page's root node, or a `ui` event. With a fault anywhere in it, nothing changes.
   * @param {unknown} node
   * @returns {string[]} The faults.
   */
  show(node) {
    const tree = check(this.#host.catalog, nodeOf(node));
    const faults = descendants(tree).flatMap(({ refusal }) => refusal ?? []);
    if (faults.length > 0 && !this.#host.showsFaults) return faults;
    if (this.#tree && this.#tree.id !== tree.id && !this.#host.showsFaults) {
      this.#instances.clear();
      this.page.reset();
    }
    this.#adopt(tree, faults.length > 0 || !!this.#host.isHalfWritten);
    return faults;
  }

  /**
   * Replaces what one hook of the shown page holds, and leaves the rest. With a fault, nothing changes.
   * @param {string} hook
   * @param {unknown} node A node or a `ui` event. Null empties the hook.
   * @returns {string[]} The faults.
   */
  fill(hook, node) {
    const { tree, faults } = withFill(this.#host.catalog, this.#tree ?? { component: "" }, hook, node);
    if (faults.length === 0) this.#adopt(tree, false);
    return faults;
  }

  /**
   * @param {PageNode} tree
   * @param {boolean} hasFaults
   */
  #adopt(tree, hasFaults) {
    const old = [...this.#kept, ...this.#instances.values()];
    const identities = identify(tree);
    const carried = carryOver(old, identities, !!this.#host.showsFaults);
    // The children of one that comes back have been elsewhere meanwhile, so it is rendered again.
    for (const instance of this.#kept) instance.signature = "";
    for (const instance of old) instance.isGone = true;
    this.#instances = new Map();
    for (const [node, identity] of identities) {
      this.#instances.set(node, Object.assign(carried.get(node) ?? newInstance(node), { identity, isGone: false }));
    }
    const newcomers = [...this.#instances].filter(([node]) => !carried.has(node)).map(([, instance]) => instance);
    for (const gone of old.filter(({ isGone, runs }) => isGone && runs)) {
      const heir = newcomers.find(({ identity }) => identity.inAnyFill === gone.identity.inAnyFill);
      if (heir) this.page.handOver(gone, heir);
    }
    this.#kept = hasFaults ? old.filter(({ isGone }) => isGone).slice(-MAX_KEPT) : [];
    if (!hasFaults) this.page.forgetGone();
    this.#tree = tree;
    this.page.seed(this.nodes);
    this.page.layout = tree.component === "oap:page" && tree.props?.layout === "rail" ? "rail" : "column";
    this.refresh();
  }

  /** @returns {PageNode[]} */
  get nodes() {
    return [...this.#instances.keys()];
  }

  /** Call this when a binding has a new value, or after changing `page`. */
  refresh() {
    const tree = this.#tree;
    if (!tree) return;
    const canLoad = this.nodes.flatMap((node) => Object.keys(node.bindings ?? {})).length <= MAX_BINDINGS;
    const { parameters } = this.page;
    /** @type {(node: PageNode) => Resolved} */
    const resolved = (node) => resolve(node, parameters, canLoad ? this.#host.read : undefined);
    const timeline = this.nodes.find((node) => node.component === "ap:steps");
    const steps = timeline && resolved(timeline).props.steps;
    this.page.steps = Array.isArray(steps) ? steps : [];

    keepingPlace(this.#root, () => {
      const parts = [...(canLoad ? [] : [this.#banner]), this.#update(tree, resolved, false)];
      if (!areSame([...this.#root.children], parts)) this.#root.replaceChildren(...parts);
      this.#root.dataset.layout = this.page.layout;
    });
  }

  /**
   * @param {PageNode} node
   * @param {(node: PageNode) => Resolved} resolved
   * @param {boolean} isInFill
   * @returns {HTMLElement}
   */
  #update(node, resolved, isInFill) {
    const children = (node.children ?? []).map((child) => this.#update(child, resolved, isInFill || !!node.fill));
    const instance = /** @type {Instance} */ (this.#instances.get(node));
    const render = own(this.#host.components, node.component) ?? own(registry, node.component) ?? propsCard;
    const state = resolved(node);
    // How a page is laid out depends on what its children are.
    const parts =
      node.component === "oap:page" && node.children?.map((child) => [child.props?.step, holdsSteps(child)]);
    const mayReadSteps = node.component === "oap:generative" || render !== own(registry, node.component);
    const steps = mayReadSteps && this.page.steps;
    const signature = JSON.stringify([state, node.refusal, node.fill, this.page.layout, steps, parts]);
    const { element, memory } = instance;
    element.dataset.node = node.id ?? "";
    try {
      if (signature === instance.signature && render === instance.render && areSame(instance.children, children)) {
        instance.effects.forEach((effect) => effect());
        return element;
      }
      Object.assign(instance, { signature, render, children, effects: [] });
      /** @type {Context["watch"]} */
      const watch = (effect) => {
        instance.effects.push(effect);
        effect();
      };
      const page = this.page.forNode(instance, !own(registry, node.component));
      const context = {
        h,
        node,
        children,
        isInFill,
        page,
        host: this.#host,
        memory,
        watch,
      };
      element.replaceChildren(...(node.refusal ? failure(node.refusal, children) : draw(render, state, context)));
    } catch (error) {
      instance.effects = [];
      element.replaceChildren(...failure(`${node.component}: ${messageOf(error)}`, children));
    }
    return element;
  }
}

/**
 * @param {PageNode} node
 * @returns {Omit<Instance, "identity" | "isGone">}
 */
function newInstance({ component }) {
  const element = h("div", { class: "au-node", "data-component": component });
  return { element, memory: {}, signature: "", children: [], effects: [] };
}

/**
 * @param {Render} render
 * @param {Resolved} state
 * @param {Context} context
 * @returns {Element[]}
 */
function draw(render, { props, standIn, isSample }, context) {
  if (standIn) {
    const staysUsable = context.node.component === "ap:select" && props.param;
    return [...(staysUsable ? [render(props, context)] : []), registry[standIn.component](standIn.props, context)];
  }
  const drawn = render(props, context);
  if (!(drawn instanceof Element)) throw new TypeError("its render function must return an element");
  return isSample ? [drawn, h("p", { class: "au-sample" }, "Sample data")] : [drawn];
}

/**
 * A fault costs one node, so its children still show.
 * @param {string} reason
 * @param {HTMLElement[]} children
 * @returns {HTMLElement[]}
 */
function failure(reason, children) {
  return [h("div", { class: "au-failure" }, h("strong", {}, "This cannot be shown"), h("p", {}, reason)), ...children];
}

/**
 * @param {Element[]} some
 * @param {Element[]} others
 * @returns {boolean}
 */
function areSame(some, others) {
  return some.length === others.length && some.every((element, index) => element === others[index]);
}
