// Which page to show.

import { h } from "../../renderer/index.js";
import { listPages } from "./server.js";
import { part, update } from "./shell.js";

/** @import { Listed } from "./server.js" */

/**
 * The page that is open while its file is there, or that the address names, or the only one. Else it lists them.
 * @param {Listed} open
 * @returns {Promise<Listed | undefined>}
 */
export async function choosePage(open) {
  const pages = await listPages();
  const query = new URLSearchParams(location.search);
  const named = pages.find(({ file, name }) => file === query.get("file") && name === query.get("page"));
  const atIndex = pages.find(({ file, index }) => file === query.get("file") && index === Number(query.get("index")));
  const stays = pages.some(({ file }) => file === open.file) ? open : undefined;
  const chosen =
    stays ?? (named && named.name !== atIndex?.name ? named : atIndex) ?? (pages.length === 1 ? pages[0] : undefined);
  part("stage").hidden = !chosen;
  part("all-pages").hidden = !chosen || pages.length === 1;
  part("pages").hidden = !!chosen;
  update(part("pages"), chosen ? [] : pages, list);
  return chosen;
}

/**
 * @param {Listed[]} pages
 * @returns {Node[]}
 */
function list(pages) {
  if (pages.length === 0)
    return [h("p", { class: "au-empty" }, "There is no AgentUI here yet. Save one, and it will show.")];
  const items = pages.map(({ file, index, name }) => {
    const href = `/?${new URLSearchParams({ file, page: name, index: String(index) })}`;
    return h("li", {}, h("a", { href }, h("strong", {}, name || "(unreadable)"), " ", h("code", {}, file)));
  });
  return [h("ul", {}, items)];
}
