// Rows of square tiles, laid out as the exporters write them.
import * as THREE from "three";

export const FACE_MAPS = ["roof", "wall", "door", "unused"];
export const GROUPS = ["Moss", "Soot", "c", "d", "e", "f"];

export function random(seed) {
  return () => (seed = (seed * 16807) % 2147483647) / 2147483647;
}

/** Tile n covers x from n to n + 1. Each is `{ faceMap, object, weights: { group: weight }, color }`, all optional. */
export function tiles(list) {
  const geometry = new THREE.BufferGeometry();
  const set = (name, size, values) => geometry.setAttribute(name, new THREE.Float32BufferAttribute(values, size));
  const each = (name, size, valueOf) =>
    set(
      name,
      size,
      list.flatMap((tile) => Array(4).fill(valueOf(tile)).flat()),
    );
  set(
    "position",
    3,
    list.flatMap((_, x) => [x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0]),
  );
  geometry.setIndex(list.flatMap((_, at) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * at + corner)));
  geometry.computeVertexNormals();
  each("uv", 2, ({ u = 0.25 }) => [u, 0.5]);
  each("color", 3, ({ color = [1, 1, 1] }) => color);
  each("_facemaps", 1, ({ faceMap }) => FACE_MAPS.indexOf(faceMap));
  geometry.setAttribute("_feature_id_0", geometry.attributes._facemaps);
  if (list.some((tile) => "object" in tile)) each("_feature_id_1", 1, ({ object }) => object);
  for (const group of GROUPS.filter((name) => list.some(({ weights }) => weights?.[name])).reverse()) {
    each(`_vg_${group.toLowerCase()}`, 1, ({ weights }) => weights?.[group] ?? 0);
  }
  geometry.userData = {
    facemaps: FACE_MAPS,
    vertexgroups: Object.fromEntries(GROUPS.map((name) => [`_VG_${name}`, name])),
  };
  return geometry;
}

/** Named as GLTFLoader names a node. */
export function node(name, object = new THREE.Group(), ...children) {
  object.name = THREE.PropertyBinding.sanitizeNodeName(name);
  object.userData.name = name;
  return children.length ? object.add(...children) : object;
}

export const objectTable = (names, linksets = names) => ({
  names,
  linksets,
  linkset: names.map((_, at) => at % linksets.length),
});

/** Instance n stands at `placeOf(n)`. */
export function crowd(geometry, material, count, placeOf = (index) => [0, index]) {
  const mesh = new THREE.InstancedMesh(geometry, material, count);
  for (let index = 0; index < count; index++)
    mesh.setMatrixAt(index, new THREE.Matrix4().setPosition(...placeOf(index), 0));
  return mesh;
}
