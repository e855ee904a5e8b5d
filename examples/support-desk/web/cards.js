// The app's two components. `agentui preview --components` takes this file too.

/** @import { Context, Props, Render } from "./renderer/types.js" */

export const money = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

/**
 * @param {string} title
 * @param {Props} order
 * @param {Context} context
 * @param {...HTMLElement} rest
 * @returns {HTMLElement}
 */
function card(title, { item, status, total }, { h }, ...rest) {
  const facts = Object.entries({ Item: item, Status: status, Total: money.format(total) });
  const list = h(
    "dl",
    { class: "au-pairs" },
    facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", { "data-fact": name }, value)]),
  );
  return h(
    "div",
    { class: "au-card", role: "group", "aria-label": title },
    h("p", { class: "au-title" }, title),
    list,
    rest,
  );
}

/** @type {Render} */
function refundApproval(order, context) {
  const { h, page, memory, watch } = context;
  /** @type {(label: string, variant: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, variant, onclick) =>
    h("button", { class: "au-button", "data-variant": variant, onclick }, label);
  const approve = button(`Approve refund of ${money.format(order.total)}`, "default", () =>
    page.fire("refund", { order: order.id }),
  );
  const decline = button("Decline", "outline", () => {
    memory.isDeclined = true;
    update();
  });
  const status = h("p", { class: "au-caption", role: "status" });
  const controls = h("div", {}, h("div", { class: "au-buttons" }, approve, decline), status);
  const element = card(`Refund order ${order.id}?`, order, context, controls);

  const update = () => {
    const { state, message } = page.outcome("refund");
    const isBusy = page.isBusy("refund");
    const isRefunded = state === "succeeded" || order.status === "refunded";
    approve.disabled = decline.disabled = isBusy || isRefunded || memory.isDeclined === true;
    if (isRefunded) element.querySelector('[data-fact="Status"]')?.replaceChildren("refunded");
    status.dataset.state = isRefunded ? "succeeded" : memory.isDeclined ? "idle" : state;
    if (isRefunded) status.textContent = (state === "succeeded" && message) || "This order has been refunded.";
    else if (memory.isDeclined) status.textContent = state === "idle" ? "Declined. Nothing has changed." : "Declined.";
    else status.textContent = message ?? (state === "submitted" ? "Refunding…" : "");
  };
  watch(update);
  return element;
}

/** @type {Record<string, Render>} */
export default {
  "order-card": (order, context) => card(`Order ${order.id}`, order, context),
  "refund-approval": refundApproval,
};
