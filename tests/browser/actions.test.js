// What a click sends, and how each outcome shows.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { column, launch, node, preview, says } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const queue = node("ap:select", { param: "queue", value: "a", options: [{ value: "a" }, { value: "b" }] });
const actions = [
  {
    name: "close",
    tool: "desk_close",
    inputs: ["id"],
    args: { id: { $param: "id" }, in: [{ $param: "queue" }], n: 1 },
  },
  { name: "sweep", tool: "desk_close" },
  { name: "ask", inputs: ["id"], prompt: "About {id} in {queue}, {{queue}}" },
];

async function page(t, ...nodes) {
  const opened = await preview(t, browser, { tools: ["desk_close"], actions, view: column(queue, ...nodes) });
  const outgoing = opened.page.locator("#outgoing");
  const pick = (name) => outgoing.getByRole("button", { name, exact: true }).click();
  return { ...opened, outgoing, pick, body: () => outgoing.locator("pre").innerText() };
}

test("each outcome of a tool shows under every control of its action", async (t) => {
  const { stage, outgoing, pick } = await page(
    t,
    ...["One", "Two"].map((label) => node("ap:button", { label, action: "sweep" })),
  );
  const [one, two] = await stage.getByRole("button").all();
  const outcomes = [
    [["Success"], "Succeeded."],
    [["Failure"], "Failed. Try again."],
    [["Denial"], "Denied by the approver."],
    [["Needs approval", "Approve"], "Approved, and succeeded."],
    [["Needs approval", "Deny"], "Denied by the approver."],
  ];
  for (const [picks, sentence] of outcomes) {
    await one.click();
    await says(outgoing, "Calls the tool desk_close");
    for (const [index, name] of picks.entries()) {
      assert.deepEqual(
        await stage.getByRole("status").allInnerTexts(),
        Array(2).fill(["Sending…", "Waiting for approval…"][index]),
      );
      assert.ok(await two.isDisabled());
      await pick(name);
    }
    assert.deepEqual(await stage.getByRole("status").allInnerTexts(), [sentence, sentence]);
    assert.ok(await one.evaluate((button) => button === document.activeElement && !button.disabled));
  }
});

test("a form and a row send strings, and the tool gets its filled args", async (t) => {
  const form = node("ap:form", { action: "close", fields: [{ name: "id", kind: "number" }], values: { id: "7" } });
  const table = node("ap:table", {
    rowAction: "close",
    columns: [{ key: "id" }],
    rows: [{ id: 1 }, { id: 2, tags: ["a"] }],
  });
  const { stage, body, pick } = await page(t, form, table);
  await stage.getByLabel("queue").selectOption("b");
  await stage.getByLabel("id").press("Enter");
  assert.deepEqual(JSON.parse(await body()), { id: "7", in: ["b"], n: 1 });
  await pick("Success");
  assert.equal(await stage.getByLabel("id").inputValue(), "7");
  await stage.getByRole("button", { name: "Details" }).last().click();
  assert.deepEqual(JSON.parse(await body()), { id: "2", in: ["b"], n: 1 });
  await pick("Failure");
  await says(stage.locator(".au-table").getByRole("status"), "Failed.");
});

test("what the platform would refuse is said, and the control fails", async (t) => {
  const table = node("ap:table", { rowAction: "close", columns: [{ key: "id" }], rows: [{ id: 1, note: "x" }] });
  const { stage, body } = await page(t, table, node("ap:button", { label: "Go", action: "close" }));
  await stage.getByRole("button", { name: "Details" }).click();
  assert.equal(await body(), `The control sends "note", which the action's inputs do not list.`);
  await stage.getByRole("button", { name: "Go" }).click();
  assert.equal(await body(), `Its args need "id", which no input or parameter gives.`);
  await says(stage.getByRole("status"), "That did not work.");
});

test("a prompt, an answer and a notice go out as the platform sends them", async (t) => {
  const notice = node("ap:notice", {
    body: "Look",
    buttons: [
      { label: "Ask", action: "ask" },
      { label: "Sweep", action: "sweep" },
    ],
  });
  const { stage, body, pick } = await page(t, notice, node("ap:question", { prompt: "Why?" }));
  await stage.getByRole("button", { name: "Ask" }).click();
  assert.equal(await body(), "About {id} in a, {a}");
  await pick("Success");
  assert.ok(await stage.getByRole("button", { name: "Sweep" }).isDisabled());
  await stage.getByRole("button", { name: "Dismiss" }).click();
  assert.ok(await stage.getByText("Look").isHidden());

  const answer = stage.getByRole("button", { name: "Answer" });
  await stage.getByLabel("Why?").fill("  ");
  assert.ok(await answer.isDisabled());
  await stage.getByLabel("Why?").fill("Because");
  await answer.click();
  assert.equal(await body(), "Because");
  await pick("Success");
  await says(stage.getByRole("status"), "Your answer was sent.");
  assert.equal(await answer.count(), 0);
});

test("while the agent works, only a row's button can be used", async (t) => {
  const table = node("ap:table", { rowAction: "close", columns: [{ key: "id" }], rows: [{ id: 1 }] });
  const { page: tab, stage } = await page(
    t,
    table,
    node("ap:button", { label: "Go", action: "sweep" }),
    node("ap:form", { action: "sweep" }),
    node("ap:button", { label: "Idle" }),
  );
  const enabled = () => stage.locator("button:enabled").allInnerTexts();
  assert.deepEqual(await enabled(), ["Details", "Go", "Submit"]);
  await tab.getByLabel("Agent is working").check();
  assert.deepEqual(await enabled(), ["Details"]);
});
