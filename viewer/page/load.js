import { LoadingManager } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Read a .glb, or a .gltf that holds all its data. Errors are worded for the user. */
export async function loadModel(bytes) {
  const outside = [];
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) return url;
    outside.push(url);
    return "data:,";
  });
  const gltf = await new GLTFLoader(manager).parseAsync(bytes, "").catch((error) => {
    if (outside.length) return null;
    if (/draco|meshopt|ktx2/i.test(error.message)) throw new Error("it is compressed. Export it without compression");
    throw new Error("it is not a glTF model, or is damaged. Export it again as .glb");
  });
  if (outside.length) throw new Error(`it needs another file, ${outside[0]}. Export it as one .glb`);
  if (!gltf.scene) throw new Error("it holds no scene. Export it again with some objects");
  return gltf;
}
