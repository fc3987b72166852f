// Bundle the page, its styles and its libraries into the one file named on the command line.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SOURCE =
  "This page is part of Primwright, and its script is minified. The readable source is the folder `viewer`, " +
  "both in the Primwright extension and in its repository. `npm ci` and `node build.js page.html` there make this page.";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const read = (path) => readFile(here(path), "utf8");

/** `import url from "file" with { as: "dataurl" }` puts the file into the page as it is. */
const dataUrls = {
  name: "data URLs",
  setup: (bundler) =>
    bundler.onLoad({ filter: /./ }, async ({ path, with: { as } }) =>
      as === "dataurl" ? { contents: await readFile(path), loader: "dataurl" } : undefined,
    ),
};

async function bundle(entry) {
  const options = { bundle: true, minify: true, write: false, metafile: true, format: "esm", legalComments: "none" };
  const { outputFiles, metafile } = await build({ entryPoints: [here(entry)], plugins: [dataUrls], ...options });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** The licence of each package that went into the script. One that has none stops the build. */
async function notices(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const found = [];
  for (const folder of [".", ...[...folders].sort()]) {
    const { name, version } = JSON.parse(await read(`${folder}/package.json`));
    const licence = (await readdir(here(folder))).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file`);
    found.push(`${name} ${version}\n\n${await read(`${folder}/${licence}`)}`);
  }
  // three.js carries this decoder, but not its licence.
  found.push(`Draco\n\n${await read("page/draco-license.txt")}`);
  return found.join("\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

const script = await bundle("page/main.js");
const pieces = {
  source: SOURCE,
  notices: await notices(script.inputs),
  style: (await bundle("page/style.css")).text,
  script: script.text,
};
const page = (await read("page/index.html")).replace(
  /\/\*(source|notices|style|script)\*\//g,
  (_, name) => pieces[name],
);
await writeFile(process.argv[2] ?? here("../sculpt_addon/blender/features/gltf/viewer.html"), page);
