// What each renderer draws, against the documented formula. CHROMIUM is the browser's path.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openScript, startChromium } from "./in-browser.js";

const SCENES = new URL("pixels.scenes.js", import.meta.url);
const WEBGL = { "module-under-test": "./parts.js", "renderer-under-test": "./test/module/webgl.js" };
const NODES = { "module-under-test": "./parts-webgpu.js", "renderer-under-test": "./test/module/webgpu.js" };
const browser = await startChromium(process.env.CHROMIUM ?? "/usr/bin/chromium");

for (const [three, backend, alias] of [
  ["three", "WebGLRenderer", WEBGL],
  ["three", "WebGPU", NODES],
  ["three", "WebGL 2", NODES],
  ["three-r170", "WebGLRenderer", WEBGL],
  ["three-r170", "WebGPU", NODES],
  ["three-r170", "WebGL 2", NODES],
]) {
  await test(`${three} with ${backend}`, async (context) => {
    const page = await openScript(browser, SCENES, { three, alias });
    assert.equal(await page.evaluate((wanted) => script.start(wanted), backend), backend);
    for (const name of await page.evaluate(() => Object.keys(script.scenes))) {
      await context.test(name, async () => {
        await page.evaluate((name) => script.scenes[name](), name);
        assert.deepEqual(page.faults.splice(0), []);
      });
    }
    await page.close();
  });
}

await test("WebGPURenderer with the wrong import says which is right", async () => {
  const page = await openScript(browser, SCENES, { alias: { ...NODES, "module-under-test": "./parts.js" } });
  await page.evaluate(() => script.start("WebGL 2"));
  await assert.rejects(page.evaluate(() => script.scenes["a soft group fades across a face"]()));
  assert.match(page.faults[0], /import Parts from "parts-webgpu.js"/);
});

await browser.close();
