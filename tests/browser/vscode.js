// The release's extension and command in VS Code, as code-server. `make test-dist` runs this.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { folder, launch, says } from "./harness.js";

const DIST = resolve(process.env.DIST ?? "target/dist");
const released = (end) =>
  join(
    DIST,
    readdirSync(DIST).find((name) => name.endsWith(end)),
  );

/** Starts code-server on a copy of the desk, and returns its address. */
async function startEditor(t, file) {
  mkdirSync(file("bin"));
  execFileSync("tar", ["-xzf", released(".tar.gz"), "-C", file("bin"), "--strip-components=1"]);
  cpSync("tests/fixtures/desk", file("desk"), { recursive: true });
  const program = execFileSync("tests/tool", ["code-server"], { encoding: "utf8" }).trim();
  // VS Code's own extensions send telemetry despite the flag. Nothing can listen on port 0, so all stays on loopback.
  const proxy = "http://127.0.0.1:0";
  const settings = { "telemetry.telemetryLevel": "off", "chat.disableAIFeatures": true, "http.proxy": proxy };
  for (const scope of ["User", "Machine"]) {
    mkdirSync(file(`data/${scope}`), { recursive: true });
    file(`data/${scope}/settings.json`, settings);
  }
  const PATH = `${file("bin")}:${resolve(program, "..")}:/usr/bin:/bin`;
  // VS Code gives its extensions the PATH of a login shell.
  file(".profile", `export PATH='${PATH}'\n`);
  const env = { HOME: file(""), PATH, EXTENSIONS_GALLERY: "{}", HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
  const folders = [`--user-data-dir=${file("data")}`, `--extensions-dir=${file("extensions")}`];
  execFileSync(program, [...folders, "--install-extension", released(".vsix")], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  const child = spawn(program, [...folders, "--auth=none", "--bind-addr=127.0.0.1:0", ...quiet], {
    env,
    detached: true,
  });
  t.after(() => process.kill(-child.pid));
  for await (const line of createInterface(child.stdout)) {
    const [url] = line.match(/http:\/\/127\.0\.0\.1:\d+\//) ?? [];
    if (url) return url;
  }
  throw new Error("code-server printed no address");
}

test("a trusted folder gets findings, a quick fix and completions", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const file = folder({ after: (remove) => process.once("exit", remove) });
  const url = await startEditor(t, file);
  file("desk/page.yaml", readFileSync(file("desk/page.yaml"), "utf8").replace("ap:select", "ap:selct"));
  const page = await browser.newPage({ viewport: { width: 1300, height: 800 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${url}?${new URLSearchParams({ folder: file("desk") })}`);
  await page.getByRole("button", { name: /^Yes, I trust/ }).waitFor();
  await page.getByRole("button", { name: /^Yes, I trust/ }).click();
  await page.getByRole("treeitem", { name: "page.yaml" }).dblclick();

  await page.locator(".squiggly-error").waitFor();
  await page.locator(".view-line", { hasText: "ap:selct" }).getByText("ap:selct").click();
  await page.keyboard.press("Control+.");
  await says(page.locator(".action-widget"), "Change to ap:select");
  await page.keyboard.press("Enter");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });

  await page.locator(".view-line", { hasText: "param: queue" }).first().click();
  await page.keyboard.press("End");
  await page.keyboard.type("\npl");
  await page.keyboard.press("Control+Space");
  await says(page.locator(".suggest-widget"), "placeholder");
  await page.screenshot({ path: "target/vscode.png" });
  const lookUps = spawnSync("grep", ["-rh", "getaddrinfo", file("data/logs")], { encoding: "utf8" });
  assert.deepEqual([lookUps.status, lookUps.stdout], [1, ""]);
});
