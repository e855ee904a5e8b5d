// The preview around a page: saves, findings, data and fills.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  AGENTUI,
  assertAccessible,
  column,
  drawnChart,
  folder,
  launch,
  manifest,
  node,
  preview,
  says,
  start,
  visit,
} from "./harness.js";

const browser = await launch();
after(() => browser.close());

const text = (words) => node("ap:text", { text: words });
const hook = (name, ...children) =>
  node("oap:generative", { name, intent: `For ${name}`, allowedComponents: ["ap:text", "ap:question"] }, ...children);
const bound = (component, props, prop, binding) => ({
  component,
  props,
  bindings: { [prop]: { source: "tool", ref: "list", ...binding } },
});
const queue = node("ap:select", { param: "queue", placeholder: "Queue", options: [{ value: "a" }, { value: "b" }] });

test("a save keeps the scroll, the parameters, the typed text and the caret", async (t) => {
  const filler = Array.from({ length: 60 }, (_, index) => text(`line ${index}`));
  const form = (action, label) => node("ap:form", { action, fields: [{ name: "note", label }] });
  const actions = ["old", "new"].map((name) => ({ name, inputs: ["note"], prompt: "{note}" }));
  const { page, stage, save } = await preview(t, browser, {
    actions,
    view: column(queue, ...filler, form("old", "Note")),
  });
  await stage.getByLabel("Queue").selectOption("b");
  await stage.getByLabel("Note").fill("half typed");
  await page.keyboard.press("Home");
  const scrolled = await page.evaluate(() => scrollY);
  assert.ok(scrolled > 1000);

  save({ actions, view: column(queue, ...filler, node("ap:stack", {}, form("new", "Remark"))) });
  await says(stage, "Remark");
  await page.keyboard.type("still ");
  assert.equal(await stage.getByLabel("Remark").inputValue(), "still half typed");
  assert.equal(await page.evaluate(() => scrollY), scrolled);
  assert.equal(await stage.getByLabel("Queue").inputValue(), "b");
  await page.reload();
  assert.equal(await stage.getByLabel("Queue").inputValue(), "b");
});

test("a file that no longer parses keeps the last good page under the error", async (t) => {
  const { page, stage, save } = await preview(t, browser, { view: text("good") });
  for (const [broken, cause] of [
    ["a: [\nb: }", /page.json:1: this is not valid YAML/],
    ["", /holds no page/],
  ]) {
    save(broken);
    await says(page.getByRole("alert"), cause);
    await page.reload();
    await says(page.getByRole("alert"), cause);
    assert.equal(await stage.innerText(), "good");
  }
  save({ view: text("fixed") });
  await says(stage, "fixed");
  assert.equal(await page.locator("#trouble").innerText(), "");
});

test("a page with errors renders what it can, and a finding marks its node", async (t) => {
  const folded = node("ap:collapsible", { title: "More", collapsed: true }, node("ap:buton", {}));
  const { page, stage } = await preview(t, browser, {
    view: column(text("fine"), node("ap:metric", { value: 42 }), folded),
  });
  await says(stage, "fine");
  assert.equal(await page.locator("#tally").innerText(), "2 errors");
  const finding = page.getByRole("button", { name: /unknown component/ });
  const entry = page.locator(".finding", { has: finding });
  await says(entry, /did you mean "ap:button"\?.*page.json:\d+Fix with agentui check --fix --unsafe-fixes/);
  await entry.locator(".command").click();
  assert.match(await page.evaluate(() => String(getSelection())), /^agentui check --fix --unsafe-fixes .*page.json$/);
  await finding.click();
  assert.equal(await stage.locator(".marked").getAttribute("data-node"), "/spec/view/children/2/children/0");
  assert.ok(await stage.locator(".marked").isVisible());
  await assertAccessible(page);
});

