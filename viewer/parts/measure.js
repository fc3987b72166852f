// Where a part or an object is, and what colour it has on average.
import { Box3, Color, Matrix4, SRGBColorSpace, Triangle, Vector2, Vector3 } from "three";

const SAMPLES = 1024;
const MAX_SAMPLED_INSTANCES = 16;
const MAX_TEXELS = 1 << 14;
const SPREAD = [0.7548776662, 0.569840291]; // Roberts's R2 sequence, which covers a square evenly
const pictures = new WeakMap(); // a texture's source -> a small copy of its pixels

/** The box, in the world, round `{ part, object }`, either of which may be missing. */
export function boundsOf(pieces, target) {
  const [box, point] = [new Box3(), new Vector3()];
  for (const piece of pieces) {
    const weightAt = weigher(piece, target);
    const local = new Box3();
    for (let vertex = 0; weightAt && vertex < piece.layout.vertexCount; vertex++) {
      if (weightAt(vertex)) local.expandByPoint(positionOf(piece.mesh, vertex, point));
    }
    if (local.isEmpty()) continue;
    for (const instance of instancesOf(piece, target)) box.union(local.clone().applyMatrix4(matrixOf(piece, instance)));
  }
  return box;
}

/** The mean over a part's area, from points spread evenly on it. A part with no area is white. */
export function meanColor(pieces, target) {
  const triangles = pieces.flatMap((piece) => trianglesOf(piece, target));
  const step = triangles.reduce((sum, { area }) => sum + area, 0) / SAMPLES;
  const [sum, color] = [new Color(0, 0, 0), new Color()];
  let [total, passed, sample] = [0, 0, 0];
  for (const triangle of triangles) {
    for (passed += triangle.area; (sample + 0.5) * step < passed; sample++) {
      const [u, v] = SPREAD.map((spread) => (0.5 + sample * spread) % 1);
      const shares = u + v > 1 ? [1 - u, 1 - v, u + v - 1] : [u, v, 1 - u - v];
      const weight = colorAt(triangle, shares, color) * mix(triangle.corners, shares, triangle.weightAt);
      sum.add(color.multiplyScalar(weight));
      total += weight;
    }
  }
  return total ? sum.multiplyScalar(1 / total) : new Color();
}

/** A function that tells how far a vertex is in the target, if the piece has any of it. */
function weigher(piece, { part, object }) {
  const { layout } = piece;
  const column = piece.parts.indexOf(part);
  if (part && column < 0) return undefined;
  const isInObject = (vertex) => !object || !piece.isMerged || piece.objects[layout.slotAt(vertex)] === object;
  return (vertex) => (isInObject(vertex) ? (part ? layout.weightAt(vertex, column) : 1) : 0);
}

function instancesOf(piece, { object }) {
  const all = [...Array(piece.mesh.isInstancedMesh ? piece.mesh.count : 1).keys()];
  return object && piece.hasObjectPerInstance ? all.filter((instance) => piece.objects[instance] === object) : all;
}

function matrixOf({ mesh }, instance) {
  const matrix = new Matrix4();
  if (mesh.isInstancedMesh) mesh.getMatrixAt(instance, matrix);
  return matrix.premultiply(mesh.matrixWorld);
}

function positionOf(mesh, vertex, point) {
  const isPosed = mesh.isMesh && !mesh.isInstancedMesh;
  return isPosed
    ? mesh.getVertexPosition(vertex, point)
    : point.fromBufferAttribute(mesh.geometry.attributes.position, vertex);
}

function trianglesOf(piece, target) {
  const { mesh, layout } = piece;
  const weightAt = mesh.isMesh && mesh.material.color && weigher(piece, target);
  if (!weightAt) return [];
  const { index } = mesh.geometry;
  const all = instancesOf(piece, target);
  const stride = Math.ceil(all.length / MAX_SAMPLED_INSTANCES);
  const copies = all.filter((_, at) => at % stride === 0).map((instance) => [instance, matrixOf(piece, instance)]);
  const [found, shape] = [[], new Triangle()];
  for (let first = 0; first + 2 < (index?.count ?? layout.vertexCount); first += 3) {
    const corners = index
      ? [index.getX(first), index.getX(first + 1), index.getX(first + 2)]
      : [first, first + 1, first + 2];
    if (!corners.some(weightAt)) continue;
    for (const [instance, matrix] of copies) {
      [shape.a, shape.b, shape.c].forEach((point, at) => positionOf(mesh, corners[at], point).applyMatrix4(matrix));
      found.push({ mesh, instance, corners, weightAt, area: (shape.getArea() * all.length) / copies.length });
    }
  }
  return found;
}

const mix = (corners, shares, valueAt) => corners.reduce((sum, vertex, at) => sum + valueAt(vertex) * shares[at], 0);

/** Set `color` to that of a point of a triangle, and return the texture's alpha there. */
function colorAt({ mesh, instance, corners }, shares, color) {
  const { material, geometry } = mesh;
  const read = (attribute, size) =>
    Array.from({ length: size }, (_, at) => mix(corners, shares, (vertex) => attribute.getComponent(vertex, at)));
  color.copy(material.color);
  if (material.vertexColors && geometry.attributes.color)
    color.multiply(new Color(...read(geometry.attributes.color, 3)));
  if (mesh.instanceColor) color.multiply(new Color().fromBufferAttribute(mesh.instanceColor, instance));
  const { map } = material;
  const [picture, uvs] = map ? [pictureOf(map), geometry.attributes[`uv${map.channel || ""}`]] : [];
  if (!picture || !uvs) return 1;
  if (map.matrixAutoUpdate) map.updateMatrix();
  const { x, y } = map.transformUv(new Vector2(...read(uvs, 2)));
  const cell = (share, count) => Math.min(Math.floor(share * count), count - 1);
  const start = 4 * (cell(y, picture.height) * picture.width + cell(x, picture.width));
  const [r, g, b, alpha] = Array.from(picture.data.subarray(start, start + 4), (byte) => byte / 255);
  color.multiply(map.colorSpace === SRGBColorSpace ? new Color().setRGB(r, g, b, SRGBColorSpace) : new Color(r, g, b));
  return alpha;
}

/** `{ width, height, data }` in RGBA bytes. There is none for a texture that only the GPU can read. */
function pictureOf({ source, image, isCompressedTexture }) {
  if (isCompressedTexture || !image?.width) return undefined;
  if ("data" in image) return image.data?.byteLength === 4 * image.width * image.height ? image : undefined;
  if (!pictures.has(source)) {
    const scale = Math.min(Math.sqrt(MAX_TEXELS / (image.width * image.height)), 1);
    // Texels are picked, not blended, which would be done in sRGB. An odd count does not fall in step with a pattern.
    const [width, height] = [image.width, image.height].map((side) => (scale < 1 ? (side * scale) | 1 : side));
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context.imageSmoothingEnabled = false;
    context.drawImage(image, 0, 0, width, height);
    pictures.set(source, context.getImageData(0, 0, width, height));
  }
  return pictures.get(source);
}
