// What the preview's server answers.

/** @import { Catalog, PageNode } from "../../renderer/types.js" */

/**
 * @typedef {{file: string, index: number, name: string}} Listed
 * @typedef {Listed & {count: number, played: number | null, pasted: string[], seen: string}} Question
 * @typedef {{caption: string, reason: string}} Refusal Why the class or server lets no such call through.
 * @typedef {{tool: string, prompt: string, args: unknown, inputs: string[], refusal: Refusal | null}} Action
 * @typedef {{title: string | null, isValid: boolean, tree: PageNode | null, actions: Record<string, Action>, hooks: string[]}} Page
 * @typedef {{line: number | null, passed: boolean, hook?: string | null, messages: string[]}} Verdict
 */

/**
 * @typedef {object} Finding
 * @property {"error" | "warning" | "note"} severity
 * @property {string} code
 * @property {string} problem
 * @property {string} help
 * @property {boolean | null} isFixSafe Null without a fix.
 * @property {string} file
 * @property {number | null} line
 * @property {{file: string, line: number} | null} edit The place in a class or server that causes it.
 * @property {string | null} node
 */

/**
 * @typedef {object} Snapshot
 * @property {string} version
 * @property {Page | null} page
 * @property {{name: string, index: number, count: number} | null} place Where the page now is among those of its file.
 * @property {boolean} isCurrent False when this is the last good page of a file that no longer parses.
 * @property {Finding[]} findings
 * @property {Finding[]} fileFaults
 * @property {Verdict[]} verdicts
 * @property {Catalog} catalog
 * @property {Record<string, Record<string, unknown>>} data
 * @property {boolean} hasRecording
 * @property {string | null} components The version of the author's module, if there is one.
 */

/** @returns {Promise<Listed[]>} */
export async function listPages() {
  return (await fetch("/api/pages")).json();
}

/**
 * @param {Question} question
 * @returns {Promise<Snapshot | undefined>} Nothing when nothing has changed.
 */
export async function askForPage(question) {
  const response = await fetch("/api/page", { method: "POST", body: JSON.stringify(question) });
  if (response.status === 404) throw new Error(`${question.file} is not among this preview's files.`);
  if (!response.ok) throw new Error(await response.text());
  return response.status === 204 ? undefined : response.json();
}
