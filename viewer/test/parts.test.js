import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { Parts } from "../parts.js";
import { crowd, node, objectTable, tiles } from "./module/models.js";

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

/** pixels.test.js checks that `vertexTints` is what is drawn. */
function shown(parts, model, vertex) {
  const [r, g, b, cover] = parts.vertexTints(model.children[0])?.subarray(4 * vertex) ?? [0, 0, 0, 0];
  return [r, g, b].map((value) => Number((0.2 * (1 - cover) + value).toFixed(3)));
}

const names = (list) => list.map(({ name }) => name);
const meshOf = (list) => new THREE.Mesh(tiles(list), new THREE.MeshBasicMaterial());
const linksets = (model) => Object.fromEntries(new Parts(model).objects.map(({ name, linkset }) => [name, linkset]));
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

test("a tint always starts from the original, and leaves the neighbours alone", () => {
  const model = makeModel();
  const parts = new Parts(model);
  parts.tint("hair", "blue");
  parts.tint("hair", "#ff0000", 0.5);
  assert.deepEqual([0, 3, 6].map((vertex) => shown(parts, model, vertex)), [[0.6, 0.1, 0.1], GREY, GREY]);
  parts.reset("hair");
  assert.deepEqual(shown(parts, model, 0), GREY);
});

test("a group blends by its weights, over the face maps whatever the order of calls", () => {
  const model = makeModel();
  const parts = new Parts(model);
  parts.tint("Soft Edge", "#00ff00");
  parts.tint("hair", "#ff0000");
  const expected = [[0.5, 0.5, 0], [0, 1, 0], [0.1, 0.6, 0.1], GREY];
  assert.deepEqual([0, 6, 7, 8].map((vertex) => shown(parts, model, vertex)), expected);
});

