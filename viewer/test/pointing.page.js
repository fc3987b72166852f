// The half of pointing.js that runs in the browser. Each ray is aimed at an object, from 20 m away.
import { MathUtils, Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Surface } from "../page/surface.js";
import { Parts } from "../parts.js";

const RAYS = 200;
const DIRECTION = new Vector3(-0.3, -0.7, -1).normalize();

function timed(way, rays, find) {
  const times = rays.map((ray) => {
    const start = performance.now();
    find(ray);
    return performance.now() - start;
  });
  times.sort((first, second) => first - second);
  return { Way: way, "Median ms": times[RAYS / 2].toFixed(1), "95th percentile": times[0.95 * RAYS].toFixed(1) };
}

export async function measure(base64) {
  const gltf = await new GLTFLoader().loadAsync(`data:;base64,${base64}`);
  const parts = new Parts(gltf.scene, gltf);
  MathUtils.seededRandom(1);
  const rays = Array.from({ length: RAYS }, () => {
    const object = parts.objects[Math.floor(MathUtils.seededRandom() * parts.objects.length)];
    return new Raycaster(parts.bounds(object).getCenter(new Vector3()).addScaledVector(DIRECTION, -20), DIRECTION);
  });
  const plain = timed("three.js alone (baseline)", rays, (ray) => parts.inspect(ray));
  const surface = new Surface(gltf.scene);
  await new Promise((resolve) => setTimeout(resolve, 10_000)); // for its trees, which it builds between other work
  return [plain, timed("The page", rays, (ray) => parts.inspectAt(surface.hit(ray)))];
}
