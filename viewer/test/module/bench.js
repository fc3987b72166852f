// Print the tables of scripts/benchmarks/crowd.py as JSON: node bench.js CHROMIUM MODEL
import { readFile } from "node:fs/promises";
import { openScript, startChromium } from "./in-browser.js";

const [chromium, model] = process.argv.slice(2);
const browser = await startChromium(chromium);
try {
  const page = await openScript(browser, new URL("bench.page.js", import.meta.url));
  console.log(JSON.stringify(await page.evaluate((file) => script.measure(file), await readFile(model, "base64"))));
} finally {
  await browser.close();
}
