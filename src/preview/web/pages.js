// Which page to show.

import { h } from "../../renderer/index.js";
import { listPages } from "./server.js";
import { part, update } from "./shell.js";

/** @import { Listed } from "./server.js" */

/**
 * The page that the address names, or the only one. Else it lists them.
 * @returns {Promise<{file: string, index: number} | undefined>}
 */
export async function choosePage() {
  const pages = await listPages();
  const query = new URLSearchParams(location.search);
  const file = query.get("file");
  const named = pages.find((page) => page.file === file && page.index === Number(query.get("index")));
  const chosen = named ?? (pages.length === 1 ? pages[0] : undefined);
  part("all-pages").hidden = !chosen || pages.length === 1;
  part("pages").hidden = !!chosen;
  update(part("pages"), chosen ? [] : pages, list);
  return chosen && { file: chosen.file, index: chosen.index };
}

/**
 * @param {Listed[]} pages
 * @returns {Node[]}
 */
function list(pages) {
  if (pages.length === 0)
    return [h("p", { class: "au-empty" }, "There is no AgentUI here yet. Save one, and it will show.")];
  const items = pages.map(({ file, index, name }) => {
    const href = `/?${new URLSearchParams({ file, index: String(index) })}`;
    return h("li", {}, h("a", { href }, h("strong", {}, name || "(unreadable)"), " ", h("code", {}, file)));
  });
  return [h("ul", {}, items)];
}
