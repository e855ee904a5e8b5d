// The renderer meets the cases that the Rust meets.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import { check, descendants } from "../../src/renderer/check.js";
import { fillArgs, fillPrompt } from "../../src/renderer/placeholders.js";
import { select } from "../../src/renderer/select.js";
import { AGENTUI } from "./harness.js";

function cases(name) {
  const lines = readFileSync(`tests/fixtures/${name}.jsonl`, "utf8").trim().split("\n");
  assert.ok(lines.length > 10);
  return lines.map((line) => JSON.parse(line));
}

test("a selector gives the same value, or fails alike", () => {
  for (const { result, select: selector, gives } of cases("selectors")) {
    const { value, error } = select(result, selector);
    assert.deepEqual([value, error !== undefined], [gives, gives === undefined], selector);
  }
});

test("the same placeholders are filled in", () => {
  for (const { args, prompt, names } of cases("placeholders")) {
    const values = Object.fromEntries(names.map((name) => [name, `<${name}>`]));
    const filled = prompt ? fillPrompt(prompt, values) : JSON.stringify(fillArgs(args, values).args);
    const found = [...filled.matchAll(/<(.*?)>/g)].map(([, name]) => name);
    assert.deepEqual(found, names, filled);
    if (prompt) assert.equal(fillPrompt(prompt, {}), prompt);
    else assert.deepEqual(fillArgs(args, {}), { args, unset: names });
  }
});

const catalog = JSON.parse(execFileSync(AGENTUI, ["catalog", "--format=json"]));
// JavaScript reads the last integer of 64 bits and the first beyond them as one number.
const isAmbiguous = (spec) => JSON.stringify(spec).includes(String(2 ** 63));
const views = cases("conformance").filter(({ spec }) => spec?.view && !spec.slots && !isAmbiguous(spec));
const refusalOf = (view) => descendants(check(catalog, view)).find((node) => node.refusal)?.refusal;

test("no node of a valid page is refused", () => {
  const valid = views.filter(({ allowed }) => allowed);
  assert.ok(valid.length > 50);
  const refused = valid.map(({ name, spec }) => [name, refusalOf(spec.view)]).filter(([, refusal]) => refusal);
  assert.deepEqual(refused, []);
});

test("a node is refused where the catalog forbids its component, its children or a prop's value", () => {
  const page = ({ spec }, index) => ({
    apiVersion: "agentprimitives.authzed.com/v1alpha1",
    kind: "AgentUI",
    metadata: { name: `case-${index}` },
    spec,
  });
  const input = views.map((view, index) => JSON.stringify(page(view, index))).join("\n");
  const { findings } = JSON.parse(spawnSync(AGENTUI, ["check", "--format=json", "-"], { input }).stdout);
  const ofNodes = ["unknown-component", "not-a-container", "page-too-deep"];
  const ofProps = ["wrong-type", "missing-value", "invalid-value", "too-long", "line-break"];
  const certain = findings.filter(
    ({ code, field }) =>
      field.startsWith("spec.view") &&
      // These two rules join several values, and so are left to the gate.
      !field.includes(".allowedComponents[") &&
      !(code === "line-break" && field.includes(".props.values.")) &&
      (ofNodes.includes(code) || (ofProps.includes(code) && field.includes(".props"))),
  );
  assert.ok(certain.length > 50);
  const shown = certain.filter(({ name }) => !refusalOf(views[name.replace("case-", "")].spec.view));
  assert.deepEqual(shown, []);
});
