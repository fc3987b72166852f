// What a geometry's attributes say of each vertex, before any name is known. Copies of a model share it.

// GLTFLoader lower-cases the names of custom attributes. The _feature_id_ ones are those that gltfpack keeps.
export const FACE_MAPS = "_facemaps";
export const FACE_MAP_IDS = "_feature_id_0";
export const OBJECT_IDS = "_feature_id_1";
export const GROUP_PREFIX = "_vg_";
const PACKED_GROUPS = [2, 3, 4, 5].map((number) => `_feature_id_${number}`); // index * WEIGHT_STEPS + weight
const WEIGHT_STEPS = 1024;

export const NONE = -1;

const layouts = new WeakMap();

export function layoutOf(geometry) {
  if (!layouts.has(geometry)) layouts.set(geometry, new Layout(geometry));
  return layouts.get(geometry);
}

/** Quantising and Draco leave whole numbers a little off. */
export const idAt = (attribute, index) => Math.round(attribute.getX(index));

/** three.js r170 gives an instance's attribute the look of a vertex's. */
export function hasInstanceIds({ attributes, userData }) {
  return Boolean(attributes[OBJECT_IDS]?.isInstancedBufferAttribute || userData.instanceobjects);
}

/** A column is one of the geometry's parts, and a slot is one of the objects that are merged in it. */
class Layout {
  /** By column: `{ faceMap: index }`, or `{ group: attribute's name }` or `{ group: index }`. */
  columns = [{ faceMap: NONE }];
  /** By slot: `{ id, columns }`, with the object's index in the file and the set of columns that it uses. */
  slots = [];
  #faceMaps;
  #objects;
  #weights;
  #packed;
  #faceMapColumns = new Map([[NONE, 0]]);
  #groupColumns = new Map();
  #slotNumbers = new Map();

  constructor(geometry) {
    const { attributes } = geometry;
    const groups = Object.keys(attributes).filter((key) => key.startsWith(GROUP_PREFIX));
    this.vertexCount = attributes.position?.count ?? 0;
    this.#faceMaps = attributes[FACE_MAPS] ?? attributes[FACE_MAP_IDS];
    this.#objects = hasInstanceIds(geometry) ? undefined : attributes[OBJECT_IDS];
    this.#weights = groups.map((group) => [attributes[group], this.#groupColumn(group)]);
    this.#packed = groups.length ? [] : PACKED_GROUPS.flatMap((key) => attributes[key] ?? []);
    const isMarked = this.#faceMaps || this.#objects || groups.length || this.#packed.length;
    if (!this.#objects) this.slotAt(0);
    for (let vertex = 0; isMarked && vertex < this.vertexCount; vertex++) {
      const [{ columns }, faceMap] = [this.slots[this.slotAt(vertex)], this.faceMapAt(vertex)];
      columns.add(faceMap);
      for (const [column] of this.groupsAt(vertex)) columns.add(column);
    }
  }

  slotAt(vertex) {
    const id = this.#objects ? idAt(this.#objects, vertex) : NONE;
    if (!this.#slotNumbers.has(id)) this.#slotNumbers.set(id, this.slots.push({ id, columns: new Set() }) - 1);
    return this.#slotNumbers.get(id);
  }

  /** The column of the vertex's face map. Column 0 stands for none. */
  faceMapAt(vertex) {
    const faceMap = this.#faceMaps ? idAt(this.#faceMaps, vertex) : NONE;
    if (!this.#faceMapColumns.has(faceMap)) this.#faceMapColumns.set(faceMap, this.columns.push({ faceMap }) - 1);
    return this.#faceMapColumns.get(faceMap);
  }

  /** `[column, weight]` for each group that the vertex is in. */
  groupsAt(vertex) {
    const found = [];
    for (const [attribute, column] of this.#weights) {
      const weight = attribute.getX(vertex);
      if (weight > 0) found.push([column, weight]);
    }
    for (const attribute of this.#packed) {
      const packed = idAt(attribute, vertex);
      const steps = packed % WEIGHT_STEPS;
      if (steps > 0) found.push([this.#groupColumn((packed - steps) / WEIGHT_STEPS), steps / (WEIGHT_STEPS - 1)]);
    }
    return found;
  }

  /** How far the vertex is in a column's part, from 0 to 1. */
  weightAt(vertex, column) {
    if ("faceMap" in this.columns[column]) return Number(this.faceMapAt(vertex) === column);
    return this.groupsAt(vertex).find(([found]) => found === column)?.[1] ?? 0;
  }

  #groupColumn(group) {
    if (!this.#groupColumns.has(group)) this.#groupColumns.set(group, this.columns.push({ group }) - 1);
    return this.#groupColumns.get(group);
  }
}
