// Each component, as a viewer meets it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { AGENTUI, assertAccessible, column, drawnChart, launch, node, preview, says, start, visit } from "./harness.js";
import { CHART_FILE, chartModule } from "./vendor.js";

const browser = await launch();
after(() => browser.close());

const catalog = JSON.parse(execFileSync(AGENTUI, ["catalog", "--format=json"]));
const names = Object.keys(catalog.components).sort();
const css = (locator, property) => locator.evaluate((element, name) => getComputedStyle(element)[name], property);

async function gallery(t, options) {
  const args = ["preview", "examples/gallery.yaml", "--data=examples/gallery-data.yaml", "--listen=0"];
  const page = await visit(t, browser, (await start(t, AGENTUI, args)).url, options);
  await page.locator("#tally").waitFor();
  return page;
}

test("the registry and the gallery have every component of the catalog, and none fails", async (t) => {
  const page = await gallery(t);
  const registered = await page.evaluate(async () => Object.keys((await import("/renderer/index.js")).registry));
  assert.deepEqual(registered.sort(), names);
  const shown = await page.locator(".au-node").evaluateAll((all) => all.map(({ dataset }) => dataset.component));
  assert.deepEqual([...new Set(shown)].sort(), names);
  assert.equal(await page.locator(".au-failure, .au-sample").count(), 0);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`the gallery passes axe and fits ${width} px, in ${colorScheme}`, async (t) => {
    const page = await gallery(t, { colorScheme, viewport: { width, height: 800 } });
    await page.getByLabel("Outline hooks").check();
    await page.locator("details").evaluate((fold) => (fold.open = true));
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await assertAccessible(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
    await page.getByRole("button", { name: "Sum it up" }).click();
    await assertAccessible(page);
    const [red] = (await css(page.locator("body"), "backgroundColor")).match(/\d+/g);
    assert.equal(red > 128, colorScheme === "light");
  });
}

test("text props, their defaults and their limits", async (t) => {
  const cases = [
    [node("ap:card", { title: "T", description: "D" }, node("ap:text", { text: "inside" })), "T D inside"],
    [node("ap:metric", { label: "open", value: "4", delta: "+1", caption: "today" }), "OPEN 4 +1 today"],
    [node("ap:badge", { text: "New" }), "New"],
    [node("ap:alert", { title: "T", body: "B" }), "T B"],
    [node("ap:error", {}), "Something went wrong"],
    [node("ap:error", { title: "", body: "B" }), "B"],
    [node("ap:empty", {}), "Nothing here yet"],
    [node("ap:skeleton", { label: "Soon" }), "Soon"],
    [node("ap:status", { state: "paused", text: "Paused", since: "2026-01-05T09:30:00+01:00" }), "Paused since 08:30"],
    [node("ap:progress", { now: "b", done: ["a", null], next: ["c"], step: "2/3" }), "b a c 2/3"],
    [
      node("ap:steps", { steps: [{ label: "A", state: "done", summary: "hidden" }, { label: "B" }] }),
      "✓ A (done) 2 B (upcoming)",
    ],
    [node("ap:table", { columns: [{ key: "a" }] }), "Nothing to show."],
    [
      node("ap:table", {
        columns: [{ key: "a" }, { key: "constructor", header: "" }],
        rows: [{ a: 0 }, { a: false }, { a: null }],
      }),
      "a 0 false",
    ],
    [node("ap:chart", { data: [{ a: 1 }] }), "No data to chart."],
    [node("ap:form", { fields: [{ name: "subject" }] }), "subject Submit"],
    [
      node("ap:question", {
        prompt: "Why?",
        kind: "choice",
        choices: [{ value: "a", label: "A" }, { value: "b" }, null],
      }),
      "Why? A Answer",
    ],
    [node("ap:collapsible", { title: "Fold", collapsed: true }, node("ap:text", { text: "inside" })), "Fold"],
    [node("ap:tabs", {}, node("ap:text", { text: "a" }), node("ap:text", { text: "b" })), "a b"],
    [node("ap:session_view", { sessionRef: "none" }), "This has no valid session reference."],
    [node("ap:chat", { sessionRef: "a/b" }), "PLACEHOLDER Chat The platform shows the chat of a/b in this frame."],
    [
      node("ap:raw_html", { html: "secret" }),
      "PLACEHOLDER Raw HTML The platform shows a fixed note here, and never the HTML.",
    ],
    [node("ap:attachment", { artifact: "artifact-0123456789abcdef", label: "Report" }), /^PLACEHOLDER Report /],
    [node("ap:agentlink", { namespace: "a", agentClass: "b", label: "Ask" }), "Ask ↗"],
  ];
  const { stage } = await preview(t, browser, { view: column(...cases.map(([one]) => one)) });
  for (const [index, [, expected]] of cases.entries()) {
    const text = (await stage.locator(`[data-node="/spec/view/children/${index}"]`).innerText())
      .replace(/\s+/g, " ")
      .trim();
    (typeof expected === "string" ? assert.equal : assert.match)(text, expected);
  }
});

test("layout props, with a value out of range at its bound", async (t) => {
  const headings = [undefined, 0, -1, 3, 9].map((level) => node("ap:heading", { text: "H", level }));
  const view = column(
    node("ap:stack", { direction: "horizontal", gap: "lg", align: "end" }, ...headings),
    node("ap:grid", { columns: 20, gap: "huge" }),
  );
  const { stage } = await preview(t, browser, { view });
  assert.deepEqual(await stage.locator(".au-heading").evaluateAll((all) => all.map(({ tagName }) => tagName)), [
    "H2",
    "H2",
    "H1",
    "H3",
    "H4",
  ]);
  const stack = await Promise.all(
    ["flexDirection", "gap", "alignItems"].map((name) => css(stage.locator(".au-stack"), name)),
  );
  assert.deepEqual(stack, ["row", "24px", "flex-end"]);
  assert.equal((await css(stage.locator(".au-grid"), "gridTemplateColumns")).split(" ").length, 12);
  assert.equal(await css(stage.locator(".au-grid"), "gap"), "16px");
  assert.equal((await stage.boundingBox()).width, 768);
});

test("tabs follow the keyboard, and extra children join the last", async (t) => {
  const texts = ["one", "two", "three"].map((text) => node("ap:text", { text }));
  const { page, stage } = await preview(t, browser, {
    view: node("ap:tabs", { tabs: [{ value: "a" }, { value: "b", label: "Bee" }], value: "b" }, ...texts),
  });
  assert.match(await stage.getByRole("tabpanel").innerText(), /^two\s+three$/);
  await stage.getByRole("tab", { name: "Bee" }).focus();
  await page.keyboard.press("ArrowRight");
  assert.equal(await stage.getByRole("tabpanel", { name: "a" }).innerText(), "one");
});

test("a chart draws each series, leaves gaps, and has its values in a table", async (t) => {
  const data = [{ x: "Mon", a: 10, b: { c: -5 } }, null, { x: "Wed", a: 20, b: { c: 5 } }];
  const charts = ["line", "area", "bar"].map((kind) =>
    node("ap:chart", { kind, xKey: "x", data, series: [{ key: "a" }, { key: "b.c", label: "Nested" }] }),
  );
  const { page, stage } = await preview(t, browser, { view: column(...charts) });
  for (const index of [0, 1, 2]) {
    const { values } = await drawnChart(stage.locator(".au-chart").nth(index));
    assert.deepEqual(values, [
      [10, null, 20],
      [-5, null, 5],
    ]);
  }
  assert.equal((await stage.locator(".au-chart").first().boundingBox()).height, 240);
  const rows = await stage.getByRole("table").last().getByRole("row").allTextContents();
  assert.deepEqual(rows, ["xaNested", "Mon10-5", "Unnamednonenone", "Wed205"]);
  assert.equal(await page.evaluate(() => "Chart" in window), false);
});

test("the chart library is what the package builds to", () => {
  assert.ok(chartModule() === readFileSync(CHART_FILE, "utf8"), "tests/browser/run vendor writes it again");
});

test("Markdown becomes elements, with HTML as text and unsafe links dropped", async (t) => {
  const unsafe = ["javascript:alert(1)", "JaVaScRiPt&#58;alert(1)", "data:text/html,x", "file:///etc/passwd"];
  const body = `**b** ~~s~~ &amp; <i>i</i> [ok](https://example.com/a)\n\n| h |\n|--:|\n| c |\n\n![alt](https://example.com/a.png) ${unsafe.map((url) => `[bad](${url})`).join(" ")}`;
  const { stage } = await preview(t, browser, { view: node("ap:markdown", { body }) });
  assert.equal(await stage.locator("p").first().innerText(), "b s & <i>i</i> ok");
  assert.equal(await stage.locator("strong, s, th, td").count(), 4);
  assert.deepEqual(await stage.locator("a").evaluateAll((all) => all.map(({ href, target }) => [href, target])), [
    ["https://example.com/a", "_blank"],
  ]);
  assert.equal(await stage.locator("p").last().innerText(), "Image: alt bad bad bad bad");
});

test("the Markdown parser is the package's own file", () => {
  const published = readFileSync("tests/browser/node_modules/markdown-it/dist/browser/markdown-it.esm.min.mjs");
  assert.ok(published.equals(readFileSync("src/renderer/vendor/markdown-it.js")));
});

test("markup in every string prop stays text", async (t) => {
  const markup = `"><img src=x onerror=alert(1) class=injected>`;
  const filled = (rule) => {
    if (rule.type === "string") return rule.oneOf?.[0] ?? markup;
    if (rule.type === "list") return [filled(rule.items)];
    if (rule.type !== "object") return undefined;
    return rule.props
      ? Object.fromEntries(Object.entries(rule.props).map(([key, inner]) => [key, filled(inner)]))
      : { [markup]: markup };
  };
  const nodes = names.map((name) => node(name, filled({ type: "object", ...catalog.components[name] })));
  const choice = node("ap:question", { kind: "choice", choices: [{ value: markup, label: markup }] });
  const { page, stage } = await preview(t, browser, {
    displayName: markup,
    view: node("ap:stack", {}, ...nodes, choice, node(markup, {})),
  });
  assert.equal(await page.locator("img, .injected").count(), 0);
  assert.equal(await stage.locator(".au-failure").count(), 1);
  const silent = await stage
    .locator(".au-stack > .au-node")
    .evaluateAll(
      (all, text) =>
        all.filter(({ textContent }) => !textContent.includes(text)).map(({ dataset }) => dataset.component),
      "<img src=x",
    );
  assert.deepEqual(silent, ["ap:daterange", "ap:grid", "ap:raw_html", "ap:session_view", "ap:stack", "oap:page"]);
  assert.equal(await page.locator("#title").innerText(), markup);
  const unwatched = await page.context().newPage();
  await unwatched.goto(page.url());
  await assert.rejects(
    unwatched.evaluate(() => new DOMParser().parseFromString("<b>", "text/html")),
    /TrustedHTML/,
  );
});

test("a render function that throws costs its own node", async (t) => {
  const flags = {
    catalog: {
      components: {
        bomb: { container: true },
        plain: { props: { id: { type: "string" } } },
        own: { props: { id: { type: "string" } } },
      },
    },
    components: `export default { bomb() { throw new Error("boom"); }, own: (props, { h }) => h("output", {}, Object.keys(props).join()) };`,
  };
  const view = column(
    node("bomb", {}, node("ap:text", { text: "child" })),
    node("plain", { id: "P-1" }),
    node("own", { id: "a", onclick: "b" }),
    node("constructor", {}),
  );
  const { stage, file } = await preview(t, browser, { view }, flags);
  assert.deepEqual(await stage.locator(".au-failure p").allInnerTexts(), [
    "bomb: boom",
    'unknown component "constructor"',
  ]);
  await says(stage.locator(".au-text"), "child");
  await says(stage.locator(".au-pairs"), "idP-1");
  assert.equal(await stage.locator("output").innerText(), "id");
  file("components", `export default { own: (_, { h }) => h("output", {}, "edited") };`);
  await says(stage.locator("output"), "edited");
});

test("a rail shows the selected step's hook, and a column folds a done one", async (t) => {
  const hook = (step, ...children) =>
    node("oap:generative", { name: step, step, allowedComponents: ["*"] }, ...children);
  const steps = node("ap:steps", {
    steps: [
      { id: "a", label: "First", state: "done", summary: "Sum" },
      { id: "b", label: "Second", state: "active" },
      { id: "c", label: "Third" },
    ],
  });
  const children = [
    steps,
    hook("a", node("ap:text", { text: "in a" })),
    hook("b", node("ap:text", { text: "in b" })),
    hook("c", node("ap:question", { prompt: "in c" })),
  ];
  const { page, stage, save } = await preview(t, browser, { view: node("oap:page", { layout: "rail" }, ...children) });
  const visible = () => stage.getByText(/^in /).filter({ visible: true }).allInnerTexts();
  assert.deepEqual(await visible(), ["in b", "in c"]);
  assert.equal((await stage.locator(".au-rail").boundingBox()).width, 220);
  await stage.getByRole("button", { name: /First.*Sum/ }).click();
  assert.deepEqual(await visible(), ["in a", "in c"]);
  await assertAccessible(page);

  save({ view: column(...children) });
  await says(stage.locator("summary"), "First");
  assert.deepEqual(await visible(), ["in b", "in c"]);
  assert.equal(await stage.getByText("Waiting for your answer").filter({ visible: true }).count(), 1);
});
