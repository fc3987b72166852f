// Run a script of ours in Chromium, bundled with a chosen release of three.js.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { launch } from "../browsers.js";

const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
  "--use-vulkan=swiftshader",
];
const VIEWER = fileURLToPath(new URL("../..", import.meta.url));

export const startChromium = (path) => launch(path, { args: WEBGPU, protocolTimeout: 900_000 });

/** A page whose `script` global has the exports of `entry`. Errors are added to `page.faults`. */
export async function openScript(browser, entry, { three = "three", alias = {} } = {}) {
  // Before r171 the node system has a copy of the core, which must be the only one.
  const older = { three: `${three}/webgpu`, "three/tsl": `${three}/tsl`, "three/webgpu": `${three}/webgpu` };
  const isNodes = Object.values(alias).some((path) => path.includes("webgpu"));
  const release = three === "three" ? {} : isNodes ? older : { three };
  const folder = await mkdtemp(join(tmpdir(), "primwright-"));
  try {
    await build({
      entryPoints: [fileURLToPath(entry)],
      outfile: join(folder, "script.js"),
      absWorkingDir: VIEWER,
      alias: { ...release, ...alias },
      bundle: true,
      globalName: "script",
      define: { "import.meta.url": '"file:///"' },
      logLevel: "error",
    });
    await writeFile(join(folder, "index.html"), '<meta charset="utf-8"><script src="script.js"></script>');
    const page = Object.assign(await browser.newPage(), { faults: [] });
    page.on("pageerror", (error) => page.faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
    await page.goto(pathToFileURL(join(folder, "index.html")).href); // WebGPU is offered to files, not to about:blank
    return page;
  } finally {
    await rm(folder, { recursive: true });
  }
}
