// Keeps the last version of a page that could be read, so that a reload of the tab does not lose it.

/** @import { PageId, Snapshot } from "./server.js" */

const KEY = "agentui-last-good";

/**
 * @param {PageId | undefined} page
 * @returns {string}
 */
function identityOf(page) {
  return JSON.stringify([page?.unit, page?.namespace, page?.name]);
}

/**
 * @param {PageId | undefined} page
 * @param {Snapshot} snapshot
 */
export function keepLastGood(page, snapshot) {
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify({ identity: identityOf(page), snapshot }));
  } catch {
    // The storage is blocked or too small. A reload then shows the error alone.
  }
}

/**
 * @param {PageId | undefined} page
 * @returns {Snapshot | undefined}
 */
export function lastGoodOf(page) {
  try {
    const { identity, snapshot } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    return identity === identityOf(page) ? snapshot : undefined;
  } catch {
    return undefined;
  }
}
