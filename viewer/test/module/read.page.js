// The half of read.js that runs in the browser. Places are (x, y) in Blender's axes.
import { Group, InstancedMesh, Matrix4, Mesh, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Parts } from "../../parts.js";

const asUrl = (base64) => `data:application/octet-stream;base64,${base64}`;

export async function readAll(files, [js, wasm]) {
  const draco = new DRACOLoader().setDecoderPath({ js: asUrl(js), wasm: asUrl(wasm) });
  const loader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  const found = [];
  for (const file of files) {
    const gltf = await loader.loadAsync(asUrl(file));
    gltf.scene.updateMatrixWorld();
    found.push({
      "given the file": read(gltf.scene, gltf),
      "given the scene": read(gltf.scene),
      rebuilt: read(rebuilt(gltf.scene)),
    });
  }
  return found;
}

function meshesOf(model) {
  return model.getObjectsByProperty("isMesh", true);
}

/** As gltfjsx does it: only geometry, materials and places are kept. */
function rebuilt(model) {
  const copies = meshesOf(model).map(({ geometry, material, matrixWorld, instanceMatrix, count }) => {
    const copy = instanceMatrix
      ? Object.assign(new InstancedMesh(geometry, material, count), { instanceMatrix })
      : new Mesh(geometry, material);
    return Object.assign(copy, { matrixWorld });
  });
  return new Group().add(...copies);
}

function read(model, file) {
  const parts = new Parts(model, file);
  const [triangles, vertices] = [[], []];
  for (const mesh of meshesOf(model)) {
    const { index, attributes } = mesh.geometry;
    for (const instanceId of mesh.isInstancedMesh ? Array(mesh.count).keys() : [undefined]) {
      const matrix = (
        mesh.isInstancedMesh ? new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * instanceId) : new Matrix4()
      ).premultiply(mesh.matrixWorld);
      const points = Array.from({ length: attributes.position.count }, (_, vertex) => {
        const { x, z } = new Vector3().fromBufferAttribute(attributes.position, vertex).applyMatrix4(matrix);
        return [x, -z];
      });
      for (let first = 0; first < index.count; first += 3) {
        const [a, b, c] = [0, 1, 2].map((corner) => index.getX(first + corner));
        const hit = parts.inspectAt({ object: mesh, instanceId, face: { a, b, c }, barycoord: new Vector3(1, 0, 0) });
        const faceMap = hit.part?.kind === "facemap" ? hit.part.name : null;
        triangles.push({
          corners: [points[a], points[b], points[c]],
          faceMap,
          object: hit.object.name,
          linkset: hit.linkset,
          ownPart: hit.ownPart?.name,
        });
      }
      const weights = points.map(() => ({}));
      for (const { name } of parts.list.filter(({ kind }) => kind === "group")) {
        parts.palette = { [name]: ["red", 1] };
        const coats = parts.vertexTints(mesh, instanceId);
        if (coats) weights.forEach((each, vertex) => (each[name] = coats[4 * vertex + 3]));
      }
      vertices.push(...points.map((point, vertex) => [point, weights[vertex]]));
    }
  }
  parts.dispose();
  return { triangles, vertices };
}
