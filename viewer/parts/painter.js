// Tints as two tables that a vertex shader reads, so that no geometry or material is copied.
//
// The vertex table belongs to a geometry. Texel n is vertex n's (face map's column, slot, first, end), and the
// texels from `first` to `end` are its groups' (column, weight).
// The coat table belongs to a copy of the model. Texel 0 is the highlight's coat. Each mesh then has entries,
// one for all of it or one for each slot and instance: (row, highlighted column, 1 if all is highlighted).
// A row has a coat for each column.
import { DataTexture, FloatType, MathUtils, RGBAFormat, Vector3 } from "three";
import { painters, hook, TABLE_WIDTH, unhook } from "./materials.js";
import { NONE } from "./layout.js";
import { bareCoat, coatsOf, orderedGroups } from "./tints.js";

const vertexTables = new WeakMap(); // layout -> the order of its groups -> { texture, users }
let attached; // the painter that last claimed its meshes, until they are drawn

/** Shows the tints of one `Parts`. The tables are written when a mesh is next drawn. */
export class Painter {
  #catalog;
  #tints;
  #version = NONE; // of the tints in the coat table
  #materials = new Set();
  #vertexTables = new Map(); // piece -> its share of one
  #coats;
  #inputs = new Map(); // mesh -> what its shader is given

  constructor(catalog, tints) {
    this.#catalog = catalog;
    this.#tints = tints;
  }

  /** Claim the meshes. Since the last change, one may have got a new material or another painter. */
  attach() {
    if (attached === this) return;
    attached = this;
    for (const mesh of this.#catalog.pieces.keys()) {
      if (!mesh.material?.color) continue;
      painters.set(mesh, this);
      if (!this.#materials.has(mesh.material)) hook(mesh.material);
      this.#materials.add(mesh.material);
    }
  }

  /** `{ vertices, coats, place }`, where `place` is (first entry, step for a slot, step for an instance). */
  inputsOf(mesh) {
    if (this.#version !== this.#tints.version) this.#writeCoats();
    const isSameShape = mesh.geometry.attributes.position?.count === this.#catalog.pieces.get(mesh).layout.vertexCount;
    return isSameShape ? this.#inputs.get(mesh) : undefined;
  }

  dispose() {
    for (const mesh of this.#catalog.pieces.keys()) if (painters.get(mesh) === this) painters.delete(mesh);
    for (const material of this.#materials) unhook(material);
    for (const table of this.#vertexTables.values()) if (--table.users === 0) table.texture.dispose();
    for (const held of [this.#materials, this.#vertexTables, this.#inputs]) held.clear();
    this.#coats?.dispose();
    [this.#coats, this.#version, attached] = [undefined, NONE, undefined];
  }

  /** `{ part, object }`, either of which may be missing. */
  #highlighted() {
    const { name, objectName } = this.#tints.highlight ?? {};
    return this.#catalog.named.get(name) ?? { object: this.#catalog.objectNamed.get(objectName) };
  }

  #writeCoats() {
    const { byName, highlight, version } = this.#tints;
    const lit = this.#highlighted();
    const apart = new Set([...byName.keys()].map((name) => this.#catalog.named.get(name)?.object)).add(lit.object);
    apart.delete(undefined);
    const texels = [...(highlight?.tint.coat ?? bareCoat())];
    const places = [...this.#catalog.pieces.values()].map((piece) => [piece, this.#write(piece, texels, apart, lit)]);
    this.#coats = writeTable(texels, this.#coats, MathUtils.ceilPowerOfTwo(Math.max(texels.length / 4, 64)));
    this.#inputs.clear();
    for (const [piece, place] of places) {
      if (place) this.#inputs.set(piece.mesh, { vertices: this.#vertexTable(piece), coats: this.#coats, place });
    }
    [this.#version, attached] = [version, undefined];
  }

  /** Add a piece's entries and rows, and return their place, unless they would show nothing. */
  #write(piece, texels, apart, lit) {
    const { byInstance } = this.#tints;
    const isCrowd = Boolean(piece.mesh.isInstancedMesh && byInstance.size);
    const varies = isCrowd || piece.objects.some((object) => apart.has(object));
    const slots = varies ? piece.layout.slots.length : 1;
    const instances = isCrowd || (varies && piece.hasObjectPerInstance) ? piece.instanceCount : 1;
    const litColumn = lit.part ? piece.parts.indexOf(lit.part) : NONE;
    const start = texels.length;
    let isShown = false;
    const addRow = (object, instance) => {
      const row = texels.length / 4;
      for (const coat of coatsOf(piece, object, instance, this.#tints)) {
        texels.push(coat[0], coat[1], coat[2], coat[3]);
        isShown ||= coat[3] > 0;
      }
      return row;
    };
    for (let value = 0; value < 4 * slots * instances; value++) texels.push(0);
    const commonRow = addRow();
    for (let instance = 0, entry = start; instance < instances; instance++) {
      for (let slot = 0; slot < slots; slot++, entry += 4) {
        const object = piece.objectAt(slot, instance);
        const hasOwnRow = apart.has(object) || (isCrowd && byInstance.has(instance));
        const isLit = !lit.object || lit.object === object;
        texels[entry] = hasOwnRow ? addRow(object, instance) : commonRow;
        texels[entry + 1] = isLit ? litColumn : NONE;
        texels[entry + 2] = Number(lit.object === object && !lit.part);
        isShown ||= texels[entry + 1] !== NONE || texels[entry + 2] > 0;
      }
    }
    if (isShown) return new Vector3(start / 4, slots > 1 ? 1 : 0, instances > 1 ? slots : 0);
    texels.length = start;
    return undefined;
  }

  #vertexTable(piece) {
    if (!this.#vertexTables.has(piece)) {
      if (!vertexTables.has(piece.layout)) vertexTables.set(piece.layout, new Map());
      const [byOrder, order] = [vertexTables.get(piece.layout), piece.groupOrder.join()];
      if (!byOrder.get(order)?.users) byOrder.set(order, { texture: writeTable(vertexTexels(piece)), users: 0 });
      this.#vertexTables.set(piece, byOrder.get(order));
      byOrder.get(order).users++;
    }
    return this.#vertexTables.get(piece).texture;
  }
}

function vertexTexels(piece) {
  const { layout } = piece;
  const [vertices, groups] = [[], []];
  for (let vertex = 0; vertex < layout.vertexCount; vertex++) {
    const first = layout.vertexCount + groups.length / 4;
    for (const [column, weight] of orderedGroups(piece, vertex)) groups.push(column, weight, 0, 0);
    vertices.push(layout.faceMapAt(vertex), layout.slotAt(vertex), first, layout.vertexCount + groups.length / 4);
  }
  return vertices.concat(groups);
}

/** A texture cannot change its size, so `old` is replaced if it has another. */
function writeTable(texels, old, size = Math.max(texels.length / 4, 1)) {
  const [width, height] = [Math.min(size, TABLE_WIDTH), Math.ceil(size / TABLE_WIDTH)];
  let table = old;
  if (old?.image.width !== width || old.image.height !== height) {
    old?.dispose();
    table = new DataTexture(new Float32Array(4 * width * height), width, height, RGBAFormat, FloatType);
  }
  table.image.data.set(texels);
  table.needsUpdate = true;
  return table;
}
