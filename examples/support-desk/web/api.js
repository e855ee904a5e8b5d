// The app's own API.

/** @import { Catalog } from "./renderer/types.js" */

const TIMEOUT_MS = 10_000;
const ODD_ANSWER = "The server gave an answer that this page cannot read.";

/** The server has refused the request, so it is certain that nothing has changed. No other error is certain. */
export class Refused extends Error {}

class SessionEnded extends Refused {}

let csrfToken = "";

/**
 * Fails with a sentence for the customer, as does each function here.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
async function send(path, options) {
  const request = { ...options, headers: { "X-CSRF-Token": csrfToken }, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(path, request).catch(() => {
    throw new Error(request.signal.aborted ? "The server did not answer in time." : "The server could not be reached.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => undefined);
  const message = typeof answer?.error === "string" ? answer.error : `The server answered with ${response.status}.`;
  if (response.status === 401) throw new SessionEnded(message);
  // A status from 500 up may come from a proxy, while the server behind it goes on working.
  throw response.status < 500 ? new Refused(message) : new Error(message);
}

/**
 * @param {string} text
 * @returns {Record<string, any>}
 */
function parse(text) {
  try {
    const value = JSON.parse(text);
    if (value?.constructor === Object) return value;
  } catch {
    // It gets the same sentence as a value that is no object.
  }
  throw new Error(ODD_ANSWER);
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Record<string, any>>}
 */
async function fetchObject(path, options) {
  const response = await send(path, options);
  return parse(await response.text().catch(() => ""));
}

/** @returns {Promise<Catalog>} */
export async function startSession() {
  ({ csrfToken } = await fetchObject("/api/session"));
  const { components } = await fetchObject("/api/catalog");
  if (!csrfToken || !components) throw new Error(ODD_ANSWER);
  return { components };
}

/** @returns {Promise<Record<string, string>>} The status of each of the customer's orders. */
export async function statuses() {
  try {
    return await fetchObject("/api/orders");
  } catch (error) {
    if (!(error instanceof SessionEnded)) throw error;
    await startSession();
    return fetchObject("/api/orders");
  }
}

/**
 * @param {string} order
 * @returns {Promise<number>} The amount, by the server's own record.
 */
export async function refund(order) {
  const { amount } = await fetchObject(`/api/orders/${encodeURIComponent(order)}/refund`, { method: "POST" });
  if (typeof amount !== "number") throw new Error(ODD_ANSWER);
  return amount;
}

/**
 * The agent's events, as they come. The gate writes each on one `data:` line.
 * @param {string} question
 * @returns {AsyncGenerator<Record<string, any>>}
 */
export async function* ask(question) {
  const response = await send("/api/ask", { method: "POST", body: question });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield parse(line.slice("data:".length));
  }
}
