// The findings beside the page, and the mark on the node that one is about.

import { h } from "../../renderer/index.js";
import { part, update } from "./shell.js";

/** @import { Finding, Snapshot } from "./server.js" */

/**
 * @param {Snapshot} snapshot
 * @param {boolean} isStale The stage shows an earlier version of the page.
 */
export function showFindings({ findings, fileFaults, page }, isStale) {
  const all = [...fileFaults, ...findings];
  update(part("findings"), all, () => {
    mark(null);
    return [
      all.length > 0
        ? h(
            "ul",
            {},
            all.map((finding) => h("li", {}, entry(finding))),
          )
        : h("p", { class: "note" }, "None. The webhook would admit this page."),
    ];
  });

  const { text, severity } = verdict(all, page?.hasDeadCalls ?? false);
  const tally = part("tally");
  tally.hidden = false;
  tally.textContent = text;
  tally.dataset.severity = severity;

  const stale = isStale ? ["Below is the last page that could be read."] : [];
  showTrouble([...fileFaults.map((fault) => `${placeOf(fault)}: ${fault.problem}; ${fault.help}`), ...stale], "files");
}

/**
 * Returns the words and the colour of the header. It is green only where the page is known to work.
 * @param {Finding[]} findings
 * @param {boolean} hasDeadCalls
 * @returns {{text: string, severity: string}}
 */
function verdict(findings, hasDeadCalls) {
  const severities = ["error", "warning"].filter((severity) => findings.some((found) => found.severity === severity));
  const counts = severities.map((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return `${count} ${severity}${count > 1 ? "s" : ""}`;
  });
  const [worst] = severities;
  if (worst) return { text: counts.join(", "), severity: worst };
  if (hasDeadCalls || findings.some(({ group }) => group === "bundle"))
    return { text: "Does not work", severity: "warning" };
  if (findings.some(({ group }) => group === "unchecked")) return { text: "Not fully checked", severity: "note" };
  return { text: "Valid", severity: "" };
}

/** @type {Map<string, string[]>} */
const troubles = new Map();

/**
 * Above the page stands what keeps it from being current.
 * @param {string[]} lines
 * @param {"page" | "files" | "components" | "server"} subject
 */
export function showTrouble(lines, subject) {
  troubles.set(subject, lines);
  part("trouble").classList.remove("unstarted");
  update(part("trouble"), [...troubles.values()].flat(), (all) => all.map((line) => h("p", {}, line)));
}

/**
 * @param {Finding} finding
 * @returns {HTMLElement}
 */
function entry(finding) {
  const { severity, code, problem, help, fixCommand, edit, node } = finding;
  const words = [
    h("span", { class: "meta" }, h("strong", {}, severity), " ", h("code", {}, code)),
    h("span", { class: "problem" }, problem),
    h("span", {}, help),
  ];
  // Text in a button cannot be selected, so what the author may copy stays outside it.
  return h(
    "div",
    { class: "finding", "data-severity": severity },
    node === null ? words : markingButton(node, words),
    h("code", { class: "note" }, placeOf(finding)),
    edit !== null && h("span", { class: "note" }, "Edit ", h("code", {}, placeOf(edit))),
    fixCommand !== null && h("span", { class: "note" }, "Fix with ", h("code", { class: "command" }, fixCommand)),
  );
}

/**
 * Returns a button that marks a node, or takes the mark away.
 * @param {string} node
 * @param {HTMLElement[]} words
 * @returns {HTMLElement}
 */
function markingButton(node, words) {
  const button = h("button", { type: "button", "aria-pressed": "false" }, words);
  button.addEventListener("click", () => {
    const wasSelected = button.ariaPressed === "true";
    mark(wasSelected ? null : node);
    button.ariaPressed = String(!wasSelected);
  });
  return button;
}

/**
 * @param {{file: string, line: number | null}} place
 * @returns {string}
 */
function placeOf({ file, line }) {
  return line === null ? file : `${file}:${line}`;
}

/**
 * Marks a node, or the nearest around it that is on the page, and opens the folds and tabs that hide it.
 * @param {string | null} id
 */
function mark(id) {
  for (const button of part("findings").querySelectorAll("[aria-pressed]")) button.ariaPressed = "false";
  const nodes = [...part("stage").querySelectorAll(".au-node")].filter((node) => node instanceof HTMLElement);
  const marked = id === null ? undefined : nodes.findLast(({ dataset }) => `${id}/`.startsWith(`${dataset.node}/`));
  for (const node of nodes) node.classList.toggle("marked", node === marked);
  for (let holder = marked?.parentElement; holder; holder = holder.parentElement) {
    if (holder instanceof HTMLDetailsElement) holder.open = true;
    if (holder.role === "tabpanel" && holder.hidden)
      document.getElementById(holder.getAttribute("aria-labelledby") ?? "")?.click();
  }
  marked?.scrollIntoView({ block: "nearest" });
}
