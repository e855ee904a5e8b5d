// The renderer in someone else's app.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { AGENTUI, column, launch, node, says, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const block = (language) =>
  readFileSync("docs/embedding.md", "utf8")
    .split("```" + language + "\n")[1]
    .split("```")[0];

/** Serves the files that the guide has its reader make. */
async function app(t, options) {
  const [command] = block("sh").match(/(?<=agentui ).*(?= > catalog.json)/);
  const files = {
    "/": block("html"),
    "/app.js": block("js"),
    "/components.yaml": block("yaml"),
    "/catalog.json": execFileSync(AGENTUI, command.replace("components.yaml", "-").split(" "), {
      input: block("yaml"),
    }),
    "/favicon.ico": "",
  };
  const types = { js: "text/javascript", css: "text/css", json: "application/json" };
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", types[url.split(".").at(-1)] ?? "text/html");
    response.end(files[url] ?? readFileSync(`src${url}`));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close());
  return visit(t, browser, `http://127.0.0.1:${server.address().port}/`, options);
}

/** Adds a view whose actions and messages land in `window.sent`, and succeed at once. */
async function guest(t, { within = "div", ...options } = {}) {
  const page = await app(t, options);
  await page.evaluate(async (tag) => {
    const { View, h } = await import("/renderer/index.js");
    const stage = h("div", { id: "stage" });
    document.body.appendChild(h(tag, {}, stage)).showModal?.();
    window.sent = [];
    const succeed = (...args) => {
      window.sent.push(args.slice(0, -1));
      args.at(-1)({ state: "succeeded", message: "Done." });
    };
    const catalog = await (await fetch("catalog.json")).json();
    const card = ({ item }, { page, memory, watch }) => {
      const onclick = () => page.fire("refund", { item: (memory.clicked = item) });
      const button = h("button", { onclick });
      watch(() => (button.textContent = `${item} ${page.outcome("refund").state} ${memory.clicked}`));
      return button;
    };
    window.host = { catalog, act: succeed, say: succeed, components: { "order-card": card } };
    window.view = new View(stage, window.host);
  }, within);
  const show = (tree) => page.evaluate((tree) => window.view.show(tree), tree);
  const values = () => page.locator("#stage :is(input, textarea)").evaluateAll((all) => all.map(({ value }) => value));
  return { page, stage: page.locator("#stage"), show, values };
}

const form = (action, label = "Note") => node("ap:form", { action, fields: [{ name: "note", label }] });
const heading = (text) => node("ap:heading", { text });

test("the guide's example shows its card, and its button works", async (t) => {
  const page = await app(t);
  await says(page.locator(".au-card"), "Desk lamp");
  await page.getByRole("button", { name: "Track" }).click();
  await says(page.getByRole("status"), "It arrives on Friday.");
});

test("another order's card starts afresh, and the same card keeps its outcome", async (t) => {
  const { page, stage, show } = await guest(t);
  const card = (item) => column(heading("Refund"), node("order-card", { item }));
  await show(card("lamp"));
  await stage.getByRole("button").click();
  await show(card("lamp"));
  assert.equal(await stage.getByRole("button").innerText(), "lamp succeeded lamp");
  await show(card("chair"));
  assert.equal(await stage.getByRole("button").innerText(), "chair idle undefined");

  await show(column(...["desk", "shelf"].map((item) => node("order-card", { item }))));
  await stage.getByRole("button").first().click();
  assert.deepEqual(await stage.getByRole("button").allInnerTexts(), ["desk succeeded desk", "shelf idle undefined"]);
  await page.evaluate(() => (window.host.act = (_action, _inputs, report) => report({ state: "failed" })));
  await stage.getByRole("button").last().click();
  assert.deepEqual(await stage.getByRole("button").allInnerTexts(), ["desk succeeded desk", "shelf failed shelf"]);
});

test("a card that is filled in again keeps its running action, which cannot fire twice", async (t) => {
  const { page, stage, show } = await guest(t);
  const fill = () => page.evaluate((card) => window.view.fill("main", card), node("order-card", { item: "lamp" }));
  await show(column(node("oap:generative", { name: "main", allowedComponents: ["*"] })));
  await page.evaluate(() => (window.host.act = (_action, _inputs, report) => window.sent.push(report)));
  for (let fills = 0; fills < 2; fills++) {
    await fill();
    await stage.getByRole("button").click();
    await says(stage.getByRole("button"), "lamp submitted");
  }
  assert.equal(await page.evaluate(() => window.sent.map((report) => report({ state: "succeeded" })).length), 1);
  await says(stage.getByRole("button"), "lamp succeeded");
});

test("hidden and a closed dialog hide a view, and a select has no stray value while its options load", async (t) => {
  const { page, stage, show } = await guest(t);
  const bindings = { options: { source: "tool", ref: "queues" } };
  await show({ component: "ap:select", props: { param: "p", value: "billing" }, bindings });
  assert.equal(await stage.locator("option:checked").innerText(), "billing");
  await stage.evaluate((root) => (root.hidden = true));
  assert.equal(await stage.isVisible(), false);
  await page.evaluate(async (tree) => {
    const { View, h } = await import("/renderer/index.js");
    new View(document.body.appendChild(h("dialog")), window.host).show(tree);
  }, heading("Inside"));
  assert.equal(await page.getByText("Inside").isVisible(), false);
});

