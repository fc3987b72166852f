// Print what the module finds at each triangle and vertex of some files: node read.js CHROMIUM FILE...
import { readFile } from "node:fs/promises";
import { openScript, startChromium } from "./in-browser.js";

const [chromium, ...paths] = process.argv.slice(2);
const decoder = (name) =>
  readFile(new URL(`../../node_modules/three/examples/jsm/libs/draco/gltf/${name}`, import.meta.url), "base64");
const browser = await startChromium(chromium);
try {
  const page = await openScript(browser, new URL("read.page.js", import.meta.url));
  const files = await Promise.all(paths.map((path) => readFile(path, "base64")));
  const draco = await Promise.all(["draco_wasm_wrapper.js", "draco_decoder.wasm"].map(decoder));
  console.log(JSON.stringify(await page.evaluate((...values) => script.readAll(...values), files, draco)));
} finally {
  await browser.close();
}