test("copies differ, even when cloned from a tinted model, and share geometry and material", () => {
  const first = makeModel();
  const parts = new Parts(first);
  parts.tint("hair", "red");
  const second = first.clone();
  const others = new Parts(second);
  others.tint("skin", "blue");
  parts.tint("skin", "#00ff00");
  assert.deepEqual([shown(parts, first, 0), shown(parts, first, 3)], [[1, 0, 0], [0, 1, 0]]);
  assert.deepEqual([shown(others, second, 0), shown(others, second, 3)], [GREY, [0, 0, 1]]);
  for (const key of ["geometry", "material"]) assert.equal(first.children[0][key], second.children[0][key]);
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

test("a malformed palette is named and changes nothing, while missing names can be asked for", () => {
  const parts = new Parts(makeModel());
  parts.tint("skin", "#0000ff");
  for (const [palette, message] of [
    [5, /looks like .* not 5$/],
    [null, /not null$/],
    [undefined, /not undefined$/],
    [["hair", "red"], /not \["hair","red"\]$/],
    [new Map(), /looks like/],
    [{ hair: "#aa3300" }, /^"hair" needs a colour and a weight/],
    [{ hair: [] }, /^"hair" needs/],
    [{ hair: ["red", 1], tail: [null, 1] }, /^The colour of "tail" .* not null$/],
    [{ hair: ["#aa33", 1] }, /^The colour of "hair" .* not "#aa33"$/],
    [{ hair: [0.9, 1] }, /^The colour of "hair" .* not 0.9$/],
    [{ hair: ["red", "1"] }, /^The weight of "hair" .* not "1"$/],
    [{ hair: ["red", -0.1] }, /^The weight/],
  ]) {
    assert.throws(() => (parts.palette = palette), { message });
    assert.throws(() => parts.missing(palette), { message });
  }
  assert.deepEqual(parts.missing({ hiar: ["#aa3300", 0.9], hair: ["red"], toString: ["red"] }), ["hiar", "toString"]);
  assert.deepEqual(parts.palette, { skin: ["#0000ff", 1] });
});

test("the last dispose leaves the shared material as it was", () => {
  const models = [makeModel()];
  models.push(models[0].clone());
  const { material } = models[0].children[0];
  material.onBeforeCompile = () => {};
  const before = { ...material };
  const [first, second] = models.map((model) => new Parts(model));
  for (const parts of [first, second]) parts.tint("hair", "red");
  first.dispose();
  first.dispose();
  assert.notEqual(material.onBeforeCompile, before.onBeforeCompile);
  second.dispose();
  assert.deepEqual({ ...material, version: 0 }, before);
  assert.deepEqual([first.palette, shown(first, models[0], 0)], [{}, GREY]);
});

test("two Parts of one model have the same tints", () => {
  const model = makeModel();
  const first = new Parts(model);
  first.tint("hair", "#ff0000");
  const second = new Parts(model);
  first.tint("skin", "#0000ff");
  second.reset("hair");
  for (const parts of [first, second]) assert.deepEqual(parts.palette, { skin: ["#0000ff", 1] });
});

test("a mesh lists the maps that it uses or that are empty, and a mesh from 0.1.0 all of its own", () => {
  const mesh = meshOf([{ faceMap: "door" }, { faceMap: "roof" }, {}]);
  assert.deepEqual(names(new Parts(mesh).list), ["roof", "door"]);
  mesh.userData.emptyfacemaps = ["unused"];
  assert.deepEqual(names(new Parts(mesh).list), ["roof", "door", "unused"]);
  const old = [["a", "b"], ["b", "c", "d"]].map((facemaps, x) => {
    const each = meshOf([{ faceMap: "wall" }]).translateX(x);
    each.geometry.deleteAttribute("_feature_id_0").userData = {};
    return Object.assign(each, { userData: { facemaps } });
  });
  const model = new THREE.Group().add(...old);
  model.updateMatrixWorld();
  const parts = new Parts(model);
  assert.deepEqual(names(parts.list), ["a", "b", "c", "d"]);
  assert.deepEqual([0.6, 1.6].map((x) => parts.pick(rayAt(x, 0.5)).name), ["b", "c"]);
});

test("feature ids with no names are someone else's", () => {
  const mesh = meshOf([{ faceMap: "roof", object: 3 }, { object: 4 }]);
  mesh.geometry.deleteAttribute("_facemaps").userData = {};
  mesh.geometry.setAttribute("_feature_id_2", new THREE.Float32BufferAttribute(Array(8).fill(5), 1));
  const parts = new Parts(node("Tile", mesh));
  const whole = { name: "Tile", kind: "object", part: null, object: "Tile" };
  assert.deepEqual([parts.list, parts.objects], [[], [{ name: "Tile", linkset: "Tile", parts: [whole] }]]);
  parts.tint("Tile", "red", 0.5);
  assert.deepEqual([...parts.vertexTints(mesh)], Array(8).fill([0.5, 0, 0, 0.5]).flat());
});

test("a rebuilt mesh finds its names on its geometry, its material or the file", () => {
  const loaded = makeModel();
  const { geometry, material } = loaded.children[0];
  const rebuilt = new THREE.Mesh(geometry, material);
  Object.assign(new THREE.Group(), { userData: { facemaps: ["its wearer's"] } }).add(rebuilt);
  assert.deepEqual(names(new Parts(rebuilt, { scene: loaded }).list).slice(0, 2), ["hair", "skin"]);
  for (const holder of [material, geometry]) {
    holder.userData.facemaps = [holder.type];
    assert.equal(new Parts(rebuilt).list[0].name, holder.type);
  }
});

test("objects are nodes, under their real names, and linksets are their top-most ancestors", () => {
  const prim = (name) => node(name, meshOf([{ faceMap: "roof" }]));
  const twoMaterials = node("Wall.001", undefined, meshOf([{ faceMap: "wall" }]), meshOf([{ faceMap: "door" }]));
  const house = node("The house", undefined, node("Spinner", undefined, prim("Vane")), twoMaterials);
  const scene = new THREE.Group().add(house, prim("Rock"), prim("Rock"));
  const expected = { Vane: "The house", "Wall.001": "The house", Rock: "Rock", "Rock (2)": "Rock" };
  assert.deepEqual(linksets(scene), expected);
  assert.deepEqual(names(new Parts(scene).objects[1].parts), ["Wall.001/wall", "Wall.001/door"]);
  const region = node("Region", undefined, ...scene.children);
  assert.deepEqual(linksets(scene.add(region)), expected);
  assert.deepEqual(linksets(region), expected);
  const hut = node("Hut", undefined, prim("Roof"), prim("Floor"));
  assert.deepEqual(linksets(hut), { Roof: "Hut", Floor: "Hut" });
  assert.deepEqual(linksets(new THREE.Group().add(hut)), { Roof: "Hut", Floor: "Hut" });
  hut.userData.linksetname = "Hut";
  const town = node("Town", undefined, node("Street", undefined, hut), prim("Rock"));
  assert.deepEqual(linksets(town), { Roof: "Hut", Floor: "Hut", Rock: "Rock" });
});

test("a hit names the object, linkset and own part on merged meshes, instances and bare meshes", () => {
  const merged = meshOf([{ faceMap: "roof", object: 1 }, { faceMap: "wall", object: 0 }, { object: 2 }]);
  const firs = crowd(tiles([{ faceMap: "roof" }]), merged.material, 2).translateY(1);
  firs.geometry.userData.instanceobjects = [4, 3];
  const bare = node("Rock", new THREE.Mesh(new THREE.PlaneGeometry(), merged.material)).translateX(9);
  const model = new THREE.Group().add(merged, firs, bare);
  model.userData.objects = objectTable(["a", "b", "c", "d", "e"], ["Even", "Odd"]);
  model.updateMatrixWorld();
  const parts = new Parts(model);
  const found = [[0.6, 0.5], [1.6, 0.5], [2.6, 0.5], [0.6, 1.5], [0.6, 2.5], [9.1, 0]].map((at) => {
    const { object, linkset, ownPart, instance } = parts.inspect(rayAt(...at));
    return [object.name, linkset, ownPart?.name, instance];
  });
  assert.deepEqual(found, [
    ["b", "Odd", "b/roof", null],
    ["a", "Even", "a/wall", null],
    ["c", "Even", "c", null],
    ["e", "Even", "e/roof", 0],
    ["d", "Odd", "d/roof", 1],
    ["Rock", "Rock", "Rock", null],
  ]);
  assert.equal(parts.inspect(rayAt(50, 50)), null);
  assert.deepEqual(["b/roof", "b/wall"].map((name) => parts.has(name)), [true, false]);
  const box = (target) => [parts.bounds(target).min, parts.bounds(target).max].flatMap(({ x, y }) => [x, y]);
  assert.deepEqual(["roof", "a/wall", "d/roof", parts.objects[2]].map(box), [[0, 0, 1, 3], [1, 0, 2, 1], [0, 2, 1, 3], [2, 0, 3, 1]]);
});

test("only an object with no parts is tinted whole, and a part keeps its name", () => {
  const model = new THREE.Group().add(node("Hut", meshOf([{ faceMap: "roof" }, {}])), node("roof", meshOf([{}])));
  const parts = new Parts(model);
  assert.deepEqual(parts.objects.map((object) => names(object.parts)), [["Hut/roof"], ["roof (own)"]]);
  parts.tint("roof", "red");
  assert.equal(parts.vertexTints(model.children[1]), null);
  assert.deepEqual(parts.originalColor("roof (own)").toArray(), [1, 1, 1]);
});

test("names with slashes stay apart", () => {
  const meshes = [["a", "b/c"], ["a/b", "c"], ["d", "a/b/c"]].map(([object, faceMap]) => {
    const mesh = node(object, meshOf([{ faceMap: "roof" }]));
    mesh.userData.facemaps = [faceMap];
    return mesh;
  });
  const parts = new Parts(new THREE.Group().add(...meshes));
  const all = names([...parts.list, ...parts.objects.flatMap((object) => object.parts)]);
  assert.equal(new Set(all).size, 6);
});

test("each instance has a palette, which only a whole reset clears", () => {
  const parts = new Parts(crowd(tiles([{ faceMap: "roof" }]), new THREE.MeshBasicMaterial(), 3));
  parts.instance(2).tint("roof", "#ff0000");
  parts.palette = { roof: ["#0000ff", 0.5] };
  assert.deepEqual([1, 2].map((index) => parts.instance(index).palette), [{}, { roof: ["#ff0000", 1] }]);
  for (const index of [3, -1, 0.5, "1"]) assert.throws(() => parts.instance(index), RangeError);
  parts.reset();
  assert.deepEqual(parts.instance(2).palette, {});
});

test("the original colour goes by area and by a group's weights", () => {
  const [small, large] = [[1, 0, 0], [0, 0, 1]].map((color, at) =>
    node(`Tile ${at}`, meshOf([{ faceMap: "roof", color, weights: { Moss: at ? 1 / 3 : 1 } }])),
  );
  large.scale.x = 3;
  small.material.vertexColors = large.material.vertexColors = true;
  const parts = new Parts(new THREE.Group().add(small, large));
  parts.tint("roof", "lime");
  const found = ["roof", "Moss", "Tile 0/roof"].map((name) => parts.originalColor(name).toArray().map((value) => +value.toFixed(2)));
  assert.deepEqual(found, [[0.25, 0, 0.75], [0.5, 0, 0.5], [1, 0, 0]]);
});
