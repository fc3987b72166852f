// Bundle the page, its styles and three.js into the one file named on the command line.
import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

async function bundle(entry) {
  const options = { bundle: true, minify: true, write: false, format: "esm", legalComments: "inline" };
  const { outputFiles } = await build({ entryPoints: [here(entry)], ...options });
  return outputFiles[0].text;
}

const pieces = {
  notice: `This page includes three.js.\n\n${await readFile(here("node_modules/three/LICENSE"), "utf8")}`,
  style: await bundle("page/style.css"),
  script: await bundle("page/main.js"),
};
const template = await readFile(here("page/index.html"), "utf8");
const page = template.replace(/\/\*(notice|style|script)\*\//g, (_, name) => pieces[name]);
await writeFile(process.argv[2] ?? here("../sculpt_addon/blender/features/gltf/viewer.html"), page);
