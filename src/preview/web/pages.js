// Which page to show. A tab stays with one page, known by its file and its name, and never shows another in its place.

import { h } from "../../renderer/index.js";
import { showTrouble } from "./findings.js";
import { listPages } from "./server.js";
import { part, update } from "./shell.js";

/** @import { Listed } from "./server.js" */

/** @type {Listed[]} The last list that held the tab's page. */
let before = [];

/**
 * Returns the page that the address names, or the only one where it names none. Without a page, it lists them.
 * @returns {Promise<Listed | undefined>}
 */
export async function choosePage() {
  const pages = await listPages();
  const address = new URL(location.href);
  const [file, name, index] = ["file", "page", "index"].map((key) => address.searchParams.get(key));
  const only = pages.length === 1 && !address.searchParams.has("all") ? pages[0] : undefined;
  const chosen = file === null ? only : (find(pages, file, name, Number(index)) ?? renamed(pages, file, name));
  if (chosen) {
    before = pages;
    for (const [key, value] of queryOf(chosen)) address.searchParams.set(key, value);
    if (address.href !== location.href) history.replaceState(null, "", address);
  }
  const notice = `${file} no longer holds the page ${JSON.stringify(name)}. It will show again when it is back.`;
  showTrouble(chosen || file === null ? [] : [notice], "page");
  part("stage").hidden = !chosen;
  part("all-pages").hidden = !chosen || pages.length === 1;
  part("pages").hidden = !!chosen;
  update(part("pages"), chosen ? null : pages, () => (chosen ? [] : list(pages)));
  return chosen;
}

/**
 * @param {Listed[]} pages
 * @param {string} file
 * @param {string | null} name It is empty for a file that could not be read, which any of its pages then stands for.
 * @param {number} index
 * @returns {Listed | undefined}
 */
function find(pages, file, name, index) {
  const named = pages.filter((page) => page.file === file && (!name || page.name === name));
  return named.find((page) => page.index === index) ?? named[0];
}

/**
 * Returns the page that has just taken this one's place: under a new name in its file, or with its name in a new file.
 * @param {Listed[]} pages
 * @param {string} file
 * @param {string | null} name
 * @returns {Listed | undefined}
 */
function renamed(pages, file, name) {
  const old = find(before, file, name, 0);
  const added = pages.filter((page) => page.run === old?.run && !find(before, page.file, page.name, 0));
  const [count, oldCount] = [pages, before].map((list) => list.filter((page) => page.file === file).length);
  const inSameFile = added.find((page) => page.file === file && page.index === old?.index && count === oldCount);
  return inSameFile ?? added.find((page) => page.name === name);
}

/**
 * @param {Listed} page
 * @returns {URLSearchParams}
 */
function queryOf({ file, name, index }) {
  return new URLSearchParams({ file, page: name, index: String(index) });
}

/**
 * @param {Listed[]} pages
 * @returns {Node[]}
 */
function list(pages) {
  if (pages.length === 0)
    return [h("p", { class: "au-empty" }, "There is no AgentUI here yet. Save one, and it will show.")];
  const items = pages.map((page) => {
    const words = [h("strong", {}, page.name || "(unreadable)"), " ", h("code", {}, page.file)];
    return h("li", {}, h("a", { href: `?${queryOf(page)}` }, words));
  });
  return [h("ul", {}, items)];
}
