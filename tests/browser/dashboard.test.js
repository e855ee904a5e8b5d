// An ordinary dashboard, measured on a phone and on a desk.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { AGENTUI, column, launch, node, preview, says, start, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const boxes = (locator) =>
  locator.evaluateAll((all) =>
    all.map((element) => ({
      ...element.getBoundingClientRect().toJSON(),
      text: element.textContent,
      isCut: element.scrollWidth > element.clientWidth,
    })),
  );

async function assertNamesFit(chart) {
  await chart.locator(".au-x-axis > span").first().waitFor();
  const [[outer], names] = await Promise.all([boxes(chart), boxes(chart.locator(".au-x-axis > span"))]);
  for (const [index, name] of names.entries()) {
    assert.ok(name.left >= (names[index - 1]?.right ?? outer.left) && name.right <= outer.right + 1, name.text);
  }
  return names;
}

for (const width of [360, 1400]) {
  test(`the dashboard is readable at ${width} px`, async (t) => {
    const { url } = await start(t, AGENTUI, ["preview", "tests/fixtures/faults/dashboard.yaml", "--listen=0"]);
    const page = await visit(t, browser, url, { viewport: { width, height: 900 }, hasTouch: true });
    const [bars, point] = [0, 1].map((index) => page.locator(".au-chart").nth(index));
    const teams = (await assertNamesFit(bars)).map(({ text }) => text);
    assert.deepEqual(teams, ["Billing", "Shipping", "Technical", "Onboarding", "Returns"]);
    const [day] = await assertNamesFit(point);
    assert.deepEqual([day.text, day.isCut], ["2026-01-01", false]);
    assert.equal(await point.locator(".au-points").evaluate((dot) => getComputedStyle(dot).strokeWidth), "10px");

    const [first, second] = await boxes(page.locator(".au-chart"));
    assert.deepEqual([first.height, second.height, first.top === second.top], [240, 240, width > 360]);
    assert.ok((await boxes(page.locator(".au-badge")))[0].height < 30);
    for (const figure of await boxes(page.locator(".au-figure")))
      assert.ok(figure.height < 40 && !figure.isCut, figure.text);

    const plot = await bars.locator(".au-plot").boundingBox();
    for (const [index, team] of teams.entries()) {
      await bars.locator(".au-plot").tap({ position: { x: ((index + 0.5) * plot.width) / 5, y: 150 } });
      await says(bars.locator(".au-tooltip"), team);
      const [tooltip] = await boxes(bars.locator(".au-tooltip"));
      assert.ok(tooltip.width > 0 && tooltip.left >= first.left && tooltip.right <= first.right, team);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}

test("names thin out as a chart narrows, and controls in a grid keep their height", async (t) => {
  const hours = Array.from({ length: 48 }, (_, hour) => ({ at: new Date(hour * 3_600_000).toISOString(), n: hour }));
  const long = ["A name that is far too long for any axis to hold", "B"].map((at) => ({ at, n: 1 }));
  const chart = (data) => node("ap:chart", { xKey: "at", series: [{ key: "n", label: "x".repeat(90) }], data });
  const select = node("ap:select", { param: "p", value: "a", options: [{ value: "a" }] });
  const view = column(chart(hours), chart(long), node("ap:grid", { columns: 2 }, chart(hours), select));
  const { page, stage } = await preview(t, browser, { view });
  const counts = [];
  for (const width of [1400, 360]) {
    await page.setViewportSize({ width, height: 900 });
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const [names] = await Promise.all((await stage.locator(".au-chart").all()).map(assertNamesFit));
    assert.ok(names.every(({ isCut }) => !isCut));
    counts.push(names.length);
    assert.ok((await boxes(stage.locator("select")))[0].height < 50);
    await stage.locator(".au-plot").first().hover();
    const [tooltip] = await boxes(stage.locator(".au-tooltip").first());
    assert.ok(tooltip.left >= 0 && tooltip.right <= width);
  }
  assert.ok(counts[0] > counts[1] && counts[1] >= 2, String(counts));
});