test("typed text never moves to another form", async (t) => {
  const { stage, show, values } = await guest(t);
  const titled = (title) => node("ap:card", { title }, form("save"));
  const cases = [
    [form("save"), form("delete"), [""]],
    [form("save", "For A"), form("save", "For B"), [""]],
    [titled("A"), titled("B"), [""]],
    [{ ...form("save"), id: "1" }, { ...form("save"), id: "2" }, [""]],
    [column(form("save"), form("delete")), column(form("delete")), [""]],
    [column(form("save"), form("save")), column(form("save")), [""]],
    [column(heading("A"), form("save"), heading("B"), form("save")), column(heading("B"), form("save")), [""]],
    [column(heading("A"), form("save"), heading("B"), form("save")), column(heading("A"), form("save")), ["typed"]],
    [column(form("save")), column(heading("New"), node("ap:stack", {}, form("save"))), ["typed"]],
  ];
  for (const [before, next, expected] of cases) {
    await show(heading("Nothing"));
    await show(before);
    assert.ok((await values()).every((value) => value === ""));
    await stage.locator("input").first().fill("typed");
    await show(next);
    assert.deepEqual(await values(), expected, JSON.stringify([before, next]));
  }
});

test("an answer and a choice end with their nodes", async (t) => {
  const { page, stage, show, values } = await guest(t);
  await show(node("ap:question", { prompt: "Which order?" }));
  await stage.getByRole("textbox").fill("B-77");
  await stage.getByRole("button").click();
  await show(node("ap:question", { prompt: "Why?" }));
  assert.deepEqual(await values(), [""]);

  const select = (...values) => node("ap:select", { param: "queue", options: values.map((value) => ({ value })) });
  const parameters = () => page.evaluate(() => window.view.page.parameters);
  await show(select("a", "b"));
  await stage.locator("select").selectOption("b");
  await show(select("a", "renamed"));
  assert.deepEqual(
    [await stage.locator("option:checked").innerText(), await parameters()],
    ["b (not an option)", { queue: "b" }],
  );
  await show(node("ap:daterange", { param: "period", from: "20266-01-05", to: "2026-13-01" }));
  assert.equal((await parameters()).queue, undefined);
  assert.equal(await stage.getByText("Sends a value that is no date.").filter({ visible: true }).count(), 1);
});

test("a fill changes one hook, and keeps the rest of the page", async (t) => {
  const { page, stage, show, values } = await guest(t);
  const hook = node("oap:generative", { name: "news", allowedComponents: ["ap:heading", "ap:form"] }, heading("Old"));
  const fill = (...args) => page.evaluate((args) => window.view.fill(...args), args);
  await show(column(form("save"), hook));
  await stage.getByLabel("Note").fill("typed");
  assert.deepEqual(await fill("news", { type: "ui", hook: "news", node: form("reply") }), []);
  await stage.getByLabel("Note").last().fill("reply");
  assert.deepEqual(await fill("news", node("ap:badge", {})), ["the hook does not allow ap:badge"]);
  assert.deepEqual(await fill("olds", heading("New")), ['the page has no hook named "olds"']);
  assert.deepEqual(await values(), ["typed", "reply"]);
  await fill("news", form("reply"));
  assert.deepEqual(await values(), ["typed", ""]);
  await fill("news", { type: "ui", clear: true });
  assert.deepEqual([await values(), await stage.getByText("Old").count()], [["typed"], 0]);
});

test("an app's failure is said, and the viewer can try again", async (t) => {
  const { page, stage, show } = await guest(t);
  await page.evaluate(() => {
    window.host.read = () => {
      throw new Error("no such feed");
    };
    window.host.act = (action) => {
      if (action === "throws") throw new Error("at once");
      return Promise.reject(new Error("later"));
    };
  });
  await show(
    column(
      node("ap:notice", { body: "Look", buttons: [{ label: "Notice", action: "rejects" }] }),
      node("ap:button", { label: "Button", action: "throws" }),
      node("ap:table", { rowAction: "row", columns: [{ key: "id" }], rows: [{ id: 1 }] }),
      { component: "ap:text", bindings: { text: { source: "tool", ref: "feed" } } },
    ),
  );
  await says(stage, "no such feed");
  for (const [index, name] of ["Notice", "Button", "Details"].entries()) {
    await stage.getByRole("button", { name }).click();
    await says(stage.getByRole("status").nth(index), "That did not work.");
    assert.ok(await stage.getByRole("button", { name }).isEnabled(), name);
  }
  await stage.getByRole("button", { name: "Dismiss" }).press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Button");
});

test("a light-only site stays light on a dark system, and a dialog has room for the view", async (t) => {
  const { page, stage, show } = await guest(t, { within: "dialog", colorScheme: "dark" });
  await show(node("ap:text", { text: "Some words that need a line of their own." }));
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "normal");
  assert.equal(await stage.evaluate((element) => getComputedStyle(element).color), "rgb(23, 26, 33)");
  assert.ok((await stage.boundingBox()).width >= 400);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.ok(await page.locator("dialog").evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
});
