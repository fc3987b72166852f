// Draw glTF files with plain three.js, and print each one's draw calls and triangles as JSON.
// node photograph.js BROWSER '{"jobs": [{"file", "views": [{"from", "to", "seconds", "clip"}]}], "size": [w, h]}'
// The picture of view N of FILE is FILE.N.png. `seconds` plays the animations, or only `clip`, up to then.
import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launch } from "./browsers.js";

async function photograph(base64, views, [width, height]) {
  const { THREE, GLTFLoader, MeshoptDecoder } = globalThis.tools;
  const bytes = await (await fetch(`data:;base64,${base64}`)).arrayBuffer();
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, "");
  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(width, height);
  const scene = new THREE.Scene();
  const sun = new THREE.DirectionalLight("white", 2);
  sun.position.set(2, 4, 3);
  scene.background = new THREE.Color("#9bb7d4");
  scene.add(gltf.scene, sun, new THREE.AmbientLight("white", 1.2));
  gltf.scene.traverse((object) => (object.frustumCulled = false));
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const pictures = views.map(({ from, to, seconds, clip }) => {
    mixer.stopAllAction();
    for (const each of seconds ? gltf.animations : []) if (!clip || each.name.startsWith(clip)) mixer.clipAction(each).play();
    mixer.setTime(seconds ?? 0);
    const distance = new THREE.Vector3(...from).distanceTo(new THREE.Vector3(...to));
    const camera = new THREE.PerspectiveCamera(45, width / height, distance / 10, distance * 100);
    camera.position.set(...from);
    camera.lookAt(...to);
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL().split(",")[1];
  });
  const { calls, triangles } = renderer.info.render;
  return { pictures, calls, triangles };
}

const contents = `
  import * as THREE from "three";
  import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
  import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
  globalThis.tools = { THREE, GLTFLoader, MeshoptDecoder };`;
const resolveDir = fileURLToPath(new URL(".", import.meta.url));
const { outputFiles } = await build({ stdin: { contents, resolveDir }, bundle: true, write: false });
const { jobs, size } = JSON.parse(process.argv[3]);
const browser = await launch(process.argv[2], { protocolTimeout: 900_000 });
const results = [];
try {
  for (const { file, views } of jobs) {
    const page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text });
    const { pictures, ...counts } = await page.evaluate(photograph, await readFile(file, "base64"), views, size);
    await Promise.all(pictures.map((picture, index) => writeFile(`${file}.${index}.png`, picture, "base64")));
    results.push(counts);
    await page.close();
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(results));
