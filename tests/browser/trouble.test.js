// The preview when files go, the server stops, or something stands between it and the browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { AGENTUI, column, folder, launch, manifest, node, preview, says, start, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const text = (words) => node("ap:text", { text: words });
const hook = node("oap:generative", { name: "main", allowedComponents: ["*"] }, text("by the author"));
const form = (label) => ({ view: node("ap:form", { fields: [{ name: "note", label }] }) });
const stream = (...names) => names.map((name) => JSON.stringify(manifest(form(name), name))).join("\n---\n");

test("a tab whose page is deleted waits for that page, and never shows another", async (t) => {
  const file = folder(t);
  mkdirSync(file("node_modules"));
  file("node_modules/c.yaml", stream("vendored"));
  file("a.yaml", stream("first", "second"));
  const elsewhere = { ...manifest(form("other")), metadata: { name: "first", namespace: "team-b" } };
  file("b.yaml", elsewhere);
  const page = await visit(t, browser, (await start(t, AGENTUI, ["preview", file(""), "--listen=0"])).url);
  await page.getByRole("link", { name: /^first in team-b/ }).waitFor();
  await page.getByRole("link", { name: /^first in default/ }).click();
  await page.getByLabel("first").fill("typed");
  const links = page.getByRole("navigation").locator("ul");

  for (const [remove, left] of [
    [() => file("a.yaml", stream("second", "third")), /^second.*third.*first in team-b[^ ]* \S*$/],
    [() => rmSync(file("a.yaml")), /^first in team-b/],
  ]) {
    remove();
    await says(page.getByRole("alert"), 'The page "first" is no longer there');
    await says(links, left);
    assert.equal(await page.locator("#stage").isVisible(), false);
    file("a.yaml", stream("first", "second"));
    await page.getByLabel("first").waitFor();
    assert.equal(await page.getByLabel("first").inputValue(), "typed");
  }
  renameSync(file("a.yaml"), file("renamed.yaml"));
  await page.waitForURL(/renamed.yaml/);
  assert.equal(await page.getByLabel("first").inputValue(), "typed");
});

test("a mistake in the name, and a restart on a broken file, show the error over the last good page", async (t) => {
  const file = folder(t);
  const serve = (port) => start(t, AGENTUI, ["preview", file("a.yaml"), `--listen=${port}`]);
  file("a.yaml", manifest(form("Note")));
  const { url, child } = await serve(0);
  const page = await visit(t, browser, url);
  await page.getByLabel("Note").fill("typed");
  file("a.yaml", manifest(form("Note"), "Desk!"));
  await says(page.getByRole("alert"), /Desk!.*last page that could be read/);
  child.kill();
  await once(child, "exit");
  file("a.yaml", "kind: AgentUI\nspec: [");
  await serve(new URL(url).port);
  await says(page.getByRole("alert"), /not valid YAML.*last page that could be read/);
  assert.equal(await page.getByLabel("Note").inputValue(), "typed");
});

test("an outcome card ends with its cause, and a held Enter picks nothing", async (t) => {
  const spec = (args, ...children) => ({
    tools: ["close"],
    actions: [{ name: "go", tool: "close", args }],
    view: column(node("ap:button", { label: "Go", action: "go" }), ...children),
  });
  const select = node("ap:select", { param: "p", placeholder: "Pick", options: [{ value: "a" }] });
  const { page, stage, save } = await preview(t, browser, spec({ p: { $param: "p" } }, select));
  const card = page.locator(".request");
  await stage.getByLabel("Pick").selectOption("a");
  await stage.getByRole("button").focus();
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await says(card, '"p": "a"');
  assert.equal(await stage.getByRole("status").innerText(), "Sending…");

  save(spec({ p: { $param: "p" } }, text("no select")));
  await says(stage, "no select");
  await card.waitFor({ state: "detached" });
  await stage.getByRole("button").click();
  await says(card, 'need "p", which no input or parameter gives');
  save(spec({ p: { $param: "p" } }, text("still no select")));
  await card.waitFor({ state: "detached" });
  await says(stage, /That did not work.*still no select/);
  save(spec({}));
  await stage.getByText("That did not work").waitFor({ state: "detached" });
  await stage.getByRole("button").click();
  await says(card, "Calls the tool close");
  save(spec({ other: 1 }));
  await card.waitFor({ state: "detached" });
  assert.ok(await stage.getByRole("button").isEnabled());
});

test("the stage says why it is empty, and why a hook shows on every step", async (t) => {
  const empty = (name, step) => node("oap:generative", { name, step, allowedComponents: ["*"] });
  const { page, save } = await preview(t, browser, { view: column(empty("news")) });
  await says(page.locator("#remarks"), 'This page is empty until the agent fills the hook "news"');
  const steps = node("ap:steps", { steps: [{ id: "one", label: "One" }] });
  save({ view: node("oap:page", { layout: "rail" }, steps, node("ap:card", { title: "Card" }, empty("deep", "one"))) });
  await says(page.locator("#remarks"), /^Every step shows the hook "deep". Only a hook that is a direct child[^.]*\.$/);
});

test("a select changes the table to the recorded result, and the header is green only while the page works", async (t) => {
  const file = folder(t);
  cpSync("tests/fixtures/desk", file(""), { recursive: true });
  const page = await visit(t, browser, (await start(t, AGENTUI, ["preview", file(""), "--listen=0"])).url);
  await says(page.locator("#stage table"), "Charged twice");
  await page.locator("#stage select").selectOption("sales");
  await says(page.locator("#stage table"), "Needs a quote");
  assert.equal(await page.locator("#tally").innerText(), "Valid");
  file("class.yaml", readFileSync(file("class.yaml"), "utf8").replace(", desk_close", ""));
  await says(page.locator("#tally"), "Does not work");

  file("page.yaml", readFileSync(file("page.yaml"), "utf8").replace("ap:button", "ap:Button"));
  const command = page.locator(".finding .note", { hasText: "Fix with" }).locator("code");
  spawnSync("sh", ["-c", (await command.innerText()).replace(/^agentui/, `'${AGENTUI}'`)]);
  await command.waitFor({ state: "detached" });
});

test("the command that fixes a finding has the preview's own flags", async (t) => {
  const file = folder(t);
  file(".agentui.yaml", "catalog: [gone.yaml]");
  file("a.yaml", manifest({ view: node("ap:Text", { text: "fixed" }) }));
  const script = `cd '${file("")}' && exec '${resolve(AGENTUI)}'`;
  const { url } = await start(t, "sh", ["-c", `${script} preview a.yaml --no-settings --allow broken --listen=0`]);
  const page = await visit(t, browser, url);
  const command = await page.locator(".command").innerText();
  assert.equal(command, "agentui check --fix --no-settings --allow=broken a.yaml");
  assert.equal(spawnSync("sh", ["-c", command.replace(/^agentui/, script)]).status, 0);
  await says(page.locator("#stage"), "fixed");
});

test("a suspended server is reported, and a restart on another file shows no other page", async (t) => {
  const file = folder(t);
  const serve = (name, port) =>
    start(t, AGENTUI, ["preview", file(name, manifest(form(name), name)), `--listen=${port}`]);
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
  await says(page.getByRole("alert"), 'The page "one.yaml" is no longer there');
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

test("a dead tool shows as the viewer would see it, until its server is fixed", async (t) => {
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
