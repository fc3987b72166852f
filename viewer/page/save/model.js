// The opened file with its tints made permanent, so that any glTF viewer shows them.
import { Color } from "three";
import { Glb } from "./glb.js";
import { Painter } from "./painter.js";
import { recolorPrimitive } from "./primitive.js";

const INSTANCING = "EXT_mesh_gpu_instancing";

/**
 * @typedef {object} Look One way in which a glTF mesh is tinted.
 * @property {(Float32Array | null)[]} tints Of each primitive, from `Parts.vertexTints`.
 * @property {number[]} color The instances' own colour.
 * @property {number[]} instances
 */

/** @returns {Promise<Blob>} A .glb. */
export async function recoloredModel({ bytes, gltf: { parser }, parts }) {
  // All tints are read before the first wait, after which the user could change them.
  const nodes = meshesByNode(parser).map((node) => ({ ...node, looks: looksOf(node.meshes, parts) }));
  const file = new Glb(bytes, parser.json.buffers?.length && (await parser.getDependency("buffer", 0)));
  const originals = [...(file.json.meshes ?? [])];
  const users = originals.map(() => 0);
  for (const { mesh } of file.json.nodes ?? []) if (mesh !== undefined) users[mesh]++;
  const job = { file, parser, painter: new Painter(file), originals, users, made: [] };
  try {
    for (const { index, meshes, looks } of nodes.filter((node) => node.looks.some(isTinted))) {
      const node = file.json.nodes[index];
      await (meshes[0].isInstancedMesh ? recolorInstances : recolorNode)(job, node, meshes, looks);
    }
  } finally {
    job.painter.dispose();
  }
  return file.toBlob();
}

/** Each node's index, with the three.js objects that draw its primitives, in their order. */
function meshesByNode({ associations }) {
  const indexOf = (object) => associations.get(object)?.nodes;
  const drawn = (object) => [
    ...(object.geometry ? [object] : []),
    ...object.children.filter((child) => indexOf(child) === undefined).flatMap(drawn),
  ];
  const nodes = [...associations.keys()].filter((object) => object.isObject3D && indexOf(object) !== undefined);
  return nodes.map((node) => ({ index: indexOf(node), meshes: drawn(node) })).filter(({ meshes }) => meshes.length);
}

/** @returns {Look[]} */
function looksOf(meshes, parts) {
  const [first] = meshes;
  const looks = [];
  for (let instance = 0; instance < (first.isInstancedMesh ? first.count : 1); instance++) {
    const look = { tints: meshes.map((mesh) => parts.vertexTints(mesh, instance)), color: [1, 1, 1], instances: [] };
    if (first.instanceColor && isTinted(look)) {
      look.color = new Color().fromBufferAttribute(first.instanceColor, instance).toArray();
    }
    const same = looks.find((other) => areAlike(look, other));
    if (!same) looks.push(look);
    (same ?? look).instances.push(instance);
  }
  return looks;
}

const isTinted = (look) => look.tints.some(Boolean);

function areAlike(first, second) {
  const equal = (one, other) => (one && other ? one.every((value, at) => value === other[at]) : one === other);
  return equal(first.color, second.color) && first.tints.every((tints, at) => equal(tints, second.tints[at]));
}

/** Nodes that shared a mesh go on sharing one where they are tinted alike. */
async function recolorNode(job, node, meshes, [look]) {
  const made = (job.made[node.mesh] ??= []);
  const same = made.find((other) => areAlike(look, other.look));
  if (same) node.mesh = same.mesh;
  else {
    setMesh(job, node, await recolorMesh(job, job.originals[node.mesh], meshes, look));
    made.push({ look, mesh: node.mesh });
  }
}

/** Instances of one node all look alike, so each further look gets a child node. */
async function recolorInstances(job, node, meshes, looks) {
  const { file, parser, originals } = job;
  const original = originals[node.mesh];
  const { attributes } = node.extensions[INSTANCING];
  const { name, extras, weights } = node;
  for (const look of looks) {
    const holder = look === looks[0] ? node : { name, extras, weights, extensions: {} };
    if (holder !== node) (node.children ??= []).push(file.json.nodes.push(holder) - 1);
    const mesh = structuredClone(await recolorMesh(job, original, meshes, look));
    const ids = (all) => look.instances.map((instance) => all[instance]);
    for (const primitive of mesh.primitives) {
      const all = primitive.extras?.instanceobjects;
      if (all) primitive.extras = { ...primitive.extras, instanceobjects: ids(all) };
    }
    setMesh(job, holder, mesh);
    const kept = {};
    for (const [key, accessor] of Object.entries(attributes)) {
      if (key === "_COLOR_0" && isTinted(look)) continue; // it is in the vertices now
      const attribute = await parser.getDependency("accessor", accessor);
      kept[key] = file.addAttribute(attribute, { items: look.instances, ofInstances: true });
    }
    holder.extensions[INSTANCING] = { attributes: kept };
  }
}

async function recolorMesh(job, original, meshes, { tints, color }) {
  const primitives = [];
  for (const [index, primitive] of original.primitives.entries()) {
    if (!tints[index] && color.every((channel) => channel === 1)) primitives.push(primitive);
    else primitives.push(...(await recolorPrimitive(job, primitive, meshes[index], tints[index], color)));
  }
  return { ...original, primitives };
}

/** The new mesh takes the old one's place, unless another node still uses that. */
function setMesh({ file: { json }, users }, node, mesh) {
  if (node.mesh === undefined || --users[node.mesh]) node.mesh = json.meshes.length;
  json.meshes[node.mesh] = mesh;
}
