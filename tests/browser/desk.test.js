// The Support Desk, in the browser and at its API.

import assert from "node:assert/strict";
import { get } from "node:http";
import { after, test } from "node:test";
import { BINARIES, assertAccessible, launch, says, start, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const serve = (t) => start(t, `${BINARIES}/examples/support-desk`, ["0"]);

async function open(t, options) {
  const { url } = await serve(t);
  const page = await visit(t, browser, url, options);
  const posts = [];
  page.on("request", (sent) => sent.method() === "POST" && posts.push(new URL(sent.url()).pathname));
  return { page, posts, url };
}

async function ask(page, question) {
  await page.getByLabel("Your question").fill(question);
  await page.getByRole("button", { name: "Ask" }).click();
  await page.locator('.answer[aria-busy="false"]:last-child').waitFor();
}

/** Playwright's own `times` ends the interception, and a request that starts just then is lost. */
function routeOnce(page, path, handle) {
  let calls = 0;
  return page.route(path, (route) => (calls++ === 0 ? handle(route) : route.fallback()));
}

const approve = (page) => page.getByRole("button", { name: "Approve refund of $42.50" }).last();
const stream = (...events) => ({
  contentType: "text/event-stream",
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""),
});

test("the transcript shows the tool call, the text and the cards", async (t) => {
  const { page } = await open(t, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await says(page.locator("header"), /scripted agent.*sample data in memory/);
  await ask(page, "<b>What</b> did I order?");
  await says(page.getByRole("log"), /<b>What<\/b> did I order\?.*listOrders.*These are your orders/);
  assert.deepEqual(await page.locator(".au-title").allInnerTexts(), ["Order B-77", "Order B-78", "Order A-12"]);
  for (const question of [
    "Refund c-40!",
    "Where is order 12345?",
    "Where is 12345?",
    "Refund order #42",
    "Where is order 2024?",
  ]) {
    await ask(page, question);
    await says(page.locator(".answer").last(), /I cannot find that among your orders.$/);
  }
  await ask(page, "Refund b-77!");
  await assertAccessible(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("both buttons wait for the request, and come back if it fails", async (t) => {
  const { page, posts } = await open(t);
  await ask(page, "I want a refund for B-77");
  const held = new Promise((hold) => routeOnce(page, "**/refund", hold));
  await approve(page).dblclick();
  const route = await held;
  assert.equal(await page.getByRole("status").innerText(), "Refunding…");
  assert.equal(await page.getByRole("log").locator("button:disabled").count(), 2);
  await route.fulfill({ status: 403, json: { error: "Not today." } });
  await says(page.getByRole("status"), "The refund failed. Not today.");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  assert.equal(await page.getByRole("log").locator("button:enabled").count(), 2);
  await approve(page).click();
  await says(page.getByRole("status"), "Refunded $42.50.");
  assert.deepEqual(posts, ["/api/ask", "/api/orders/B-77/refund", "/api/orders/B-77/refund"]);
});

test("Decline changes nothing, and a second tab learns of a refund", async (t) => {
  const { page, posts, url } = await open(t);
  await ask(page, "refund B-77");
  await page.getByRole("button", { name: "Decline" }).click();
  await says(page.getByRole("status"), "Declined. Nothing has changed.");
  assert.deepEqual(posts, ["/api/ask"]);

  const other = await page.context().newPage();
  await other.goto(url);
  await Promise.all([page, other].map((tab) => ask(tab, "refund B-77")));
  await approve(page).click();
  await says(page.getByRole("status"), "Refunded $42.50.");
  await says(other.getByRole("status"), "This order has been refunded.");
  assert.equal(await other.locator('[data-fact="Status"]').innerText(), "refunded");
  assert.equal(await other.getByRole("log").locator("button:enabled").count(), 0);
  assert.equal(await page.getByText("Nothing has changed").count(), 0);
});

test("when a refund's answer is lost or odd, the card says what the server knows", async (t) => {
  const { page } = await open(t, { viewport: { width: 600, height: 500 } });
  await ask(page, "On 2026-12-01 I asked to refund B-77");
  await ask(page, "What did I order?");
  for (const answer of [{ body: "<html>" }, { status: 504 }]) {
    await page.route("**/api/orders", (route) => route.abort());
    await routeOnce(page, "**/refund", (route) => route.fulfill(answer));
    await approve(page).click();
    await says(page.getByRole("status"), "We cannot tell yet whether it was refunded.");
    assert.ok(await page.getByRole("button", { name: "Decline" }).isDisabled());
    // The server comes back without the session.
    await page.context().clearCookies();
    await page.unroute("**/api/orders");
    await says(page.getByRole("status"), "The order has not been refunded. You can try again.");
  }

  await page.route("**/api/orders", (route) => route.abort());
  await page.route("**/refund", (route) => route.fetch().then(() => route.abort()));
  await approve(page).click();
  await says(page.getByRole("status"), "We cannot tell yet whether it was refunded.");
  await page.unroute("**/api/orders");
  await says(page.getByRole("status"), "This order has been refunded.");
  const { y } = await page.getByRole("status").boundingBox();
  assert.ok(y > 0 && y < 500, "the card stays in sight");
});

test("a failed load and a hung server are said plainly", async (t) => {
  const { page } = await open(t);
  await page.locator("form button:enabled").waitFor();
  await routeOnce(page, "**/api/catalog", (route) => route.fulfill({ status: 502 }));
  await page.reload();
  await says(page.getByRole("alert"), "Support Desk could not start. The server answered with 502.");
  await page.reload();
  await page.route("**/api/ask", () => {});
  await ask(page, "Hello?");
  await says(page.getByRole("alert"), "The server did not answer in time.");
  assert.ok(await page.getByRole("button", { name: "Ask" }).isEnabled());
});

test("of events that come past the gate, only the valid card renders", async (t) => {
  const { page } = await open(t);
  const props = { id: "B-1", item: "<img src=x>", status: "paid", total: 5 };
  const events = [
    { component: "iframe", props: { src: "about:blank" } },
    { component: "constructor" },
    { component: "order-card", props: { ...props, id: "B-0", total: "free" } },
    { component: "ap:stack", children: [{ component: "order-card", props }, { component: "__proto__" }] },
    { component: "order-card", props: { ...props, onclick: "alert(1)" } },
  ];
  await page.route("**/api/ask", (route) =>
    route.fulfill(stream(...events.map((event) => ({ type: "ui", ...event })), { type: "run-finished" })),
  );
  await ask(page, "anything");
  assert.deepEqual(await page.locator(".au-view").allTextContents(), ["Order B-1Item<img src=x>StatuspaidTotal$5.00"]);
  assert.equal(await page.locator("iframe, img, [onclick]").count(), 0);
});

test("a dropped stream is said, and the customer can ask again", async (t) => {
  const { page } = await open(t);
  await routeOnce(page, "**/api/ask", (route) => route.fulfill(stream({ type: "text-delta", delta: "Here is" })));
  await ask(page, "Where is B-78?");
  await says(page.getByRole("alert"), "The connection dropped");
  await page.getByRole("button", { name: "Ask" }).click();
  await says(page.locator(".au-title"), "Order B-78");
});

test("the server checks the session, the token, the customer and the order, and names the amount itself", async (t) => {
  const { url } = await serve(t);
  const signIn = async () => {
    const response = await fetch(`${url}api/session`);
    assert.match(response.headers.get("set-cookie"), /HttpOnly; SameSite=Strict/);
    return {
      cookie: response.headers.get("set-cookie").split(";")[0],
      "x-csrf-token": (await response.json()).csrfToken,
    };
  };
  const [ours, theirs] = [await signIn(), await signIn()];
  const refund = (order, headers) =>
    fetch(`${url}api/orders/${order}/refund`, { method: "POST", headers, body: '{"amount": 9000}' });
  const refused = [
    ["B-77", { cookie: ours.cookie }, 403],
    ["B-77", { ...theirs, cookie: ours.cookie }, 403],
    ["B-77", { ...ours, cookie: "desk=guess" }, 401],
    ["C-40", ours, 404],
    ["A-12", ours, 409],
  ];
  for (const [order, headers, status] of refused) assert.equal((await refund(order, headers)).status, status, order);

  const race = await Promise.all(Array.from({ length: 10 }, () => refund("B-77", ours)));
  assert.deepEqual(race.map(({ status }) => status).sort(), [200, ...Array(9).fill(409)]);
  assert.deepEqual(await race.find(({ ok }) => ok).json(), { amount: 42.5 });

  const foreign = await new Promise((answer) =>
    get(`${url}api/session`, { headers: { host: "example.com" }, agent: false }, answer),
  );
  assert.equal(foreign.resume().statusCode, 403);
});
