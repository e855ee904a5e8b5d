// Ordinary dashboards, measured on a phone and on a desk.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { AGENTUI, column, drawnChart, launch, node, preview, start, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/** Returns the names under a chart, once it is sure that they are whole on screen and all look different. */
async function namesOf(chart) {
  const { names } = await drawnChart(chart);
  const labels = names.map(({ label }) => label);
  assert.deepEqual(
    names.filter(({ isInside }) => !isInside),
    [],
  );
  assert.equal(new Set(labels).size, labels.length, String(labels));
  const gaps = names.slice(1).map(({ x, y }, index) => Math.hypot(x - names[index].x, y - names[index].y));
  assert.ok(Math.min(...gaps) >= 9, String(gaps));
  return labels;
}

/** Returns the text of each element that takes more than one line, or is wider than the box around it. */
const broken = (locator, box) =>
  locator.evaluateAll((all, box) => {
    const isBroken = (element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const limit = element.closest(box).getBoundingClientRect().right;
      const lines = [...range.getClientRects()];
      return new Set(lines.map(({ top }) => top)).size > 1 || lines.some(({ right }) => right > limit + 1);
    };
    return all.filter(isBroken).map(({ textContent }) => textContent);
  }, box);

const chart = (kind, labels) =>
  node("ap:chart", { kind, xKey: "x", series: [{ key: "n" }], data: labels.map((x) => ({ x, n: 1234.56789 })) });

for (const width of [360, 1400]) {
  test(`every bar and point is named, and no figure breaks, at ${width} px`, async (t) => {
    for (const [file, counts] of [
      ["long-names", [7, 4, 3, 8, 7]],
      ["dashboard", [5, 1]],
    ]) {
      const { url } = await start(t, AGENTUI, ["preview", `tests/fixtures/faults/${file}.yaml`, "--listen=0"]);
      const page = await visit(t, browser, url, { viewport: { width, height: 900 } });
      for (const [index, count] of counts.entries()) {
        assert.equal((await namesOf(page.locator(".au-chart").nth(index))).length, count);
      }
      assert.deepEqual(await broken(page.locator(".au-figure > span, .au-delta > span"), "p"), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  });

  test(`long names stay apart, and a long line is named at both ends, at ${width} px`, async (t) => {
    const twelve = Array.from(
      { length: 12 },
      (_, index) => `WWW-production-cluster-${index}-checkout-service-西欧地区`,
    );
    const hours = Array.from({ length: 47 }, (_, hour) => new Date(hour * 3_600_000).toISOString());
    const { page, stage } = await preview(t, browser, { view: column(chart("bar", twelve), chart("line", hours)) });
    await page.setViewportSize({ width, height: 900 });
    const [bars, line] = [0, 1].map((index) => stage.locator(".au-chart").nth(index));
    assert.equal((await namesOf(bars)).length, 12);
    const names = await namesOf(line);
    assert.deepEqual([names[0], names.at(-1)], ["01-01 00:00", "01-02 22:00"]);

    let tooltip = [];
    for (let tries = 0; tries < 500 && tooltip.length === 0; tries++) {
      await line.locator("canvas").hover({ position: { x: 150 + (tries % 2), y: 60 } });
      ({ tooltip } = await drawnChart(line));
    }
    assert.equal(tooltip.at(-1), "n: 1,234.57");
  });

  test(`no figure breaks in a table of 3 or 350 rows, which says when it scrolls, at ${width} px`, async (t) => {
    const columns = ["id", "total", "spaced", "note"].map((key) => ({ key }));
    const row = {
      id: 1,
      total: "$123,456,789,012.34",
      spaced: "1 234 567 890,12 €",
      note: "Refund of 1 234 567 kr sent on 2026-01-05, and more words that may wrap",
    };
    const table = (count) => node("ap:table", { columns, rows: Array(count).fill(row) });
    const { page, stage } = await preview(t, browser, { view: column(table(3), table(350)) });
    await page.setViewportSize({ width, height: 900 });
    for (const one of await stage.locator(".au-table").all()) {
      await one.locator(".au-scroll-hint").waitFor({ state: width === 360 ? "visible" : "hidden" });
      assert.deepEqual(
        await broken(one.locator("tbody").first().locator("td:is(:nth-child(2), :nth-child(3))"), "td"),
        [],
      );
      const figures = one.locator("tbody tr").first().locator("td:nth-child(4) .au-short");
      assert.deepEqual(await figures.allInnerTexts(), ["1 234 567 kr", "2026-01-05,"]);
      assert.deepEqual(await broken(figures, "td"), []);
    }
  });

  test(`a shortened name keeps what tells it apart, at ${width} px`, async (t) => {
    const renewals = ["Europe", "America"].flatMap((region) =>
      ["Q1", "Q2"].map((quarter) => `Enterprise customers ${region} renewals ${quarter}`),
    );
    const weeks = Array.from({ length: 20 }, (_, day) => `The week starting on 2026-01-${day + 10}`);
    const view = column(chart("bar", [...renewals, "Small business", "Other"]), chart("line", weeks));
    const { page, stage } = await preview(t, browser, { view });
    await page.setViewportSize({ width, height: 900 });
    const [bars, line] = [0, 1].map((index) => stage.locator(".au-chart").nth(index));
    assert.deepEqual(await namesOf(bars), [
      "…Europe…Q1",
      "…Europe…Q2",
      "…America…Q1",
      "…America…Q2",
      "Small business",
      "Other",
    ]);
    assert.match((await namesOf(line))[0], /^T.*…2026-01-10$/);
  });
}

test("in a narrow card twelve bars are all named, and a metric wraps between its figures", async (t) => {
  const months = Array.from({ length: 12 }, (_, month) =>
    new Date(2026, month).toLocaleString("en", { month: "long" }),
  );
  const metric = node("ap:metric", { value: "12 345 678 of 23 456 789" });
  const cards = [chart("bar", months), chart("line", months), metric].map((one) => node("ap:card", {}, one));
  const { page, stage } = await preview(t, browser, { view: node("ap:grid", { columns: 4 }, ...cards) });
  await page.setViewportSize({ width: 1400, height: 900 });
  const bars = await namesOf(stage.locator(".au-chart").first());
  assert.deepEqual([bars.length, bars[0]], [12, "January"]);
  assert.deepEqual(await namesOf(stage.locator(".au-chart").last()), ["January", "December"]);
  assert.deepEqual(await stage.locator(".au-figure > span").allInnerTexts(), ["12 345 678 of", "23 456 789"]);
});
