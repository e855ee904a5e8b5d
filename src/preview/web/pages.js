// Which page to show. A page is its unit, namespace and name, and a tab never shows another in its place.

import { h } from "../../renderer/index.js";
import { listPages } from "./server.js";
import { part, update } from "./shell.js";

/** @import { PageId } from "./server.js" */

/** The parts of a page's identity, by their names in the address. */
const KEYS = /** @type {const} */ ({ unit: "unit", namespace: "namespace", page: "name", file: "file" });

/**
 * Returns the page that the address names, even while it is missing, or the only page where the address names none.
 * @returns {Promise<{chosen: PageId | undefined, pages: PageId[]}>}
 */
export async function choosePage() {
  const pages = await listPages();
  const address = new URL(location.href);
  const chosen = named(pages, address.searchParams);
  if (chosen) {
    for (const key of Object.keys(KEYS)) address.searchParams.delete(key);
    for (const [key, value] of queryOf(chosen)) address.searchParams.set(key, value);
    if (address.href !== location.href) history.replaceState(null, "", address);
  }
  return { chosen, pages };
}

/**
 * Shows either the stage or the list of pages.
 * @param {PageId[]} pages
 * @param {boolean} hasPage
 */
export function showPageOrList(pages, hasPage) {
  part("stage").hidden = !hasPage;
  part("all-pages").hidden = !hasPage || pages.length === 1;
  part("pages").hidden = hasPage;
  update(part("pages"), hasPage ? null : pages, () => (hasPage ? [] : list(pages)));
}

/**
 * @param {PageId[]} pages
 * @param {URLSearchParams} query
 * @returns {PageId | undefined}
 */
function named(pages, query) {
  const name = query.get("page");
  const namespace = query.get("namespace");
  const file = query.get("file");
  if (name === null && file === null) return pages.length === 1 && !query.has("all") ? pages[0] : undefined;
  const asked = { unit: query.get("unit") ?? "", namespace: namespace ?? "", name: name ?? "", file: file ?? "" };
  // An address that was typed by hand, or that names a file which could not be read, is completed by its first match.
  const matches = pages.filter((page) =>
    namespace === null
      ? (name === null || page.name === name) && (file === null || page.file === file)
      : page.unit === asked.unit && page.namespace === namespace && page.name === asked.name,
  );
  return matches.find((page) => page.file === file) ?? matches[0] ?? asked;
}

/**
 * @param {PageId} page
 * @returns {URLSearchParams}
 */
function queryOf(page) {
  const entries = Object.entries(KEYS).map(([key, field]) => [key, page[field]]);
  return new URLSearchParams(entries.filter(([, value]) => value !== ""));
}

/**
 * @param {PageId[]} pages
 * @returns {Node[]}
 */
function list(pages) {
  if (pages.length === 0)
    return [h("p", { class: "au-empty" }, "There is no AgentUI here yet. Save one, and it will show.")];
  const items = pages.map((page) => {
    const where = [page.namespace && `in ${page.namespace}`, page.unit].filter(Boolean).join(", ");
    const words = [h("strong", {}, page.name || "(unreadable)"), ` ${where} `, h("code", {}, page.file)];
    return h("li", {}, h("a", { href: `?${queryOf(page)}` }, words));
  });
  return [h("ul", {}, items)];
}
