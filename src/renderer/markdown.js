// Builds elements from markdown-it's tokens. Its HTML renderer is never called.

import { h } from "./dom.js";
import MarkdownIt from "./vendor/markdown-it.js";

/** @typedef {ReturnType<typeof parser.parse>[number]} Token */

const parser = new MarkdownIt({ linkify: true });
// Left to itself, the parser would show an unsafe link as its source text.
parser.validateLink = () => true;

const SAFE_PROTOCOLS = ["http:", "https:", "mailto:"];
const TASK = /^\[([ xX])\] /;

const TAGS = /** @type {(keyof HTMLElementTagNameMap)[]} */ (
  "p h1 h2 h3 h4 h5 h6 blockquote ul ol li em strong s table thead tbody tr th td".split(" ")
);

/**
 * @param {string} source
 * @returns {HTMLElement}
 */
export function fromMarkdown(source) {
  return append(h("div", { class: "au-markdown" }), parser.parse(source, {}));
}

/**
 * @param {HTMLElement} root
 * @param {Token[]} tokens
 * @returns {HTMLElement}
 */
function append(root, tokens) {
  const open = [root];
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    const parent = open.at(-1) ?? root;
    if (token.nesting === 1) open.push(parent.appendChild(container(token)));
    else if (token.nesting === -1) open.pop();
    else if (token.type === "inline") append(parent, token.children ?? []);
    else parent.append(leaf(token, parent));
  }
  return root;
}

/**
 * @param {Token} token
 * @returns {HTMLElement}
 */
function container(token) {
  if (token.type === "link_open") {
    const href = String(token.attrGet("href"));
    const isSafe = URL.canParse(href, location.href) && SAFE_PROTOCOLS.includes(new URL(href, location.href).protocol);
    return isSafe ? h("a", { href, target: "_blank", rel: "noopener noreferrer" }) : h("span");
  }
  const align = String(token.attrGet("style") ?? "").replace("text-align:", "");
  const attributes = {
    start: token.attrGet("start") ?? undefined,
    "data-align": align || undefined,
    tabindex: token.tag === "table" && 0,
  };
  return h(TAGS.find((tag) => tag === token.tag) ?? "span", attributes);
}

/**
 * @param {Token} token
 * @param {HTMLElement} parent
 * @returns {Node | string}
 */
function leaf({ type, content }, parent) {
  if (type === "code_inline") return h("code", {}, content);
  if (type === "fence" || type === "code_block") return h("pre", { tabindex: 0 }, h("code", {}, content));
  if (type === "hr") return h("hr");
  if (type === "hardbreak") return h("br");
  if (type === "softbreak") return "\n";
  if (type === "image") return h("span", { class: "au-badge", "data-variant": "outline" }, `Image: ${content}`);
  const item = parent.matches("li > p:first-child") ? parent.parentElement : parent;
  if (item?.tagName !== "LI" || parent.hasChildNodes() || !TASK.test(content)) return content;
  item.classList.add("au-task");
  return content.replace(TASK, (_, mark) => (mark === " " ? "☐ " : "☑ "));
}