test("bindings read the data through their selector, and show their arguments", async (t) => {
  const columns = [{ key: "id" }];
  const view = column(
    queue,
    node("ap:daterange", { param: "period", from: "2026-03-01" }),
    bound("ap:table", { columns }, "rows", {
      select: "tickets",
      args: { q: { $param: "queue" }, since: { $param: "period.from" } },
    }),
    bound("ap:table", { columns }, "rows", { select: "tickets[].nope" }),
    bound("ap:text", {}, "text", { source: "artifact", ref: "note", select: "count" }),
  );
  const data = { tool: { list: { tickets: [{ id: "T-1" }] } }, artifact: { note: '{"count": 3}' } };
  const { page, stage, file } = await preview(t, browser, { tools: ["list"], view }, { data });
  const child = (index) => stage.locator(`[data-node="/spec/view/children/${index}"]`);
  await says(child(2), "Make a choice");
  await says(child(3), `Cannot load this sectionitem 0 of "tickets" has no key "nope"; it has "id"`);
  assert.equal(await child(4).innerText(), "3");

  const args = async () => JSON.parse(await page.locator("#bindings pre").first().innerText());
  await stage.getByLabel("Queue").selectOption("a");
  await says(child(2), "T-1");
  assert.deepEqual(await args(), { q: "a", since: "2026-03-01" });
  await stage.getByLabel("From").fill("2026-04-02");
  assert.equal((await args()).since, "2026-04-02T00:00:00Z");
  await stage.getByLabel("From").fill("");
  assert.equal((await args()).since, "");

  for (const [state, shown] of [
    ["Loading", "Loading…"],
    ["Empty", "Nothing to show."],
    ["Error", "Cannot load this section"],
    ["Loaded", "T-1"],
  ]) {
    await page.getByLabel("Data", { exact: true }).selectOption({ label: state });
    await says(child(2), shown);
  }
  file("data", { tools: {} });
  await says(page.getByRole("alert"), `did you mean "tool"?`);
  file("data", { tool: { list: { tickets: [{ id: "T-2" }] } } });
  await says(child(2), "T-2");
});

test("without data, bindings show samples that are marked so", async (t) => {
  const view = column(
    bound("ap:table", { columns: [{ key: "id" }] }, "rows", { select: "any.path" }),
    bound("ap:chart", { xKey: "day", series: [{ key: "a.b" }] }, "data", {}),
    bound("ap:select", { param: "p", placeholder: "Pick" }, "options", {}),
  );
  const { page, stage, save } = await preview(t, browser, { tools: ["list"], view });
  assert.deepEqual(await stage.locator(".au-table td").allInnerTexts(), ["id 1", "id 2", "id 3"]);
  assert.equal((await drawnChart(stage.locator(".au-chart"))).values[0].length, 6);
  assert.equal(await stage.getByText("Sample data").count(), 3);
  await page.getByLabel("Data", { exact: true }).selectOption("error");
  assert.ok(await stage.getByLabel("Pick").isEnabled(), "a select stays above its stand-in");

  save({ tools: ["list"], view: column(...Array(65).fill(bound("ap:text", {}, "text", {}))) });
  await says(stage.getByRole("alert"), "more than 64 bindings");
  assert.equal(await stage.locator(".au-skeleton").count(), 65);
});

