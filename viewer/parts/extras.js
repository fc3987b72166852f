// Where a glTF file's names are after loading. Each optimiser, and gltfjsx, leaves them in different places.

/** The names that a loaded file has for a model's meshes. */
export class Extras {
  #model;
  #file;
  #loaded = new Map(); // geometry -> a mesh of the file that has it
  #linksets = new Map(); // node -> the name of its top-most ancestor
  #top;

  constructor(model, file) {
    this.#model = model;
    this.#file = file;
    file?.scene?.traverse((mesh) => mesh.geometry && this.#loaded.set(mesh.geometry, mesh));
    this.#top = aboveLinksets(model);
  }

  /** The nearest extra with this key that is of the expected form. */
  find(mesh, key, isValid) {
    for (const extras of this.#around(mesh)) if (extras?.[key] && isValid(extras[key])) return extras[key];
    return undefined;
  }

  /** The glTF node that a mesh draws. A node with several materials is a group of meshes. */
  nodeOf(mesh) {
    // gltfpack puts a nameless node between the two.
    for (let node = mesh, level = 0; node && !node.isBone && level < 3; node = node.parent, level++) {
      if (isNamedNode(node)) return node;
      if (node === this.#model) break;
    }
    return mesh;
  }

  /** The nearest linkset that the file names, at or above a node. Else its top-most ancestor in the model. */
  linksetOf(node) {
    for (let above = node; above && above !== this.#model.parent; above = above.parent) {
      if (typeof above.userData.linksetname === "string") return above.userData.linksetname;
    }
    return this.#topmost(node);
  }

  #topmost(node) {
    if (node === this.#top || node.parent === this.#top || node === this.#model) return nameOf(node);
    if (!this.#linksets.has(node)) this.#linksets.set(node, this.#topmost(node.parent) || nameOf(node));
    return this.#linksets.get(node);
  }

  *#around(mesh) {
    yield* [mesh.userData, mesh.geometry.userData, mesh.material?.userData];
    // A rebuilt mesh may hang in another model, whose names are not its own.
    for (let node = this.#loaded.get(mesh.geometry); node; node = node.parent) yield node.userData;
    if (this.#loaded.has(mesh.geometry)) yield this.#file.asset?.extras;
    for (let node = mesh.parent; node; node = node.parent) yield node.userData;
    yield* [this.#file?.scene?.userData, this.#file?.asset?.extras];
  }
}

/** GLTFLoader rewrites `name`, and keeps the file's own in `userData`. */
const isNamedNode = (node) => typeof node.userData.name === "string";

export const nameOf = (node) => (isNamedNode(node) ? node.userData.name : node.name);

/** The node whose children are the linksets: the scene, or an Empty that gathers a whole region. */
function aboveLinksets(model) {
  const holdsMesh = (node) => Boolean(node.geometry) || node.children.some(holdsMesh);
  const holdsObject = (node) => !node.isBone && node.children.some((child) => isNamedNode(child) && holdsMesh(child));
  const gathers = (node) => !node.geometry && node.children.some(holdsObject);
  if (isNamedNode(model) && !gathers(model)) return undefined;
  const tops = model.children.filter(holdsMesh);
  return tops.length === 1 && gathers(tops[0]) ? aboveLinksets(tops[0]) : model;
}
