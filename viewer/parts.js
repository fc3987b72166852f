// Recolour the face maps and vertex groups of a glTF model that three.js has loaded.
// parts.d.ts describes each member.
// MIT licence, Copyright (c) 2026 The Primwright developers.
import { Catalog } from "./parts/catalog.js";
import { boundsOf, meanColor } from "./parts/measure.js";
import { Painter } from "./parts/painter.js";
import { known, makeTint, ownPartOf, readPalette, TintEditor, tintsOf, vertexCoats } from "./parts/tints.js";

export class Parts {
  #model;
  #catalog;
  #tints;
  #painter;
  #editor;
  #colors = new Map(); // name -> its original colour

  constructor(model, file) {
    this.#model = model;
    this.#catalog = new Catalog(model, file);
    this.#tints = tintsOf(model);
    this.#painter = new Painter(this.#catalog, this.#tints);
    this.#editor = this.#editorOf(this.#tints.byName);
    this.list = this.#catalog.list;
    this.objects = this.#catalog.objects;
    if (this.#tints.byName.size || this.#tints.byInstance.size) this.#changed();
  }

  tint(name, color, weight = 1) {
    this.#editor.tint(name, color, weight);
  }

  reset(name) {
    if (name === undefined) for (const tints of this.#tints.byInstance.values()) tints.clear();
    this.#editor.reset(name);
  }

  get palette() {
    return this.#editor.palette;
  }

  set palette(palette) {
    this.#editor.palette = palette;
  }

  has(name) {
    return this.#catalog.named.has(name);
  }

  missing(palette) {
    return readPalette(palette).flatMap(([name]) => (this.has(name) ? [] : [name]));
  }

  instance(index) {
    const count = this.#catalog.instanceCount;
    if (!(Number.isInteger(index) && index >= 0 && index < count)) {
      throw new RangeError(`The model has ${count} instances, and none with the index ${index}`);
    }
    const { byInstance } = this.#tints;
    if (!byInstance.has(index)) byInstance.set(index, new Map());
    return this.#editorOf(byInstance.get(index));
  }

  highlight(target, color = "#ffc400", weight = 0.6) {
    const tint = makeTint(color, weight);
    const { part, object } = target == null ? {} : this.#find(target);
    this.#tints.highlight = part ? { name: target, tint } : object && { objectName: object.name, tint };
    this.#changed();
  }

  pick(raycaster) {
    return this.inspect(raycaster)?.part ?? null;
  }

  at(intersection) {
    return this.inspectAt(intersection)?.part ?? null;
  }

  inspect(raycaster) {
    const meshes = [];
    this.#model.traverseVisible((object) => object.isMesh && meshes.push(object));
    // A skinned mesh keeps the bounds of the pose in which it was first tested.
    for (const mesh of meshes) if (mesh.isSkinnedMesh) mesh.boundingSphere = mesh.boundingBox = null;
    return this.inspectAt(raycaster.intersectObjects(meshes, false)[0]);
  }

  inspectAt(intersection) {
    const piece = intersection?.face && this.#catalog.pieces.get(intersection.object);
    if (!piece) return null;
    const { face, instanceId: instance = null } = intersection;
    const object = piece.objectAt(piece.layout.slotAt(face.a), instance);
    const part = piece.partAt(intersection) ?? null;
    const ownPart = ownPartOf(object, part) ?? null;
    return { object, linkset: object.linkset, part, ownPart, instance, intersection };
  }

  originalColor(name) {
    if (!this.#colors.has(name)) this.#colors.set(name, this.#measure(meanColor, name));
    return this.#colors.get(name).clone();
  }

  bounds(target) {
    return this.#measure(boundsOf, target);
  }

  vertexTints(mesh, instance = 0) {
    const piece = this.#catalog.pieces.get(mesh);
    return piece ? vertexCoats(piece, instance, this.#tints) : null;
  }

  dispose() {
    this.#tints.highlight = null;
    for (const tints of [this.#tints.byName, ...this.#tints.byInstance.values()]) tints.clear();
    this.#tints.version++;
    this.#painter.dispose();
  }

  #editorOf(tints) {
    return new TintEditor(tints, this.#catalog.named, () => this.#changed());
  }

  #changed() {
    this.#tints.version++;
    this.#painter.attach();
  }

  /** `{ part, object }` for a part's name, or `{ object }` for a whole object. */
  #find(target) {
    const { named, piecesOf } = this.#catalog;
    return piecesOf.has(target) ? { object: target } : named.get(known(target, named));
  }

  #measure(measure, target) {
    const found = this.#find(target);
    const pieces = [...(this.#catalog.piecesOf.get(found.object) ?? this.#catalog.pieces.values())];
    for (const { mesh } of pieces) mesh.updateWorldMatrix(true, false);
    if (pieces.some(({ mesh }) => mesh.isSkinnedMesh)) this.#model.updateMatrixWorld(true); // for the bones
    return measure(pieces, found);
  }
}