test("a pasted fill goes through the gate", async (t) => {
  const { page, stage } = await preview(t, browser, {
    view: column(hook("top", text("by the author")), hook("bottom")),
  });
  const paste = async (name, json) => {
    await page.locator("#paste-hook").selectOption(name);
    await page.getByLabel("A node or event").fill(JSON.stringify(json));
    await page.getByRole("button", { name: "Fill", exact: true }).click();
  };
  assert.ok(await stage.getByText("For bottom").isHidden());
  await page.getByLabel("Outline hooks").check();
  assert.ok(await stage.getByText("For bottom").isVisible());

  await paste("top", node("ap:badge", {}));
  await says(page.locator("#verdicts"), /refused pasted.*not in the hook's allowedComponents/);
  await says(stage, "by the author");
  await paste("top", node("ap:text", { text: "by the agent", txt: "" }));
  await says(page.locator("#verdicts"), /refused pasted.*has no prop "txt"/);
  await paste("top", { node: text("by the agent") });
  await says(stage.locator(".au-filled"), "by the agent");
  await paste("top", { clear: true });
  await stage.getByText(/^by the/).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Remove fills" }).click();
  await says(stage, "by the author");
});

test("a recording is played through the gate, and can be replayed", async (t) => {
  const frames = [
    { type: "run-started" },
    { type: "ui", ...text("first") },
    { type: "ui", component: "iframe" },
    { type: "ui", ...text("last") },
  ];
  const events = frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`).join("");
  const slots = [{ name: "only", agentWritable: true, default: text("by the author") }];
  const { page, stage } = await preview(t, browser, { slots }, { events });
  await says(stage, "last");
  await says(page.locator("#verdicts"), /refused line 5.*unknown component "iframe"/);
  await stage.evaluate((element) => {
    window.shown = new Set();
    const note = () => window.shown.add(element.querySelector(".au-text").textContent);
    new MutationObserver(note).observe(element, { childList: true, subtree: true });
  });
  await page.getByRole("button", { name: "Replay" }).click();
  await page.waitForFunction(() => window.shown.size === 3);
  assert.deepEqual(await page.evaluate(() => [...window.shown]), ["by the author", "first", "last"]);
});

test("a folder lists its pages, also those that come later", async (t) => {
  const file = folder(t);
  const { url } = await start(t, AGENTUI, ["preview", file(""), "--listen=0"]);
  const page = await visit(t, browser, url);
  await says(page.getByRole("navigation"), "no AgentUI here yet");
  file(
    "two.yaml",
    ["one", "two"].map((name) => JSON.stringify(manifest({ view: text(`page ${name}`) }, name))).join("\n---\n"),
  );
  await says(page.getByRole("navigation"), "two");
  await assertAccessible(page);
  await page.getByRole("link", { name: /^two/ }).click();
  await says(page.locator("#stage"), "page two");
  assert.ok(await page.getByRole("link", { name: "All pages" }).isVisible());
  assert.equal(await page.getByText("not its pixels").count(), 1);
});

test("typed text outlives a half-written save, and stays with its own form", async (t) => {
  const form = (name, component = "ap:form") => node(component, { fields: [{ name }] });
  const { page, stage, save } = await preview(t, browser, { view: column(form("note")) });
  await stage.getByLabel("note").fill("typed");
  save({ view: column(form("note", "ap:for")) });
  await says(page.locator("#findings"), "unknown component");
  save({ view: column(form("other"), form("note")) });
  await says(stage, "other");
  assert.deepEqual(await stage.locator("input").evaluateAll((all) => all.map(({ value }) => value)), ["", "typed"]);
});

test("an edited question is asked anew", async (t) => {
  const question = (value) => ({
    view: node("ap:question", { prompt: "Which?", kind: "choice", choices: [{ value, label: value }] }),
  });
  const { stage, save } = await preview(t, browser, question("old"));
  await stage.getByLabel("old").check();
  save(question("new"));
  await says(stage, "new");
  assert.ok(await stage.getByRole("button").isDisabled());
});

test("a bound value of the wrong shape is named, and a long table's last row works", async (t) => {
  const rows = Array.from({ length: 450 }, (_, id) => ({ id }));
  const table = (binding) => bound("ap:table", { columns: [{ key: "id" }], rowAction: "show" }, "rows", binding);
  const spec = {
    tools: ["list"],
    actions: [{ name: "show", prompt: "Row {id}", inputs: ["id"] }],
    view: column(table({}), table({ select: "rows" })),
  };
  const { page, stage } = await preview(t, browser, spec, { data: { tool: { list: { rows } } } });
  await says(stage.locator(".au-failure"), `rows needs a list, but its binding gives an object with "rows"`);
  await stage.locator("button").last().click();
  await says(page.locator("#outgoing pre"), "Row 449");
});

test("the open page is followed by its name", async (t) => {
  const file = folder(t);
  const save = (...names) =>
    file(
      "pages.yaml",
      names.map((name) => JSON.stringify(manifest({ view: text(`${name} of ${names.length}`) }, name))).join("\n---\n"),
    );
  const { url } = await start(t, AGENTUI, ["preview", save("b"), "--listen=0"]);
  const page = await visit(t, browser, url);
  for (const [names, shown] of [
    [["b"], "b of 1"],
    [["a", "b"], "b of 2"],
    [["a", "renamed"], `The page "b" is no longer there`],
    [["a", "b", "c"], "b of 3"],
  ]) {
    save(...names);
    await says(page.getByRole("main"), shown);
  }
});

test("typed text outlives a new field, a mistyped prop or container, and an invalid save around a fill", async (t) => {
  const actions = [{ name: "send", inputs: ["note", "more"], prompt: "{note} {more}" }];
  const form = (names, props) => node("ap:form", { action: "send", fields: names.map((name) => ({ name })), ...props });
  const any = node("oap:generative", { name: "main", allowedComponents: ["*"] });
  const spec = (container, inner, mark) => ({ actions, view: column(node(container, {}, inner), any, text(mark)) });
  const events = `data: ${JSON.stringify({ type: "ui", ...node("ap:question", { prompt: "Why?" }) })}\n\n`;
  const { stage, save } = await preview(t, browser, spec("ap:card", form(["note"]), "start"), { events });
  await stage.getByLabel("note").fill("typed");
  await stage.getByLabel("Why?").fill("because");
  const both = ["note", "more"];
  const saves = [
    ["ap:card", form(both)],
    ["ap:card", form(both, { submitLabel: 5 })],
    ["ap:card", form(both, { submitLabel: "5" })],
    ["ap:crad", form(both, { submitLabel: "5" })],
    ["ap:card", form(both, { submitLabel: "5", unknown: true })],
    ["ap:card", form(both, { submitLabel: "5" })],
  ];
  for (const [index, [container, inner]] of saves.entries()) {
    save(spec(container, inner, `save ${index}`));
    await says(stage, `save ${index}`);
  }
  assert.equal(await stage.locator(".au-card").getByLabel("note").inputValue(), "typed");
  assert.equal(await stage.getByLabel("Why?").inputValue(), "because");
});
