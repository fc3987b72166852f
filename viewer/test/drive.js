// Use the built page in headless Chromium, offline: node drive.js CHROMIUM PAGE STEPS
// STEPS is a JSON list of [action, ...arguments]. What each returns is printed as a JSON list.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browsers.js";

const [executablePath, pagePath, steps] = process.argv.slice(2);
const browser = await launch(executablePath);
const page = await browser.newPage();
await page.setViewport({ width: 910, height: 600 });
page.setDefaultTimeout(120_000);
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => /Shader Error|Content Security/.test(message.text()) && faults.push(message.text()));
page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));

const status = () => page.$eval("#status", (element) => element.textContent);
const actions = {
  async opened() {
    await page.waitForFunction(() => /^(?!Opening)./.test(document.getElementById("status").textContent));
    return status();
  },
  async drop(path) {
    const file = [basename(path), await readFile(path, "base64")];
    await page.evaluate(([name, data]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))], name));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer: transfer }));
    }, file);
    return actions.opened();
  },
  parts: () => page.$$eval(".part span", (labels) => labels.map((label) => label.textContent)),
  tint: (name, color) => page.locator(`[aria-label="Colour of ${name}"]`).fill(color),
  play: (label) => page.select("#clips", label),
  press: (name) => page.locator(`button::-p-text(${name})`).click(),
  async click(x, y) {
    await page.mouse.click(x, y);
    return status();
  },
  async orbit(pixels) {
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(300 + pixels, 300);
    await page.mouse.up();
  },
  async copy() {
    await browser.defaultBrowserContext().overridePermissions("file://", ["clipboard-read", "clipboard-sanitized-write"]);
    await actions.press("Copy as JSON");
    return JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  },
  async paste(palette) {
    await page.locator("#palette").fill(JSON.stringify(palette));
    await page.keyboard.press("Tab");
  },
  async photograph(path, part = "#view") {
    await (await page.$(part)).screenshot({ path });
  },
};

try {
  await page.goto(pathToFileURL(pagePath).href);
  const results = [];
  for (const [action, ...values] of JSON.parse(steps)) results.push(await actions[action](...values));
  if (faults.length) throw new Error(faults.join("\n"));
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
}
