// What the preview's server answers.

/** @import { Catalog, PageNode } from "../../renderer/types.js" */

/** @typedef {{result?: unknown, error?: string}} Answer */

/**
 * @typedef {object} Data
 * @property {Record<string, Answer>} [tool]
 * @property {Record<string, Answer>} [memory]
 * @property {Record<string, Answer>} [artifact]
 * @property {(Answer & {tool: string, args: unknown})[]} [calls] The results that belong to their arguments.
 */

/**
 * @typedef {{unit: string, namespace: string, name: string, file: string}} PageId
 * @typedef {{played: number | null, pasted: string[], seen: string}} Question
 * @typedef {{caption: string, reason: string}} Refusal Why the class or server lets no such call through.
 * @typedef {{tool: string, prompt: string, args: unknown, inputs: string[], refusal: Refusal | null}} Action
 * @typedef {{title: string | null, isValid: boolean, hasDeadCalls: boolean, tree: PageNode | null, actions: Record<string, Action>, hooks: string[]}} Page
 * @typedef {{line: number | null, passed: boolean, hook?: string | null, messages: string[]}} Verdict
 */

/**
 * @typedef {object} Finding
 * @property {"error" | "warning" | "note"} severity
 * @property {string} code
 * @property {string} problem
 * @property {string} help
 * @property {string | null} group
 * @property {string | null} fixCommand This is null where no fix can be written.
 * @property {string} file
 * @property {number | null} line
 * @property {{file: string, line: number} | null} edit The place in a class or server that causes it.
 * @property {string | null} node
 */

/**
 * @typedef {object} Snapshot
 * @property {string} version
 * @property {Page | null} page This is null while the page is missing. `fileFaults` then say why, if a fault is why.
 * @property {Finding[]} findings
 * @property {Finding[]} fileFaults
 * @property {Verdict[]} verdicts
 * @property {Catalog} catalog
 * @property {Data} data
 * @property {string | null} recording The version of the file of --events, if there is one.
 * @property {string | null} components The version of the author's module, if there is one.
 */

/** The server has answered, and not with what was asked for. */
export class Refused extends Error {}

/**
 * Paths are relative, since a proxy may serve the preview under a prefix.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
async function send(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("No answer from agentui preview. Is it still running?");
  });
  if (response.ok) return response;
  throw new Refused(`agentui preview answered with ${response.status}: ${(await response.text()).trim()}`);
}

/** @returns {Promise<PageId[]>} */
export async function listPages() {
  return (await send("api/pages")).json();
}

/**
 * @param {PageId} page
 * @param {Question} question
 * @returns {Promise<Snapshot | "unchanged">}
 */
export async function askForPage(page, question) {
  const response = await send("api/page", { method: "POST", body: JSON.stringify({ ...page, ...question }) });
  return response.status === 204 ? "unchanged" : response.json();
}
