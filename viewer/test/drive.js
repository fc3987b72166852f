// Use the built page as a person would, in a headless browser: node drive.js BROWSER DOWNLOADS
// Each line of input is a JSON list of an action and its arguments, and is answered by a line of JSON.
import { readdir, readFile, rename, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch } from "./browsers.js";

const TIMEOUT = 300_000;
const [executablePath, downloads] = process.argv.slice(2);
const browser = await launch(executablePath, { downloads, timeout: TIMEOUT, protocolTimeout: TIMEOUT });
const page = await browser.newPage();
page.setDefaultTimeout(TIMEOUT);
const devTools = /chrom/i.test(await browser.version()) ? await page.createCDPSession() : undefined;
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => /Shader Error|Content.Security/.test(message.text()) && faults.push(message.text()));
let site; // the test's own server, which is the only one that a page may ask
page.on("request", (request) => {
  const { protocol, origin, href } = new URL(request.url());
  if (!/^(file|blob|data):/.test(protocol) && origin !== site) faults.push(href);
});

/** Wait for the page's timers and for the drawing that they ask for. */
const settle = () =>
  page.evaluate(async () => {
    await new Promise((resolve) => setTimeout(resolve, 30));
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });

const swatchesShown = () => page.waitForFunction(() => !document.querySelector(".unmeasured"));

/** The control in sight that has this label or text. */
async function control(name) {
  await swatchesShown();
  const found = await page.evaluateHandle((name) => {
    const names = (element) => [
      element.getAttribute("aria-label"),
      element.textContent,
      element.firstChild?.textContent,
    ];
    const controls = [...document.querySelectorAll("button, input, textarea")].filter(
      (element) => element.offsetParent,
    );
    return (
      controls.find((element) => element.textContent === name) ??
      controls.find((element) => names(element).includes(name))
    );
  }, name);
  if (!found.asElement()) throw new Error(`No control is called ${name}`);
  return found;
}

async function statusAfter(busy) {
  await page.waitForFunction(
    (busy) => !new RegExp(`^(${busy}|$)`).test(document.getElementById("status").textContent),
    {},
    busy,
  );
  return actions.status();
}

