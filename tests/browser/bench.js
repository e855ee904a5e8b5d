// How soon the preview starts, shows a large page, and shows a save. AGENTUI names the binary.

import { AGENTUI, column, folder, launch, manifest, node, start, visit, withCleanUp } from "./harness.js";

const ROUNDS = 7;
const columns = ["id", "subject", "queue", "owner", "age"].map((key) => ({ key }));
const row = (_, index) => Object.fromEntries(columns.map(({ key }) => [key, `${key} ${index}`]));
const kinds = [
  node("ap:markdown", { body: "Some **text**" }),
  node("ap:metric", { label: "Open", value: "4" }),
  node("ap:button", { label: "Go", action: "go" }),
];
const pages = {
  "512 nodes": Array.from({ length: 510 }, (_, index) => kinds[index % kinds.length]),
  "5,000 rows of 5 columns, with buttons": [
    node("ap:table", { columns, rowAction: "go", rows: Array.from({ length: 5000 }, row) }),
  ],
};

const median = (times) => Math.round(times.sort((one, other) => one - other)[times.length >> 1]);

async function timed(work) {
  const begun = performance.now();
  await work();
  return performance.now() - begun;
}

/** Until the frame with this heading has been painted. */
async function painted(page, heading) {
  await page.waitForFunction((text) => document.querySelector(".au-heading")?.textContent === text, heading);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

await withCleanUp(async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  console.log("| Page | Start ms | Open ms | Save ms |\n|---|--:|--:|--:|");
  for (const [name, nodes] of Object.entries(pages)) {
    const file = folder(t);
    const save = (text) =>
      file(
        "page.json",
        manifest({ actions: [{ name: "go", prompt: "Go" }], view: column(node("ap:heading", { text }), ...nodes) }),
      );
    const times = [[], [], []];
    for (let round = 0; round < ROUNDS; round += 1) {
      await withCleanUp(async (t) => {
        const path = save("opened");
        let url;
        times[0].push(
          await timed(async () => fetch(({ url } = await start(t, AGENTUI, ["preview", path, "--listen=0"])).url)),
        );
        const page = await visit(t, browser, `${url}renderer/vendor/NOTICES.txt`);
        times[1].push(await timed(() => page.goto(url).then(() => painted(page, "opened"))));
        times[2].push(await timed(() => save("saved") && painted(page, "saved")));
      });
    }
    console.log(`| ${name} | ${times.map(median).join(" | ")} |`);
  }
});
