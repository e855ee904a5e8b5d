// Makes the README's picture.

import { AGENTUI, launch, start, visit, withCleanUp } from "./harness.js";

await withCleanUp(async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const { url } = await start(t, AGENTUI, [
    "preview",
    "examples/gallery.yaml",
    "--data=examples/gallery-data.yaml",
    "--listen=0",
  ]);
  const page = await visit(t, browser, url, { viewport: { width: 1200, height: 900 } });
  await page.getByLabel("Outline hooks").check();
  await page.getByRole("button", { name: "Close" }).first().click();
  await page.screenshot({ path: "docs/preview.png" });
});
