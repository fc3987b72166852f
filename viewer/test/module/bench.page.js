// The half of bench.js that runs in the browser. Times are the page's own: the GPU works in another process.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { Parts } from "../../parts.js";
import { inputsOf } from "../../parts/materials.js";

const [COPIES, CROWD] = [200, 1000];
const camera = new THREE.OrthographicCamera(-10, 200, 200, -10, -50, 50);
const placeOf = (index) => new THREE.Vector3(5 * (index % 32), 5 * Math.floor(index / 32), 0);
const randomColor = () => new THREE.Color().setHSL(Math.random(), 1, 0.5);
const meshesOf = (model) => model.getObjectsByProperty("isMesh", true);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Each way returns a function that recolours a copy. */
const WAYS = {
  "Untinted (baseline)": () => () => {},
  "Cloned materials (baseline)"(copy) {
    const own = Map.groupBy(meshesOf(copy), (mesh) => mesh.material);
    const materials = [...own].map(([shared, meshes]) => {
      const material = shared.clone();
      for (const mesh of meshes) mesh.material = material;
      return material;
    });
    return () => materials.forEach((material) => material.color.copy(randomColor()));
  },
  Parts(copy) {
    const parts = new Parts(copy);
    return () => parts.list.forEach(({ name }) => parts.tint(name, randomColor(), 0.9));
  },
};

export async function measure(file) {
  const load = async () => (await new GLTFLoader().loadAsync(`data:application/octet-stream;base64,${file}`)).scene;
  const [copies, crowds] = [[], []];
  for (const [way, prepare] of Object.entries(WAYS)) {
    const robot = await load();
    const models = Array.from({ length: COPIES }, (_, index) => clone(robot).translateOnAxis(placeOf(index), 1));
    copies.push({ Way: way, ...run(models, () => models.map(prepare)) });
  }
  for (const isTinted of [false, true]) {
    const model = crowdOf(await load());
    const prepare = () => {
      const parts = new Parts(model);
      const recolor = (index) => parts.list.forEach(({ name }) => parts.instance(index).tint(name, randomColor(), 0.9));
      return Array.from({ length: CROWD }, (_, index) => () => recolor(index));
    };
    crowds.push({
      Way: isTinted ? "Parts" : "Untinted (baseline)",
      ...run([model], isTinted ? prepare : () => [() => {}]),
    });
  }
  return {
    [`${COPIES} robots`]: copies,
    [`${CROWD} robots as instances`]: crowds,
    "One tint": [30, 300, 1000].map(oneTint),
  };
}

function crowdOf(robot) {
  robot.updateMatrixWorld();
  const meshes = meshesOf(robot).map(({ geometry, material, matrixWorld }) => {
    const mesh = new THREE.InstancedMesh(geometry, material, CROWD);
    geometry.morphAttributes = {};
    for (let index = 0; index < CROWD; index++)
      mesh.setMatrixAt(index, new THREE.Matrix4().setPosition(placeOf(index)).multiply(matrixWorld));
    return mesh;
  });
  return new THREE.Group().add(...meshes);
}

/** `frame(change)` is the time of the change and of sending a frame, with the GPU idle before it. */
function stageOf(models) {
  const renderer = new THREE.WebGLRenderer();
  const scene = new THREE.Scene().add(new THREE.HemisphereLight(), new THREE.DirectionalLight(), ...models);
  const gl = renderer.getContext();
  for (const { geometry } of meshesOf(scene)) geometry.setDrawRange(0, 3); // a software GPU would take minutes
  renderer.setSize(64, 64);
  function frame(change = () => {}) {
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    const start = performance.now();
    change();
    renderer.render(scene, camera);
    return performance.now() - start;
  }
  const quickest = (change) => Math.min(...Array.from({ length: 7 }, () => frame(change))).toFixed(1);
  return { renderer, scene, frame, quickest };
}

function run(models, prepare) {
  const { renderer, scene, frame, quickest } = stageOf(models);
  const start = performance.now();
  const recolors = prepare();
  const recolorAll = () => recolors.forEach((recolor) => recolor());
  recolorAll();
  const setUp = performance.now() - start;
  const meshes = meshesOf(scene);
  frame();
  const tables = new Set(
    meshes.map(inputsOf).flatMap(({ vertices, coats }) => [vertices.image.data, coats.image.data]),
  );
  const arrays = new Set(meshes.flatMap((mesh) => Object.values(mesh.geometry.attributes).map(({ array }) => array)));
  const megabytes = (list) => (sum([...list].map((array) => array.byteLength)) / 1e6).toFixed(2);
  const row = {
    Materials: new Set(meshes.map((mesh) => mesh.material)).size,
    "Attributes, MB": megabytes(arrays),
    "Tables, MB": megabytes(tables),
    "Draw calls": renderer.info.render.calls,
    "Set-up, ms": setUp.toFixed(0),
    "Frame, ms": quickest(),
    "With one recoloured": quickest(recolors[0]),
    "With all recoloured": quickest(recolorAll),
  };
  renderer.dispose();
  return row;
}

function oneTint(side) {
  const geometry = new THREE.PlaneGeometry(1, 1, side - 1, side - 1);
  geometry.setAttribute("_facemaps", new THREE.BufferAttribute(new Float32Array(side * side), 1));
  const mesh = Object.assign(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial()), {
    userData: { facemaps: ["all"] },
  });
  const { renderer, frame, quickest } = stageOf([mesh]);
  frame();
  let parts;
  const tint = () => (parts ??= new Parts(mesh)).tint("all", randomColor());
  const row = {
    Vertices: (side * side).toLocaleString("en"),
    "First tint and frame, ms": frame(tint).toFixed(0),
    "Later tint and frame, ms": quickest(tint),
  };
  renderer.dispose();
  return row;
}
