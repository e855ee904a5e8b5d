// Makes the renderer's copy of Chart.js: the parts that it uses, as one module. `run vendor` writes it.

import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const CHART_FILE = "src/renderer/vendor/chart.js";

const PARTS =
  "BarController, BarElement, CategoryScale, Filler, LinearScale, LineController, LineElement, PointElement, Tooltip";

/** @returns {string} */
export function chartModule() {
  const contents = `import { Chart, ${PARTS} } from "chart.js"; Chart.register(${PARTS}); export { Chart };`;
  const stdin = { contents, resolveDir: "tests/browser" };
  return buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false }).outputFiles[0].text;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(CHART_FILE, chartModule());
