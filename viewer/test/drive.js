// Use the built page in headless Chromium, offline: node drive.js CHROMIUM PAGE STEPS
// STEPS is a JSON list of [action, ...arguments]. What each returns is printed as a JSON list.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, pagePath, steps] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--enable-unsafe-swiftshader"] });
const permissions = ["clipboard-read", "clipboard-write"];
const page = await browser.newPage({ viewport: { width: 910, height: 600 }, offline: true, permissions });
page.setDefaultTimeout(120_000);
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => /Shader Error|Content Security/.test(message.text()) && faults.push(message.text()));
page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));

const status = () => page.locator("#status").textContent();
const actions = {
  async opened() {
    await page.waitForFunction(() => /^(?!Opening)./.test(document.getElementById("status").textContent));
    return status();
  },
  async drop(path) {
    const file = [basename(path), await readFile(path, "base64")];
    const dataTransfer = await page.evaluateHandle(([name, data]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))], name));
      return transfer;
    }, file);
    await page.dispatchEvent("#view", "drop", { dataTransfer });
    return actions.opened();
  },
  parts: () => page.locator(".part span").allTextContents(),
  tint: (name, color) => page.getByLabel(`Colour of ${name}`, { exact: true }).fill(color),
  play: (label) => page.selectOption("#clips", { label }),
  press: (name) => page.getByRole("button", { name, exact: true }).click(),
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
    await actions.press("Copy as JSON");
    return JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  },
  async paste(palette) {
    await page.fill("#palette", JSON.stringify(palette));
    await page.locator("#palette").blur();
  },
  async photograph(path, part = "#view") {
    await page.locator(part).screenshot({ path });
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
