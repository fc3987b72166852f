import { MeshoptDecoder } from "meshoptimizer/decoder";
import { LoadingManager } from "three";
import dracoWasm from "three/addons/libs/draco/gltf/draco_decoder.wasm" with { as: "dataurl" };
import dracoScript from "three/addons/libs/draco/gltf/draco_wasm_wrapper.js" with { as: "dataurl" };
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { short } from "./dom.js";

const draco = new DRACOLoader().setDecoderPath({ js: dracoScript, wasm: dracoWasm });

/** Only one scene is shown, and with more the loader forgets which of the file's nodes its objects came from. */
const oneScene = ({ json }) => ({
  name: "one scene",
  beforeRoot() {
    if (json.scenes?.length > 1) Object.assign(json, { scenes: [json.scenes[json.scene ?? 0]], scene: 0 });
  },
});

/** Read a .glb, or a .gltf that holds all its data. Errors are worded for the user. */
export async function loadModel(bytes) {
  const outside = [];
  let damagedTextures = 0;
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) return url;
    outside.push(url);
    return "data:,";
  });
  manager.onError = () => damagedTextures++;
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder).register(oneScene);
  const gltf = await loader.parseAsync(bytes, "").catch((error) => {
    if (outside.length) return null;
    if (/ktx2/i.test(error.message)) throw new Error("its textures are KTX2. Export them as WebP, JPEG or PNG");
    throw new Error("it is not a glTF model, or is damaged. Export it again as .glb");
  });
  if (outside.length) throw new Error(`it needs another file, ${short(outside[0])}. Export it as one .glb`);
  if (!gltf.scene) throw new Error("it holds no scene. Export it again with some objects");
  return { gltf, damagedTextures };
}
