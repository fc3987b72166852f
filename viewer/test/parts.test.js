import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { Parts } from "../parts.js";

/** Three triangles side by side: in "hair", in "skin" and in neither. All are grey 0.5 x material 0.4. */
function makeModel() {
  const geometry = new THREE.BufferGeometry();
  const set = (name, values, size) => geometry.setAttribute(name, new THREE.Float32BufferAttribute(values, size));
  set("position", [0, 2, 4].flatMap((x) => [x, 0, 0, x + 1, 0, 0, x, 1, 0]), 3);
  set("_facemaps", [0, 0, 0, 1, 1, 1, -1, -1, -1], 1);
  set("_vg_soft edge", [0.5, 0, 0, 0, 0, 0, 1, 0.5, 0], 1);
  set("_vg_hair", [0, 0, 0, 0, 0, 0, 0, 0, 1], 1);
  const colors = new Uint16Array(Array(9).fill([32768, 32768, 32768, 16384]).flat());
  geometry.setAttribute("color", new THREE.BufferAttribute(colors, 4, true));
  geometry.userData.vertexgroups = { "_VG_Soft Edge": "Soft Edge" };
  const material = new THREE.MeshStandardMaterial({ color: new THREE.Color(0.4, 0.4, 0.4), vertexColors: true });
  const model = new THREE.Group().add(new THREE.Mesh(geometry, material));
  model.userData.facemaps = ["hair", "skin"];
  return model;
}

function shown(model, vertex) {
  const { geometry, material } = model.children[0];
  const color = new THREE.Color().fromBufferAttribute(geometry.attributes.color, vertex).multiply(material.color);
  return color.toArray().map((value) => Number(value.toFixed(3)));
}

const GREY = [0.2, 0.2, 0.2];
const rayAt = (x, y) => new THREE.Raycaster(new THREE.Vector3(x, y, 1), new THREE.Vector3(0, 0, -1));

test("parts are listed under exact, distinct names", () => {
  assert.deepEqual(new Parts(makeModel()).list, [
    { name: "hair", kind: "facemap" },
    { name: "skin", kind: "facemap" },
    { name: "Soft Edge", kind: "group" },
    { name: "hair (group)", kind: "group" },
  ]);
});

test("a tint always starts from the original, and leaves the neighbours and the alpha alone", () => {
  const model = makeModel();
  const parts = new Parts(model);
  parts.tint("hair", "blue");
  parts.tint("hair", "#ff0000", 0.5);
  assert.deepEqual([0, 3, 6].map((vertex) => shown(model, vertex)), [[0.6, 0.1, 0.1], GREY, GREY]);
  assert.equal(model.children[0].geometry.attributes.color.getW(0).toFixed(2), "0.25");
  parts.reset("hair");
  assert.deepEqual(shown(model, 0), GREY);
});

test("a group blends by its weights, over the face maps whatever the order of calls", () => {
  const model = makeModel();
  const parts = new Parts(model);
  parts.tint("Soft Edge", "#00ff00");
  parts.tint("hair", "#ff0000");
  const expected = [[0.5, 0.5, 0], [0, 1, 0], [0.1, 0.6, 0.1], GREY];
  assert.deepEqual([0, 6, 7, 8].map((vertex) => shown(model, vertex)), expected);
});

test("copies differ, even when cloned from a tinted model, and share their positions", () => {
  const first = makeModel();
  const parts = new Parts(first);
  parts.tint("hair", "red");
  const second = first.clone();
  new Parts(second).tint("skin", "blue");
  parts.tint("skin", "#00ff00");
  assert.deepEqual([shown(first, 0), shown(first, 3)], [[1, 0, 0], [0, 1, 0]]);
  assert.deepEqual([shown(second, 0), shown(second, 3)], [GREY, [0, 0, 1]]);
  assert.equal(first.children[0].geometry.attributes.position, second.children[0].geometry.attributes.position);
});

test("a ray finds the face map, else the strongest group, else nothing", () => {
  const parts = new Parts(makeModel());
  const found = [[0.1, 0.1], [2.1, 0.1], [4.1, 0.1], [4.05, 0.9], [9, 9]].map((at) => parts.pick(rayAt(...at))?.name);
  assert.deepEqual(found, ["hair", "skin", "Soft Edge", "hair (group)", undefined]);
});

test("a palette survives JSON, and skips parts that the model lacks", () => {
  const [first, second] = [new Parts(makeModel()), new Parts(makeModel())];
  first.tint("skin", "#aa3300", 0.9);
  second.tint("hair", "red");
  second.palette = { ...JSON.parse(JSON.stringify(first.palette)), tail: ["#000000", 1] };
  assert.deepEqual(second.palette, { skin: ["#aa3300", 0.9] });
});

test("bad names, colours and weights are refused and change nothing", () => {
  const parts = new Parts(makeModel());
  for (const call of [["Hair", "red"], ["hair", undefined], ["hair", "red", 2], ["hair", "red", NaN]]) {
    assert.throws(() => parts.tint(...call), RangeError);
  }
  assert.throws(() => (parts.palette = { skin: ["red", 1], hair: ["red", "much"] }), RangeError);
  assert.deepEqual(parts.palette, {});
});

test("dispose puts back the originals, whole", () => {
  const model = makeModel();
  const { geometry, material } = model.children[0];
  const parts = new Parts(model);
  parts.tint("hair", "red");
  parts.dispose();
  assert.equal(model.children[0].geometry, geometry);
  assert.equal(model.children[0].material, material);
  assert.deepEqual(shown(model, 0), GREY);
});
