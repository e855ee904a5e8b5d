// Rows of data, each with an optional button.

import { h } from "../dom.js";
import { LONGEST_FIGURE, isFigure, runsOf, withWholeFigures } from "../figures.js";
import { isScalar, items, oneOf, own, text } from "../values.js";
import { caption } from "./caption.js";

/** @import { Props, Render } from "../types.js" */

/** A longer table has columns of set widths, so that the browser need lay out only the blocks of rows in sight. */
const LONG = 300;
const BLOCK = 100;
/** Text that is no longer, such as a date, is not wrapped. */
const SHORT_TEXT = 12;
/** The widths of a digit and of a cell's padding, in pixels. */
const CHARACTER = 9;
const PADDING = 28;

/** @type {Render} */
export function table(props, context) {
  const rows = items(props, "rows");
  if (rows.length === 0) return h("p", { class: "au-empty au-muted" }, text(props.empty, "Nothing to show."));
  const columns = items(props, "columns").map((column) => ({
    key: text(column.key),
    header: text(column.header, text(column.key)),
    align: oneOf(column.align, ["left", "right", "center"]),
  }));
  const action = text(props.rowAction);
  const label = text(props.rowActionLabel, "Details");

  const head = h(
    "tr",
    {},
    columns.map(({ header, align }) => h(header ? "th" : "td", { "data-align": align }, header)),
  );
  // Copying one row is several times faster than building each.
  const model = h(
    "tr",
    {},
    columns.map(({ align }) => h("td", { "data-align": align !== "left" && align })),
  );
  if (action) {
    head.append(h("th", {}, h("span", { class: "au-unseen" }, "Action")));
    model.append(
      h(
        "td",
        { "data-align": "right" },
        h("button", { type: "button", class: "au-button", "data-variant": "outline" }, label),
      ),
    );
  }
  const longestRuns = columns.map(({ header }) => longestRun(runsOf(header)));
  const lines = rows.map((row) => {
    const line = /** @type {HTMLTableRowElement} */ (model.cloneNode(true));
    columns.forEach(({ key }, index) => {
      const content = cellText(own(row, key));
      const runs = content.length <= SHORT_TEXT ? [content] : runsOf(content);
      fillCell(line.children[index], content, runs);
      longestRuns[index] = Math.max(longestRuns[index], longestRun(runs));
    });
    return line;
  });

  /** @param {{target: Element}} event */
  const onclick = ({ target }) => {
    const line = target.closest("button")?.closest("tr");
    if (line) context.page.fire(action, inputsOf(rows[line.rowIndex - 1]));
  };
  const blocks = Array.from({ length: Math.ceil(lines.length / BLOCK) }, (_, index) =>
    h("tbody", {}, lines.slice(index * BLOCK, (index + 1) * BLOCK)),
  );
  const grid = h("table", { class: rows.length > LONG && "au-long", onclick }, h("thead", {}, head), blocks);
  const lengths = action ? [...longestRuns, label.length + 2] : longestRuns;
  const widths = lengths.map((length) => Math.max(length, SHORT_TEXT / 2) * CHARACTER + PADDING);
  grid.style.setProperty("--columns", widths.map((width) => `minmax(0, ${width}fr)`).join(" "));
  grid.style.setProperty("--width", `${widths.reduce((sum, width) => sum + width, 0)}px`);
  const scroller = withScrollHint(grid);
  if (!action) return h("div", { class: "au-table" }, scroller);

  const buttons = [...grid.querySelectorAll("button")];
  context.watch(() => {
    const isBusy = context.page.isBusy(action);
    if (buttons[0].disabled !== isBusy) buttons.forEach((button) => (button.disabled = isBusy));
  });
  return h(
    "div",
    { class: "au-table" },
    scroller,
    caption(context, () => context.page.outcome(action), { onlyMessages: true }),
  );
}

/**
 * @param {Element} cell
 * @param {string} content
 * @param {string[]} runs
 */
function fillCell(cell, content, runs) {
  if (runs.length > 1 && runs.some(isFigure)) cell.append(h("span", {}, withWholeFigures(runs)));
  else cell.textContent = content;
  if (runs.length === 1 && content.length <= LONGEST_FIGURE) cell.className = "au-short";
}

/**
 * Returns a table in a box that scrolls sideways, under a line that says so whenever the table is too wide.
 * @param {HTMLElement} grid
 * @returns {HTMLElement[]}
 */
function withScrollHint(grid) {
  const hint = h("p", { class: "au-scroll-hint", "aria-hidden": "true", hidden: true }, "Scroll sideways for more →");
  const scroller = h("div", { class: "au-scroller", tabindex: 0, role: "group", "aria-label": "Table" }, grid);
  const follow = () => {
    const unseen = scroller.scrollWidth - scroller.clientWidth;
    hint.hidden = unseen <= 1;
    scroller.toggleAttribute("data-more", unseen - scroller.scrollLeft > 1);
  };
  scroller.addEventListener("scroll", follow);
  // Showing the hint inside the observer's call could change sizes again, which the browser reports as an error.
  new ResizeObserver(() => requestAnimationFrame(follow)).observe(scroller);
  return [hint, scroller];
}

/**
 * @param {string[]} runs
 * @returns {number}
 */
function longestRun(runs) {
  return runs.reduce((most, run) => Math.max(most, Math.min(run.length, LONGEST_FIGURE)), 0);
}

/**
 * As on the platform, a list shows its items with bare commas, and an object shows nothing of its content.
 * @param {unknown} value
 * @returns {string}
 */
function cellText(value) {
  if (isScalar(value)) return String(value);
  if (Array.isArray(value)) return value.map(cellText).join(",");
  return value === null || value === undefined ? "" : "[object Object]";
}

/**
 * Every string, number and boolean of a row, shown or not.
 * @param {Props} row
 * @returns {Record<string, string>}
 */
function inputsOf(row) {
  return Object.fromEntries(
    Object.entries(row).flatMap(([key, value]) => (isScalar(value) ? [[key, String(value)]] : [])),
  );
}
