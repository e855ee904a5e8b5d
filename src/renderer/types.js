// The shapes that the renderer, its components and its host share.

/**
 * @typedef {object} PageNode One component of a page, or a `ui` event.
 * @property {string} component
 * @property {Props} [props]
 * @property {Record<string, Binding>} [bindings]
 * @property {PageNode[]} [children]
 * @property {string} [id] Becomes `data-node` on its element. A root with another one is another page.
 * @property {string} [fill] On a hook that an agent has filled: differs for each fill.
 * @property {string} [refusal] Why it cannot be shown. Only the check sets this.
 */

/**
 * Checked against the catalog, but for a bound prop, which may hold anything.
 * @typedef {Record<string, any>} Props
 */

/** @typedef {{source: string, ref: string, args?: unknown, select?: string}} Binding */

/** @typedef {{value?: unknown, error?: string, isLoading?: boolean, isSample?: boolean}} Reading */

/**
 * @typedef {"idle" | "submitted" | "awaiting_approval" | "running" | "succeeded" | "failed" | "denied"
 *   | "expired" | "rate_limited"} ActionState
 * @typedef {{state: ActionState, message?: string}} Outcome
 */

/**
 * What `agentui catalog --format json` prints.
 * @typedef {{components: Record<string, {container: boolean, props: Record<string, PropRule>}>}} Catalog
 */

/**
 * @typedef {object} PropRule
 * @property {"string" | "integer" | "number" | "boolean" | "list" | "object"} type
 * @property {boolean} [required]
 * @property {boolean} [notEmpty]
 * @property {boolean} [notBlank]
 * @property {boolean} [bindable]
 * @property {string[]} [drivesParameters]
 * @property {string[]} [oneOf]
 * @property {boolean} [singleLine]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [maxLength]
 * @property {number} [maxItems]
 * @property {PropRule} [items]
 * @property {PropRule} [values]
 * @property {Record<string, PropRule>} [props]
 */

/**
 * @typedef {object} Host What the app around a view gives it.
 * @property {Catalog} catalog
 * @property {Record<string, Render>} [components] The app's own, beside the built-in ones.
 * @property {(action: string, inputs: Record<string, string>, report: (outcome: Outcome) => void) => unknown} [act]
 * @property {(message: string, report: (outcome: Outcome) => void) => unknown} [say] Sends the viewer's message.
 * @property {(link: Props) => void} [open] Starts a session with another agent.
 * @property {(binding: Binding, prop: string, node: PageNode) => Reading} [read] Its latest value, at once.
 * @property {(key: string, value: string) => void} [onChoice] The viewer has set a parameter.
 * @property {{has(content: string): boolean, add(content: string): unknown}} [dismissed] Notices, by content.
 * @property {boolean} [showsFaults] For an editor. A faulty node gets a placeholder, and each tree is an edit of the last.
 * @property {boolean} [isHalfWritten] For an editor. The page has faults elsewhere, so lost nodes may come back.
 */

/**
 * @typedef {object} Context What a render function gets beside its props.
 * @property {typeof import("./dom.js").h} h
 * @property {PageNode} node
 * @property {HTMLElement[]} children One element for each child.
 * @property {boolean} isInFill
 * @property {import("./state.js").PageState} page
 * @property {Host} host
 * @property {Record<string, any>} memory Outlives a new rendering of this node.
 * @property {(effect: () => void) => void} watch Runs it now, and whenever the page's state changes.
 */

/** @typedef {(props: Props, context: Context) => Element} Render */

export {};
