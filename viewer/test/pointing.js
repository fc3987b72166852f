// Print the table of scripts/benchmarks/pointing.py as JSON: node pointing.js CHROMIUM MODEL
import { readFile } from "node:fs/promises";
import { openScript, startChromium } from "./module/in-browser.js";

const [chromium, model] = process.argv.slice(2);
const browser = await startChromium(chromium);
try {
  const page = await openScript(browser, new URL("pointing.page.js", import.meta.url));
  console.log(JSON.stringify(await page.evaluate((file) => script.measure(file), await readFile(model, "base64"))));
} finally {
  await browser.close();
}
