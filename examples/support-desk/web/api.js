// The app's own API.

/** @import { Catalog } from "./renderer/types.js" */

/** @type {{csrfToken: string}} */
const { csrfToken } = await (await fetch("/api/session")).json();

/** @type {Catalog} */
export const catalog = await (await fetch("/api/catalog")).json();

/**
 * Fails with a sentence for the customer.
 * @param {string} path
 * @param {string} [body]
 * @returns {Promise<Response>}
 */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", headers: { "X-CSRF-Token": csrfToken }, body }).catch(() => {
    throw new Error("The server could not be reached.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with ${response.status}.`);
}

/**
 * @param {string} order
 * @returns {Promise<number>} The amount, by the server's own record.
 */
export async function refund(order) {
  const response = await post(`/api/orders/${encodeURIComponent(order)}/refund`);
  return (await response.json()).amount;
}

/**
 * The agent's events, as they come. The gate writes each on one `data:` line.
 * @param {string} question
 * @returns {AsyncGenerator<Record<string, any>>}
 */
export async function* ask(question) {
  const reader = (await post("/api/ask", question)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
  }
}
