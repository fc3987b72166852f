// Recolour the face maps and vertex groups of a glTF model that three.js has loaded.
import { BufferAttribute, BufferGeometry, Color } from "three";

// GLTFLoader lower-cases the names of custom attributes.
const FACE_MAPS = "_facemaps";
const GROUP_PREFIX = "_vg_";
const TINT = "partTint";

/** The geometry or material that each of our copies stands in for. */
const originals = new WeakMap();

/**
 * @typedef {object} Part
 * @property {string} name Unique in the model. A group named like a face map gets " (group)" added.
 * @property {"facemap" | "group"} kind
 *
 * @typedef {Object<string, [string, number]>} Palette Each part's name to its ["#rrggbb", weight].
 */

/** The parts of one copy of a model. Meshes that use the same name make one part. */
export class Parts {
  /** @type {Part[]} Face maps, then vertex groups, which is also the order in which tints are laid. */
  list = [];
  #model;
  #pieces = new Map(); // mesh -> Piece
  #tints = new Map(); // name -> { color, weight }

  /** @param {import("three").Object3D} model `gltf.scene` or a clone of it. A clone starts untinted. */
  constructor(model) {
    this.#model = model;
    model.traverse((mesh) => {
      if (!mesh.geometry || !mesh.material?.color) return;
      const piece = new Piece(mesh);
      if (piece.faceMaps.length || piece.groups.length) this.#pieces.set(mesh, piece);
    });
    const pieces = [...this.#pieces.values()];
    const faceMaps = new Set(pieces.flatMap((piece) => piece.faceMaps));
    const groups = pieces.flatMap((piece) => piece.groups);
    for (const group of groups) while (faceMaps.has(group.name)) group.name += " (group)";
    for (const name of faceMaps) this.list.push({ name, kind: "facemap" });
    for (const name of new Set(groups.map((group) => group.name))) this.list.push({ name, kind: "group" });
  }

  /**
   * Blend a part from its original colours toward a target. This replaces the part's earlier tint.
   * @param {string} name
   * @param {import("three").ColorRepresentation} color
   * @param {number} [weight] 0 is the original and 1 the target. A group's own weights multiply it.
   */
  tint(name, color, weight = 1) {
    this.#tints.set(this.#known(name), makeTint(color, weight));
    this.#paint(name);
  }

  /** Give a part, or with no name every part, its original colours. */
  reset(name) {
    if (name === undefined) this.#tints.clear();
    else this.#tints.delete(this.#known(name));
    this.#paint(name);
  }

  /** @type {Palette} All the tints. Assigning replaces them, and skips names that this model lacks. */
  get palette() {
    const entry = ([name, { color, weight }]) => [name, [`#${color.getHexString()}`, weight]];
    return Object.fromEntries([...this.#tints].map(entry));
  }

  set palette(palette) {
    const entries = Object.entries(palette).filter(([name]) => this.#find(name));
    this.#tints = new Map(entries.map(([name, [color, weight = 1]]) => [name, makeTint(color, weight)]));
    this.#paint();
  }

  /**
   * The part at the nearest point where a ray meets the model.
   * @param {import("three").Raycaster} raycaster
   * @returns {Part | null} The face map there, or else the group that weighs most there.
   */
  pick(raycaster) {
    const meshes = [];
    this.#model.traverseVisible((object) => object.isMesh && meshes.push(object));
    // A skinned mesh keeps the bounds of the pose in which it was first tested.
    for (const mesh of meshes) if (mesh.isSkinnedMesh) mesh.boundingSphere = mesh.boundingBox = null;
    return this.at(raycaster.intersectObjects(meshes, false)[0]);
  }

  /**
   * Like `pick`, for a game that casts its own ray through the whole scene.
   * @param {import("three").Intersection} [hit]
   * @returns {Part | null}
   */
  at(hit) {
    return (hit?.face && this.#find(this.#pieces.get(hit.object)?.nameAt(hit))) ?? null;
  }

  /** Put the original geometry and materials back, and free our copies on the GPU. */
  dispose() {
    this.#tints.clear();
    for (const piece of this.#pieces.values()) piece.dispose();
  }

  #find(name) {
    return this.list.find((part) => part.name === name);
  }

  #known(name) {
    if (!this.#find(name)) throw new RangeError(`The model has no part called "${name}"`);
    return name;
  }

  #paint(changed) {
    const tints = new Map(this.list.map(({ name }) => [name, this.#tints.get(name)]));
    for (const piece of this.#pieces.values()) {
      if (changed === undefined || piece.has(changed)) piece.paint(tints);
    }
  }
}

/** One mesh. At its first tint it gets its own colours and material, and goes on sharing the rest. */
class Piece {
  #mesh;
  #base = null; // the geometry and material from before the first tint

  constructor(mesh) {
    this.#mesh = mesh;
    useOriginals(mesh);
    const { attributes, userData } = mesh.geometry;
    const exact = Object.entries(userData.vertexgroups ?? {});
    const names = new Map(exact.map(([attribute, name]) => [attribute.toLowerCase(), String(name)]));
    this.faceMaps = attributes[FACE_MAPS] ? faceMapNames(mesh) : [];
    this.groups = Object.keys(attributes)
      .filter((key) => key.startsWith(GROUP_PREFIX))
      .map((key) => ({ name: names.get(key) ?? key.slice(GROUP_PREFIX.length), weights: attributes[key] }));
  }

  has(name) {
    return this.faceMaps.includes(name) || this.groups.some((group) => group.name === name);
  }

  nameAt({ face, barycoord }) {
    const faceMap = this.faceMaps[Math.round(this.#mesh.geometry.attributes[FACE_MAPS]?.getX(face.a))];
    if (faceMap !== undefined) return faceMap;
    let best = { weight: 0 };
    for (const { name, weights } of this.groups) {
      const [a, b, c] = [face.a, face.b, face.c].map((vertex) => weights.getX(vertex));
      const weight = a * barycoord.x + b * barycoord.y + c * barycoord.z;
      if (weight > best.weight) best = { name, weight };
    }
    return best.name;
  }

  /** `tints` has every part's name, in the order to lay them, with undefined for those left alone. */
  paint(tints) {
    const byIndex = this.faceMaps.map((name) => tints.get(name));
    const groups = [...tints].flatMap(([name, tint]) =>
      this.groups.filter((group) => tint && group.name === name).map(({ weights }) => ({ weights, tint })),
    );
    if (!this.#base && !byIndex.some(Boolean) && !groups.length) return;
    this.#base ??= takeOver(this.#mesh);
    const { color: colors, [TINT]: added, [FACE_MAPS]: indices } = this.#mesh.geometry.attributes;
    const painted = this.#base.geometry.attributes.color;
    const { color: factor, vertexColors } = this.#base.material;
    const [original, laid] = [new Color(), new Color()];
    let cover;
    const lay = (tint, share) => {
      laid.lerp(tint.color, tint.weight * share);
      cover += (1 - cover) * tint.weight * share;
    };
    for (let vertex = 0; vertex < colors.count; vertex++) {
      laid.setScalar((cover = 0));
      const tint = indices && byIndex[Math.round(indices.getX(vertex))];
      if (tint) lay(tint, 1);
      for (const group of groups) lay(group.tint, group.weights.getX(vertex));
      if (painted && vertexColors) original.fromBufferAttribute(painted, vertex).multiply(factor);
      else original.copy(factor);
      const { r, g, b } = original.multiplyScalar(1 - cover).add(laid);
      colors.setXYZ(vertex, r, g, b);
      added.setXYZW(vertex, laid.r, laid.g, laid.b, cover);
    }
    colors.needsUpdate = added.needsUpdate = true;
  }

  dispose() {
    if (!this.#base) return;
    const { geometry, material } = this.#mesh;
    // Disposing of a geometry frees all its attributes, and other copies still use the shared ones.
    geometry.attributes = { color: geometry.attributes.color, [TINT]: geometry.attributes[TINT] };
    geometry.setIndex(null).dispose();
    material.dispose();
    Object.assign(this.#mesh, this.#base);
    this.#base = null;
  }
}

function makeTint(color, weight) {
  if (typeof weight !== "number" || !(weight >= 0 && weight <= 1)) {
    throw new RangeError(`A weight is a number from 0 to 1, not ${weight}`);
  }
  const target = new Color(NaN, NaN, NaN).set(color); // which leaves it as it is if `color` is not one
  if (Number.isNaN(target.r)) throw new RangeError(`${color} is not a colour`);
  return { color: target, weight };
}

function faceMapNames(mesh) {
  for (let object = mesh; object; object = object.parent) {
    if (Array.isArray(object.userData.facemaps)) return object.userData.facemaps.map(String);
  }
  return [];
}

function useOriginals(mesh) {
  mesh.geometry = originals.get(mesh.geometry) ?? mesh.geometry;
  mesh.material = originals.get(mesh.material) ?? mesh.material;
}

/** Give the mesh a geometry and a material that can be painted, and return those that it had. */
function takeOver(mesh) {
  const { geometry, material } = mesh;
  mesh.geometry = paintableGeometry(geometry, material.vertexColors);
  mesh.material = paintableMaterial(material);
  originals.set(mesh.geometry, geometry).set(mesh.material, material);
  return { geometry, material };
}

function paintableGeometry(source, keepAlpha) {
  const { name, index, morphAttributes, morphTargetsRelative, groups, drawRange, userData } = source;
  const shared = { name, index, morphAttributes, morphTargetsRelative, groups, drawRange, userData };
  const geometry = Object.assign(new BufferGeometry(), shared, { attributes: { ...source.attributes } });
  geometry.boundingBox = source.boundingBox?.clone() ?? null;
  geometry.boundingSphere = source.boundingSphere?.clone() ?? null;
  const { position, color } = source.attributes;
  const size = keepAlpha && color?.itemSize === 4 ? 4 : 3;
  const colors = new BufferAttribute(new Float32Array(position.count * size), size);
  for (let vertex = 0; size === 4 && vertex < colors.count; vertex++) colors.setW(vertex, color.getW(vertex));
  geometry.setAttribute("color", colors);
  return geometry.setAttribute(TINT, new BufferAttribute(new Float32Array(position.count * 4), 4));
}

/** The material's colour moves into the vertices, where it can differ from part to part. */
function paintableMaterial(source) {
  const material = source.clone();
  material.color.setScalar(1);
  material.vertexColors = true;
  material.customProgramCacheKey = () => `${source.customProgramCacheKey()} ${TINT}`;
  material.onBeforeCompile = (shader, renderer) => {
    source.onBeforeCompile(shader, renderer);
    fadeTextures(shader);
  };
  return material;
}

const FADE_TEXTURE = `
#ifdef USE_MAP
  diffuseColor.rgb += vTint.rgb * (1.0 - sampledDiffuseColor.rgb);
#endif`;
const FADE_GLOW = `
totalEmissiveRadiance *= 1.0 - vTint.a;
totalEmissiveRadiance += vTint.rgb * max(emissive.r, max(emissive.g, emissive.b));`;

/** Vertex colours only multiply, so without this a dark texture or a glow would never reach the target. */
function fadeTextures(shader) {
  shader.vertexShader = `attribute vec4 ${TINT};\nvarying vec4 vTint;\n${shader.vertexShader}`
    .replace("#include <color_vertex>", `$&\nvTint = ${TINT};`);
  shader.fragmentShader = `varying vec4 vTint;\n${shader.fragmentShader}`
    .replace(/#include <map_fragment>[^]*#include <color_fragment>/, `$&${FADE_TEXTURE}`)
    .replace("#include <emissivemap_fragment>", `$&${FADE_GLOW}`);
}