const actions = {
  async resize(width, height, hasTouch = false) {
    await page.setViewport({ width, height });
    await devTools?.send("Emulation.setTouchEmulationEnabled", { enabled: hasTouch }); // Puppeteer's own way reloads the page
  },
  async visit(path) {
    site = undefined;
    await page.goto(pathToFileURL(path).href);
  },
  /** Open the page of a server on this machine, and wait until it has loaded its models. */
  async visitServer(port) {
    site = `http://127.0.0.1:${port}`;
    await page.goto(site);
    return statusAfter("Loading");
  },
  async screenshot(path) {
    await settle();
    await page.screenshot({ path });
  },
  status: () => actions.text("#status"),
  text: (selector) => page.$eval(selector, (element) => element.value ?? element.textContent),
  evaluate: (expression) => page.evaluate(expression),
  opened: () => statusAfter("Opening"),
  async open(path) {
    await page.$eval("#status", (status) => status.replaceChildren());
    await (await page.$("#file")).uploadFile(path);
    return actions.opened();
  },
  async drop(path) {
    const drop = (name, data) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))], name));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    };
    await page.evaluate(drop, basename(path), await readFile(path, "base64"));
    return actions.opened();
  },

  /** The names in the list's rows that match a selector and are wholly in sight. */
  async rows(selector = ".part") {
    await settle();
    return page.$$eval(`#list ${selector}`, (rows) => {
      const frame = document.getElementById("list").getBoundingClientRect();
      const isInSight = ({ top, bottom }) => top > frame.top - 1 && bottom < Math.min(frame.bottom, innerHeight) + 1;
      return rows
        .filter((row) => isInSight(row.getBoundingClientRect()))
        .map((row) => row.title || row.children[1].title);
    });
  },
  value: async (name) => (await control(name)).evaluate((element) => element.value),
  /** Drag through some values of an input, and let go. A browser's colour dialog cannot be driven. */
  async choose(name, ...values) {
    const drag = (input, values) => {
      for (input.value of values) input.dispatchEvent(new Event("input", { bubbles: true }));
      input.dispatchEvent(new Event("change", { bubbles: true }));
    };
    await (await control(name)).evaluate(drag, values);
  },
  tint: (name, ...colors) => actions.choose(`Colour of ${name}`, ...colors),
  play: (label) => page.select("#clips", label),
  press: async (name, count = 1) => (await control(name)).click({ count }),
  hover: async (name) => (await control(name)).hover(),

  /** Each is a key, or several held together as in "Control+z". */
  async keys(...chords) {
    for (const chord of chords) await actions.hold(chord, 0);
  },
  async hold(chord, milliseconds) {
    const keys = chord.split(/\+(?=.)/);
    for (const key of keys) await page.keyboard.down(key);
    await sleep(milliseconds);
    for (const key of keys.reverse()) await page.keyboard.up(key);
  },
  type: (text) => page.keyboard.type(text),
  /** Put text, or anything else as JSON, on the clipboard and paste it where the keyboard is. */
  async paste(palette) {
    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      typeof palette === "string" ? palette : JSON.stringify(palette),
    );
    await actions.keys("Control+v");
    return actions.status();
  },
  async clipboard() {
    const box = await page.evaluateHandle(() => document.body.appendChild(document.createElement("textarea")));
    await box.focus();
    await actions.keys("Control+v");
    return box.evaluate((box) => (box.remove(), box.value));
  },

  async point(x, y) {
    await page.mouse.move(x, y);
    await settle();
  },
  async click(x, y, count = 1) {
    await page.mouse.click(x, y, { count });
    return actions.status();
  },
  async scroll(x, y, deltaY) {
    await page.mouse.move(x, y);
    await page.mouse.wheel({ deltaY });
  },
  async orbit(right, down = 0) {
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(300 + right, 300 + down);
    await page.mouse.up();
  },
  /** Each finger is [x, y], or [x, y, x, y] to slide. */
  async touch(fingers, milliseconds = 0) {
    const touches = [];
    for (const [x, y] of fingers) touches.push(await page.touchscreen.touchStart(x, y));
    await sleep(milliseconds);
    for (const [index, [, , ...to]] of fingers.entries()) if (to.length) await touches[index].move(...to);
    for (const touch of touches) await touch.end();
    return actions.status();
  },
  /** Made in the page, since on a busy machine two driven taps come too far apart. */
  doubleTap: (clientX, clientY) =>
    page.$eval(
      "#view",
      (view, at) => {
        const types = ["pointerdown", "pointerup", "pointerdown", "pointerup"];
        const events = types.map(
          (type) => new PointerEvent(type, { ...at, pointerType: "touch", isPrimary: true, bubbles: true }),
        );
        view.setPointerCapture = view.releasePointerCapture = () => {}; // which throw for a made-up finger
        for (const event of events) view.dispatchEvent(event);
        delete view.setPointerCapture;
        delete view.releasePointerCapture;
      },
      { clientX, clientY },
    ),

  /** Press a button and move its download to `path`. Returns the name that it came under. */
  async save(button, path) {
    await actions.press(button);
    const status = await statusAfter("Saving");
    if (!status.includes("downloads")) throw new Error(status);
    for (const end = Date.now() + TIMEOUT; Date.now() < end; await sleep(30)) {
      const [name, ...others] = await readdir(downloads);
      if (others.length || !/\.(png|glb)$/.test(name) || !(await stat(join(downloads, name))).size) continue;
      await rename(join(downloads, name), path);
      return name;
    }
    throw new Error("Nothing was downloaded");
  },
  /** The view without what lies over it, or else the whole page. */
  async photograph(path, whole = false) {
    const cover = (visibility) =>
      whole ||
      page.$$eval(
        "main > :not(canvas)",
        (all, visibility) => all.forEach(({ style }) => (style.visibility = visibility)),
        visibility,
      );
    await cover("hidden");
    await swatchesShown();
    await settle();
    await page.screenshot({
      path,
      captureBeyondViewport: false,
      clip: whole ? undefined : await (await page.$("#view")).boundingBox(),
    });
    await cover("");
  },
};

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [action, ...values] = JSON.parse(line);
    const result = await Promise.resolve()
      .then(() => actions[action](...values))
      .catch((error) => faults.push(error.stack));
    console.log(JSON.stringify({ result: result ?? null, faults: faults.splice(0) }));
  }
} finally {
  await browser.close();
}
