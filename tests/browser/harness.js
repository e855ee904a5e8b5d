// Starts the product and a browser, all on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const BINARIES = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const AGENTUI = process.env.AGENTUI ?? join(BINARIES, "agentui");

/** For a script, which has no test to clean up after it. */
export async function withCleanUp(work) {
  const steps = [];
  try {
    await work({ after: (step) => steps.unshift(step) });
  } finally {
    for (const step of steps) await step();
  }
}

export async function start(t, program, args) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH } });
  t.after(() => child.kill());
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  for await (const url of createInterface(child.stdout)) return { url, child };
  throw new Error(`${program} printed no address: ${errors}`);
}

export function launch() {
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** Fails the test on an uncaught error, a breach of the page's policy, or a request to another origin. */
export async function visit(t, browser, url, options = {}) {
  const context = await browser.newContext({ locale: "en-GB", timezoneId: "UTC", ...options });
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && problems.push(line.text()));
  page.on(
    "request",
    (sent) =>
      new URL(url).origin === new URL(sent.url()).origin || sent.url().startsWith("data:") || problems.push(sent.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

export function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "agentui-"));
  t.after(() => rmSync(path, { recursive: true }));
  return (name, content) => {
    if (content !== undefined)
      writeFileSync(join(path, name), typeof content === "string" ? content : JSON.stringify(content, null, 1));
    return join(path, name);
  };
}

export function manifest(spec, name = "desk") {
  return { apiVersion: "agentprimitives.authzed.com/v1alpha1", kind: "AgentUI", metadata: { name }, spec };
}

export const node = (component, props, ...children) => ({ component, props, children });
export const column = (...children) => node("oap:page", {}, ...children);

/** Previews a spec, with a file for each of `flags`. `save` writes another spec over it. */
export async function preview(t, browser, spec, flags = {}) {
  const file = folder(t);
  const save = (next) => file("page.json", typeof next === "string" ? next : manifest(next));
  const args = Object.entries(flags).flatMap(([flag, content]) => [`--${flag}`, file(flag, content)]);
  const { url } = await start(t, AGENTUI, ["preview", save(spec), "--listen=0", ...args]);
  const page = await visit(t, browser, url);
  await page.locator("#tally").waitFor();
  return { page, stage: page.locator("#stage"), save, file, url };
}

/** Waits until `locator` holds this text. */
export async function says(locator, text) {
  try {
    await locator.filter({ hasText: text }).first().waitFor({ timeout: 20_000 });
  } catch {
    assert.fail(`expected ${text} in ${JSON.stringify(await locator.allInnerTexts())}`);
  }
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  // Preloading copies style sheets inline, which the page's policy forbids.
  const { violations, passes } = await page.evaluate("axe.run({ preload: false })");
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
    [],
  );
  assert.ok(passes.length > 10);
}

/** Returns what Chart.js has drawn in a chart: its values, its tooltip, and each name with the box that it takes. */
export function drawnChart(locator) {
  return locator.locator(".au-plot").evaluate(async (frame) => {
    const { Chart } = await import(new URL("renderer/vendor/chart.js", location.href).href);
    const current = () => Chart.getChart(frame.querySelector("canvas"));
    while (!frame.querySelector("canvas") || current()?.width !== frame.clientWidth)
      await new Promise(requestAnimationFrame);
    const { ctx, data, scales, tooltip, width, height } = current();
    const axis = scales[current().options.indexAxis];
    const names = axis.getLabelItems().map(({ label, font, options: { rotation, translation, textAlign } }) => {
      ctx.font = font.string;
      const length = ctx.measureText(label).width;
      const [x, y] = translation;
      const before = { center: length / 2, right: length, left: 0 }[textAlign];
      const left = x - before * Math.cos(rotation);
      const right = x + (length - before) * Math.cos(rotation);
      return {
        label,
        x,
        y,
        isInside: left >= -1 && right <= width + 1 && y - before * Math.sin(rotation) <= height + 1,
      };
    });
    const lines = [...(tooltip.title ?? []), ...(tooltip.body ?? []).flatMap(({ lines }) => lines)];
    return { names, values: data.datasets.map(({ data }) => [...data]), tooltip: lines };
  });
}
