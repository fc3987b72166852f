// The parts and objects of one copy of a model, and the meshes that draw them.
import { Extras, nameOf } from "./extras.js";
import { FACE_MAP_IDS, FACE_MAPS, GROUP_PREFIX, hasInstanceIds, idAt, layoutOf, NONE, OBJECT_IDS } from "./layout.js";

export class Catalog {
  list = [];
  objects = [];
  /** Each model-wide or own name to `{ part, object }`, where `part` is of `list`. */
  named = new Map();
  objectNamed = new Map();
  pieces = new Map(); // mesh -> Piece
  piecesOf = new Map(); // object -> its pieces
  instanceCount = 0; // of the InstancedMesh that has most
  #objectNames = new UniqueNames();
  #objectsBySource = new Map(); // a node, or an object table -> index -> object

  constructor(model, file) {
    const extras = new Extras(model, file);
    const meshes = [];
    model.traverse((mesh) => mesh.geometry && !mesh.isSprite && meshes.push(mesh));
    const found = meshes.map((mesh) => namesOn(mesh, extras));
    const byKind = { facemap: this.#listAll(found, "facemap"), group: this.#listAll(found, "group") };
    const partOf = (entry) => entry && byKind[entry.kind].get(entry.name);
    const ranks = new Map(this.list.map((part, rank) => [part, rank]));
    const partsOf = new Map();
    for (const [index, mesh] of meshes.entries()) {
      const piece = new Piece(mesh, found[index].columns.map(partOf), ranks);
      this.#findObjects(piece, extras);
      this.pieces.set(mesh, piece);
      if (mesh.isInstancedMesh) this.instanceCount = Math.max(this.instanceCount, piece.instanceCount);
      for (const [place, object] of piece.objects.entries()) {
        const own = piece.isMerged ? piece.partsIn(place) : [...piece.parts, ...found[index].empty.map(partOf)];
        partsOf.set(object, [...(partsOf.get(object) ?? []), ...own]);
        this.piecesOf.get(object).add(piece);
      }
    }
    for (const [object, parts] of partsOf) {
      const ordered = [...new Set(parts)].filter(Boolean).sort((a, b) => ranks.get(a) - ranks.get(b));
      object.parts = (ordered.length ? ordered : [undefined]).map((part) => this.#addOwnPart(object, part));
    }
  }

  /** Parts of one kind in the order of their files' tables, which no optimiser changes. Returns them by name. */
  #listAll(found, kind) {
    const entries = found.flatMap(({ columns, empty }) => [...columns, ...empty]);
    const used = new Set(entries.filter((entry) => entry?.kind === kind).map(({ name }) => name));
    const tables = new Set(found.map((each) => each.tables[kind]));
    const parts = new Map();
    for (const name of [...[...tables].flatMap((table) => Object.values(table ?? {}).map(String)), ...used]) {
      if (!used.has(name) || parts.has(name)) continue;
      const part = { name, kind };
      while (this.named.has(part.name) || (part.name !== name && used.has(part.name))) part.name += " (group)";
      parts.set(name, part);
      this.named.set(part.name, { part });
      this.list.push(part);
    }
    return parts;
  }

  /** Without `part`, it is the whole of an object that has no other. */
  #addOwnPart(object, part) {
    let name = part ? `${object.name}/${part.name}` : object.name;
    while (this.named.has(name)) name += " (own)";
    this.named.set(name, { part, object });
    return { name, kind: part?.kind ?? "object", part: part?.name ?? null, object: object.name };
  }

  #findObjects(piece, extras) {
    const { mesh, layout } = piece;
    const table = extras.find(mesh, "objects", isObjectTable);
    const instanceIds = table && instanceIdsOf(mesh);
    piece.hasObjectPerInstance = Boolean(instanceIds);
    piece.objects = (instanceIds ?? layout.slots.map(({ id }) => id)).map((id) => {
      if (table?.names[id] !== undefined) {
        return this.#object(table, id, () => [table.names[id], table.linksets[table.linkset[id]]]);
      }
      const node = extras.nodeOf(mesh);
      return this.#object(node, NONE, () => [nameOf(node), extras.linksetOf(node)]);
    });
  }

  #object(source, id, getNames) {
    if (!this.#objectsBySource.has(source)) this.#objectsBySource.set(source, new Map());
    const known = this.#objectsBySource.get(source);
    if (!known.has(id)) {
      const [wanted, linkset] = getNames();
      const name = this.#objectNames.take(String(wanted) || "Object");
      const object = { name, linkset: String(linkset || name), parts: [] };
      known.set(id, object);
      this.objects.push(object);
      this.objectNamed.set(name, object);
      this.piecesOf.set(object, new Set());
    }
    return known.get(id);
  }
}

