// One tinted primitive as plain glTF. Vertex colours carry the tints, and where a texture or a glow has to
// change as well, the triangles are parted into primitives with a material each.
import { BufferAttribute } from "three";
import { uvName } from "../surface.js";
import { Atlas } from "./atlas.js";
import { layersOf } from "./layers.js";

const DRACO = "KHR_draco_mesh_compression";
const TRIANGLES = 4;
const WHITE = [1, 1, 1];
const BLENDED = "blended"; // the key of triangles whose corners would need different materials
const THREE_NAMES = { COLOR_0: "color", JOINTS_0: "skinIndex", WEIGHTS_0: "skinWeight" };

/** @returns {Promise<object[]>} The glTF primitives that replace `primitive`, which `mesh` draws. */
export async function recolorPrimitive(job, primitive, mesh, tints, instanceColor) {
  const layers = layersOf(mesh, tints, instanceColor);
  const source = { primitive, geometry: mesh.geometry, ...layers };
  const batches = mesh.isMesh ? trianglesByMaterial(source) : new Map([["", cornersOf(mesh.geometry)]]);
  const blended = batches.get(BLENDED);
  batches.delete(BLENDED);
  const pieces = [];
  const whole = batches.size && (await withVertexColors(job, source));
  for (const corners of batches.values()) {
    const piece = { ...whole, material: await evenMaterial(job, source, corners[0]) };
    if (blended || batches.size > 1 || primitive.extensions?.[DRACO]) {
      Object.assign(piece, { indices: job.file.addIndices(corners) }, mesh.isMesh && { mode: TRIANGLES });
    }
    pieces.push(piece);
  }
  if (blended) pieces.push(await blendedPiece(job, source, blended));
  return pieces;
}

const cornersOf = ({ index, attributes }) =>
  index?.array ?? Array.from({ length: attributes.position.count }, (_, at) => at);

/** @returns {Map<string, ArrayLike<number>>} The corners of the triangles that can share each material. */
function trianglesByMaterial({ geometry, base, glow }) {
  const corners = cornersOf(geometry);
  if (!base.texture && !glow) return new Map([["", corners]]);
  const keys = Array.from({ length: geometry.attributes.position.count }, (_, vertex) =>
    String([base.fade(vertex), glow?.fade(vertex), glow?.factor(vertex).map((channel) => channel.toFixed(4))]),
  );
  const batches = new Map();
  for (let at = 0; at + 2 < corners.length; at += 3) {
    const [a, b, c] = [corners[at], corners[at + 1], corners[at + 2]];
    const key = keys[a] === keys[b] && keys[a] === keys[c] ? keys[a] : BLENDED;
    if (!batches.has(key)) batches.set(key, []);
    batches.get(key).push(a, b, c);
  }
  return batches;
}

async function withVertexColors(job, source) {
  const { primitive, geometry, base } = source;
  const copy = primitive.extensions?.[DRACO] ? await copyVertices(job, source) : primitive;
  const colors = job.file.addAttribute(vertexColors(geometry, (vertex) => base.factor(vertex)));
  return { ...copy, attributes: { ...copy.attributes, COLOR_0: colors } };
}

/** As uint16 RGBA, which the Relm engine expects. The alpha stays as it was. */
function vertexColors({ attributes: { position, color } }, colorAt) {
  const colors = new BufferAttribute(new Uint16Array(4 * position.count), 4, true);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const channels = [...colorAt(vertex), color?.itemSize === 4 ? color.getW(vertex) : 1];
    colors.setXYZW(vertex, ...channels.map((channel) => Math.min(Math.max(channel, 0), 1)));
  }
  return colors;
}

/** The primitive with its own plain copy of the listed vertices, by default all, and without vertex colours. */
async function copyVertices({ file, parser }, { primitive, geometry }, items) {
  const { [DRACO]: draco, ...extensions } = primitive.extensions ?? {};
  const copies = new Map(); // one accessor can stand under two names
  const copyAll = async (accessors, compressed = {}) => {
    const copied = {};
    for (const [name, accessor] of Object.entries(accessors).filter(([name]) => name !== "COLOR_0")) {
      const attribute =
        name in compressed ? geometry.attributes[threeName(name)] : await parser.getDependency("accessor", accessor);
      if (!copies.has(accessor))
        copies.set(accessor, file.addAttribute(attribute, { items, withBounds: name === "POSITION" }));
      copied[name] = copies.get(accessor);
    }
    return copied;
  };
  return {
    ...primitive,
    attributes: await copyAll(primitive.attributes, draco?.attributes),
    targets: primitive.targets && (await Promise.all(primitive.targets.map((target) => copyAll(target)))),
    extensions: Object.keys(extensions).length ? extensions : undefined,
  };
}

function threeName(name) {
  const [, channel] = name.match(/^TEXCOORD_([0-3])$/) ?? [];
  return channel ? uvName(Number(channel)) : (THREE_NAMES[name] ?? name.toLowerCase());
}

/** A copy of the primitive's material without its colour, which is in the vertices now. */
function whiteMaterial({ json }, primitive) {
  const material = structuredClone(json.materials?.[primitive.material] ?? {});
  const pbr = (material.pbrMetallicRoughness ??= {});
  if (pbr.baseColorFactor) pbr.baseColorFactor = [...WHITE, pbr.baseColorFactor[3]];
  return material;
}

const holderOf = (material, { slot }) => (slot === "baseColorTexture" ? material.pbrMetallicRoughness : material);

/** The material for triangles that are tinted as this vertex is. */
async function evenMaterial({ file, painter }, { primitive, base, glow }, vertex) {
  const material = whiteMaterial(file, primitive);
  if (glow) material.emissiveFactor = glow.factor(vertex);
  for (const layer of [base, glow].filter((layer) => layer?.texture)) {
    const [holder, fade] = [holderOf(material, layer), layer.fade(vertex)];
    const saysWhere = layer === base ? (material.alphaMode ?? "OPAQUE") !== "OPAQUE" : layer.mask;
    if (fade.every((share) => share === 1) && !saysWhere) delete holder[layer.slot];
    else if (fade.some(Boolean)) holder[layer.slot].index = await painter.faded(layer, holder[layer.slot].index, fade);
  }
  return file.add("materials", material);
}

/** Triangles across which a tint fades in, as a vertex group's does, each get a patch of a new texture. */
async function blendedPiece(job, source, corners) {
  const { file, painter } = job;
  const { primitive, geometry, base, glow } = source;
  const layers = [base.texture && base, glow].filter(Boolean);
  const atlas = new Atlas(geometry, corners, layers);
  const piece = await copyVertices(job, source, corners);
  const texCoord = Object.keys(piece.attributes).filter((name) => name.startsWith("TEXCOORD_")).length;
  const colors = vertexColors(geometry, (vertex) => (base.texture ? WHITE : base.factor(vertex)));
  piece.attributes.COLOR_0 = file.addAttribute(colors, { items: corners });
  piece.attributes[`TEXCOORD_${texCoord}`] = file.addAttribute(atlas.uv());
  const material = whiteMaterial(file, primitive);
  if (glow) material.emissiveFactor = WHITE;
  for (const layer of layers)
    holderOf(material, layer)[layer.slot] = { index: await painter.patches(atlas, layer), texCoord };
  return { ...piece, indices: undefined, mode: TRIANGLES, material: file.add("materials", material) };
}
