// Where a ray meets what can be seen of the model, quickly enough to follow the pointer over a region.
import { Mesh, Vector3 } from "three";
import { acceleratedRaycast, MeshBVH, SkinnedMeshBVH } from "three-mesh-bvh";

const FEW_TRIANGLES = 100; // testing each is as quick as searching a tree
const CLEAR = 0.1; // a ray passes through anything less opaque
const MASK_SIDE = 256;
const SLICE_MILLISECONDS = 20;
const TREE_OPTIONS = { indirect: true }; // which leaves the triangles in the file's order

Mesh.prototype.raycast = acceleratedRaycast;

export const isPosed = (object) => Boolean(object.isSkinnedMesh || object.morphTargetInfluences);

export class Surface {
  #rigid = [];
  #posed = new Map(); // mesh -> its tree, once a ray has needed it
  #stale = new Set(); // trees of an earlier pose
  #timer;

  constructor(model) {
    model.traverseVisible((mesh) => {
      if (!mesh.isMesh || !mesh.geometry.attributes.position) return;
      if (isPosed(mesh) && !mesh.isInstancedMesh) this.#posed.set(mesh, null);
      else this.#rigid.push(mesh);
    });
    const large = ({ index, attributes }) => (index ?? attributes.position).count > 3 * FEW_TRIANGLES;
    this.#buildTrees([...new Set(this.#rigid.map((mesh) => mesh.geometry))].filter(large));
  }

  /** @returns {import("three").Intersection | undefined} The nearest one. */
  hit(raycaster) {
    const hits = raycaster.intersectObjects(this.#rigid, false);
    for (const mesh of this.#posed.keys()) this.#posedTree(mesh).raycastObject3D(mesh, raycaster, hits);
    return hits.sort((first, second) => first.distance - second.distance).find(isSeen);
  }

  poseChanged() {
    this.#stale = new Set(this.#posed.values());
  }

  dispose() {
    clearTimeout(this.#timer);
  }

  #posedTree(mesh) {
    const tree = this.#posed.get(mesh) ?? new SkinnedMeshBVH(mesh, TREE_OPTIONS);
    if (this.#stale.delete(tree)) tree.refit();
    this.#posed.set(mesh, tree);
    return tree;
  }

  /** A few at a time, so that the page answers meanwhile. Until then rays are only slower. */
  #buildTrees(geometries) {
    this.#timer = setTimeout(() => {
      const end = performance.now() + SLICE_MILLISECONDS;
      while (geometries.length && performance.now() < end) {
        const geometry = geometries.pop();
        geometry.boundsTree = new MeshBVH(geometry, TREE_OPTIONS);
      }
      if (geometries.length) this.#buildTrees(geometries);
    });
  }
}

/** False on an invisible face, and between the leaves of a cut-out tree. */
function isSeen({ object: { material, geometry }, face, barycoord }) {
  if (!material.transparent && !material.alphaTest) return true;
  const mix = (attribute, component) =>
    new Vector3(...[face.a, face.b, face.c].map((vertex) => attribute.getComponent(vertex, component))).dot(barycoord);
  const { color } = geometry.attributes;
  let alpha = material.opacity * (color?.itemSize === 4 ? mix(color, 3) : 1);
  const uv = material.map && geometry.attributes[uvName(material.map.channel)];
  if (uv && alpha) alpha *= textureAlpha(material.map, new Vector3(mix(uv, 0), mix(uv, 1), 1));
  return alpha >= (material.alphaTest || CLEAR);
}

export const uvName = (channel) => `uv${channel || ""}`;

const masks = new WeakMap(); // an image's pixels, at a small size

function textureAlpha(texture, uv) {
  if (!masks.has(texture.image)) {
    const context = new OffscreenCanvas(MASK_SIDE, MASK_SIDE).getContext("2d", { willReadFrequently: true });
    context.drawImage(texture.image, 0, 0, MASK_SIDE, MASK_SIDE);
    masks.set(
      texture.image,
      context.getImageData(0, 0, MASK_SIDE, MASK_SIDE).data.filter((_, at) => at % 4 === 3),
    );
  }
  texture.updateMatrix();
  texture.transformUv(uv);
  const texel = (share) => Math.min(Math.floor(share * MASK_SIDE), MASK_SIDE - 1);
  return masks.get(texture.image)[texel(uv.y) * MASK_SIDE + texel(uv.x)] / 255;
}
