// The preview when files go, the server stops, or something stands between it and the browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { AGENTUI, column, folder, launch, manifest, node, preview, says, start, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const text = (words) => node("ap:text", { text: words });
const hook = node("oap:generative", { name: "main", allowedComponents: ["*"] }, text("by the author"));
const form = (label) => ({ view: node("ap:form", { fields: [{ name: "note", label }] }) });
const stream = (...names) => names.map((name) => JSON.stringify(manifest(form(name), name))).join("\n---\n");

test("a page that is deleted leaves a notice and comes back, and a renamed file is followed", async (t) => {
  const file = folder(t);
  mkdirSync(file("node_modules"));
  file("node_modules/c.yaml", stream("vendored"));
  file("a.yaml", stream("first", "second"));
  file("b.yaml", stream("first"));
  const page = await visit(t, browser, (await start(t, AGENTUI, ["preview", file(""), "--listen=0"])).url);
  await page.getByRole("link", { name: /^first.*a.yaml/ }).click();
  await page.getByLabel("first").fill("typed");
  const links = () => page.getByRole("navigation").locator("strong").allInnerTexts();

  for (const [remove, left] of [
    [() => file("a.yaml", stream("second", "third")), ["second", "third", "first"]],
    [() => rmSync(file("a.yaml")), ["first"]],
    [() => file("a.yaml", "kind: ConfigMap"), ["first"]],
  ]) {
    remove();
    await says(page.getByRole("alert"), 'no longer holds the page "first"');
    assert.deepEqual([await page.locator("#stage").isVisible(), await links()], [false, left]);
    file("a.yaml", stream("first", "second"));
    await page.getByLabel("first").waitFor();
    assert.equal(await page.getByLabel("first").inputValue(), "typed");
  }
  renameSync(file("a.yaml"), file("renamed.yaml"));
  await page.waitForURL(/renamed.yaml/);
  assert.equal(await page.getByLabel("first").inputValue(), "typed");
});

test("a suspended server is reported, and a restart on another file shows no other page", async (t) => {
  const file = folder(t);
  const serve = (name, port) => start(t, AGENTUI, ["preview", file(name, manifest(form(name))), `--listen=${port}`]);
  const { url, child } = await serve("one.yaml", 0);
  const page = await visit(t, browser, url);
  await page.getByLabel("one.yaml").waitFor();
  child.kill("SIGSTOP");
  await says(page.getByRole("alert"), "does not answer").finally(() => child.kill("SIGCONT"));
  await page.getByRole("alert").locator("p").waitFor({ state: "detached" });

  child.kill();
  await once(child, "exit");
  await says(page.getByRole("alert"), "Is it still running?");
  await serve("two.yaml", new URL(url).port);
  await says(page.getByRole("alert"), "one.yaml no longer holds the page");
  await page.getByRole("link", { name: /two.yaml/ }).click();
  await page.getByLabel("two.yaml").waitFor();
});

test("a bad paste costs only itself, and a saved recording shows after its fills were removed", async (t) => {
  const recording = (words) => `data: ${JSON.stringify({ type: "ui", hook: "main", node: text(words) })}\n\n`;
  const { page, stage, file, save } = await preview(t, browser, { view: hook }, { events: recording("recorded") });
  await says(stage, "recorded");
  await page.getByRole("button", { name: "Remove fills" }).click();
  await says(stage, "by the author");
  file("events", recording("recorded again"));
  await says(stage, "recorded again");

  const paste = async (make) => {
    await page.locator("#paste-text").evaluate(make);
    await page.getByRole("button", { name: "Fill", exact: true }).click();
  };
  await paste((box) => (box.value = `{"component": "ap:text", "props": {"text": "cut \ud83d"}}`));
  await says(stage, "cut \ufffd");
  await page.route("**/api/page", (route) =>
    route.request().postData().includes("poison") ? route.fulfill({ status: 413 }) : route.continue(),
  );
  await paste((box) => (box.value = "poison"));
  await says(page.locator("#paste-fault"), /left out.*413/);
  save({ view: column(text("saved"), hook) });
  await says(stage, /saved.*cut/);
});

test("on a low screen the outcome card leaves Fill free and yields to Escape, and switches work after Back", async (t) => {
  const button = node("ap:button", { label: "Go", action: "go" });
  const { page, stage, url } = await preview(t, browser, {
    actions: [{ name: "go", prompt: "Go." }],
    view: column(button, hook),
  });
  await page.setViewportSize({ width: 1366, height: 650 });
  await stage.getByRole("button").click();
  const [card, tools] = await Promise.all(["#outgoing", "#tools"].map((id) => page.locator(id).boundingBox()));
  assert.ok(card.x + card.width <= tools.x);
  await page.locator("#paste-text").focus();
  await page.keyboard.press("Escape");
  assert.deepEqual(
    [await page.locator("#outgoing").isVisible(), await stage.getByRole("button").isEnabled()],
    [false, true],
  );

  await page.getByLabel("Agent is working").check();
  await page.goto(`${url}?all`);
  await page.goBack();
  await stage.locator("button:disabled").waitFor();
  assert.ok(await page.getByLabel("Agent is working").isChecked());
});

test("it works under a proxy's prefix, and says why not where the origin is refused", async (t) => {
  const { url } = await preview(t, browser, { view: text("proxied") }, { components: "export default {};" });
  const proxy = createServer((incoming, outgoing) => {
    const [, prefix, path] = incoming.url.match(/^\/([^/]*)\/?(.*)/);
    const headers = prefix === "same" ? incoming.headers : { ...incoming.headers, host: new URL(url).host };
    const relay = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    if (!["same", "other"].includes(prefix)) return outgoing.writeHead(404).end();
    incoming.pipe(
      request(url + path, { method: incoming.method, headers }, relay).on("error", () => outgoing.destroy()),
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const page = await visit(t, browser, `http://127.0.0.1:${proxy.address().port}/same/`);
  await says(page.locator("#stage"), "proxied");
  assert.equal(await page.locator("#trouble").innerText(), "");
  await page.goto(`http://127.0.0.1:${proxy.address().port}/other/`);
  await says(page.getByRole("alert"), "only where Origin and Host agree");
});

test("a dead tool shows as the viewer would see it, until its server is mended", async (t) => {
  const object = (kind, name, spec) => ({ ...manifest(spec, name), kind });
  const agent = object("AgentClass", "helper", {
    mcpServers: [{ name: "desk", ref: "api" }],
    agentUI: { ref: "desk", grantedTools: ["desk_count"] },
  });
  const bundle = (visibility) => {
    const tool = { name: "count", visibility, effects: { readOnly: true }, permission: { stateImpact: "readonly" } };
    const server = object("MCPServer", "api", { mcpUiAppTools: { enabled: true }, tools: [tool] });
    return [agent, server].map((one) => JSON.stringify(one)).join("\n---\n");
  };
  const view = { component: "ap:text", bindings: { text: { source: "tool", ref: "desk_count" } } };
  const flags = { bundle: bundle(["model"]), data: { tool: { desk_count: "12 open" } } };
  const { page, stage, file } = await preview(t, browser, { tools: ["desk_count"], view }, flags);
  await says(stage, "Cannot load this section");
  await says(page.locator("#findings"), /tool-not-app-only.*Edit .*bundle:3/);
  file("bundle", bundle(["app"]));
  await says(stage, "12 open");
});