/** One mesh, with its layout's columns and slots named. */
class Piece {
  /** By slot, or else by instance. */
  objects = [];
  hasObjectPerInstance = false;

  /** `parts` is by column, with gaps for no face map, and where a file from elsewhere has its own ids. */
  constructor(mesh, parts, ranks) {
    this.mesh = mesh;
    this.layout = layoutOf(mesh.geometry);
    this.parts = parts;
    const groups = [...parts.keys()].filter((column) => parts[column]?.kind === "group");
    /** The groups' columns, in the order in which their tints are laid. */
    this.groupOrder = groups.sort((a, b) => ranks.get(parts[a]) - ranks.get(parts[b]));
  }

  get isMerged() {
    return this.layout.slots.length > 1;
  }

  get instanceCount() {
    return this.mesh.isInstancedMesh ? this.mesh.instanceMatrix.count : 1;
  }

  objectAt(slot, instance) {
    return this.objects[this.hasObjectPerInstance ? instance : slot];
  }

  partsIn(slot) {
    return [...this.layout.slots[slot].columns].map((column) => this.parts[column]);
  }

  /** The face map at a hit, or else the group that weighs most there. */
  partAt({ face, barycoord }) {
    const faceMap = this.parts[this.layout.faceMapAt(face.a)];
    if (faceMap) return faceMap;
    let best = { weight: 0 };
    for (const column of this.groupOrder) {
      const [a, b, c] = [face.a, face.b, face.c].map((vertex) => this.layout.weightAt(vertex, column));
      const weight = a * barycoord.x + b * barycoord.y + c * barycoord.z;
      if (weight > best.weight) best = { part: this.parts[column], weight };
    }
    return best.part;
  }
}

/** Numbers the names that come twice. */
class UniqueNames {
  #counts = new Map();

  take(wanted) {
    let name = wanted;
    while (this.#counts.has(name)) {
      this.#counts.set(wanted, this.#counts.get(wanted) + 1);
      name = `${wanted} (${this.#counts.get(wanted)})`;
    }
    this.#counts.set(name, 1);
    return name;
  }
}

/** A mesh's tables of names, and `{ name, kind }` for each of its columns and each face map that has no face. */
function namesOn(mesh, extras) {
  const { attributes } = mesh.geometry;
  const { columns } = layoutOf(mesh.geometry);
  const hasFaceMaps = attributes[FACE_MAPS] || attributes[FACE_MAP_IDS];
  const faceMaps = hasFaceMaps && extras.find(mesh, "facemaps", Array.isArray);
  const hasGroups = columns.some((column) => "group" in column);
  const groups = hasGroups ? extras.find(mesh, "vertexgroups", (table) => typeof table === "object") : undefined;
  const exact = Object.entries(groups ?? {});
  const byAttribute = new Map(exact.map(([attribute, name]) => [attribute.toLowerCase(), name]));
  const nameIn = ({ faceMap, group }) => {
    if (typeof group === "string") return byAttribute.get(group) ?? group.slice(GROUP_PREFIX.length);
    return group === undefined ? faceMaps?.[faceMap] : exact[group]?.[1];
  };
  const entry = (name, kind) => (name === undefined ? undefined : { name: String(name), kind });
  // Without FACE_MAP_IDS the table is the mesh's own, as in Relm's files. With them it is the whole file's.
  const empty = attributes[FACE_MAP_IDS] ? mesh.userData.emptyfacemaps : faceMaps;
  return {
    tables: { facemap: faceMaps, group: groups },
    columns: columns.map((column) => entry(nameIn(column), "group" in column ? "group" : "facemap")),
    empty: Array.isArray(empty) ? empty.map((name) => entry(name, "facemap")) : [],
  };
}

const isObjectTable = ({ names, linksets, linkset }) => [names, linksets, linkset].every(Array.isArray);

/** Not for a crowd that someone made from the geometry of instances. */
function instanceIdsOf({ isInstancedMesh, instanceMatrix, geometry }) {
  if (!isInstancedMesh || !hasInstanceIds(geometry)) return undefined;
  const attribute = geometry.attributes[OBJECT_IDS];
  const ids = attribute
    ? Array.from({ length: attribute.count }, (_, instance) => idAt(attribute, instance))
    : geometry.userData.instanceobjects;
  return Array.isArray(ids) && ids.length === instanceMatrix.count ? ids : undefined;
}
