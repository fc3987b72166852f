// The half of pixels.test.js that runs in the browser. A tile is 2 pixels wide, and colours are linear.
import { Parts } from "module-under-test";
import { startRenderer, swizzling } from "renderer-under-test";
import * as THREE from "three";
import { crowd, FACE_MAPS, GROUPS, node, objectTable, random, tiles } from "./models.js";

const [TILES, SIZE] = [64, 128];
const [RED, GREEN, BLUE, GREY] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0.2, 0.2, 0.2],
];
const camera = new THREE.OrthographicCamera(0, TILES, TILES, 0, -1, 1);
let stage;

export async function start(backend) {
  stage = await startRenderer(backend, SIZE);
  return stage.backend;
}

/** Under this light a matte surface shows its own colour. */
const sceneOf = (...models) => new THREE.Scene().add(new THREE.AmbientLight("white", Math.PI), ...models);
const grey = () => new THREE.MeshBasicMaterial({ color: new THREE.Color(...GREY) });
const blend = (original, target, weight) => original.map((value, at) => value + (target[at] - value) * weight);
const times = (...colors) => colors.reduce((product, color) => product.map((value, at) => value * color[at]));
const roofAndWall = () => tiles([{ faceMap: "roof" }, { faceMap: "wall" }]);

function check(isTrue, message) {
  if (!isTrue) throw new Error(message);
}

function near(found, expected, what, tolerance = 0.008) {
  check(
    expected.every((value, at) => Math.abs(Math.min(value, 1) - found[at]) <= tolerance),
    `${what}: ${found} is not ${expected}`,
  );
}

async function photograph(scene) {
  const { pixels, calls } = await stage.draw(scene, camera);
  const at = (x, y) => {
    const row = stage.isTopFirst ? SIZE - 1 - 2 * y : 2 * y;
    return [0, 1, 2].map((channel) => pixels[4 * (row * SIZE + 2 * x) + channel] / 255);
  };
  const shows = (y, ...colors) => colors.forEach((color, x) => near(at(x, y), color, `Tile ${x} of row ${y}`));
  return { at, shows, calls };
}

/** Its left half is `TEXEL` and its right half black. */
const TEXEL = [0.2, 0.6, 0.4];
function picture() {
  const texture = new THREE.DataTexture(new Uint8Array([51, 153, 102, 255, 0, 0, 0, 255]), 2, 1);
  return Object.assign(texture, { needsUpdate: true });
}

/** The manual's rule. `layers` are palettes of `[[r, g, b], weight]`, the lowest first. */
function byTheManual(original, { faceMap, weights = {} }, object, layers) {
  let color = original;
  for (const [part, share] of [[faceMap, 1], ...GROUPS.map((group) => [group, weights[group] ?? 0])]) {
    const tints = layers.flatMap((layer) => [layer[part], layer[`${object}/${part}`]]).filter(Boolean);
    color = blend(
      color,
      tints.reduce((below, tint) => blend(below, ...tint), color),
      share,
    );
  }
  return color;
}

async function randomModels(seed, material, surface) {
  const next = random(seed);
  const [color, pick] = [() => [next(), next(), next()], (list) => list[Math.floor(next() * list.length)]];
  const list = Array.from({ length: 60 }, () => ({
    faceMap: pick([...FACE_MAPS.slice(0, 3), undefined]),
    object: pick([0, 1, 2]),
    color: color(),
    weights: Object.fromEntries(GROUPS.filter(() => next() < 0.4).map((group) => [group, next()])),
  }));
  const [geometry, names, shade] = [tiles(list), ["A", "B", "C"], [0.9, 0.5, 0.7]];
  const meshes = [0, 1, 2].map(() => new THREE.Mesh(geometry, material));
  meshes.push(crowd(geometry, material, 4));
  for (let index = 0; index < 4; index++) meshes[3].setColorAt(index, new THREE.Color(...shade));
  const copies = meshes.map((mesh, y) => {
    mesh.position.y = y;
    mesh.userData.objects = objectTable(names);
    return new Parts(mesh);
  });
  const scene = sceneOf(...meshes);
  for (const density of [0.2, 0.8, 0]) {
    const all = [...copies[0].list, ...copies[0].objects.flatMap(({ parts }) => parts)];
    const paint = (tints) => {
      const layer = Object.fromEntries(all.filter(() => next() < density).map(({ name }) => [name, [color(), next()]]));
      tints.palette = Object.fromEntries(
        Object.entries(layer).map(([name, [rgb, weight]]) => [name, [new THREE.Color(...rgb), weight]]),
      );
      return layer;
    };
    const [first, third, whole] = [0, 2, 3].map((index) => paint(copies[index]));
    const rows = [
      [first],
      [],
      [third],
      [whole],
      ...[1, 2, 3].map((index) => [whole, paint(copies[3].instance(index))]),
    ];
    const photo = await photograph(scene);
    for (const [y, layers] of rows.entries()) {
      const originals = list.map((tile) => times(surface, tile.color, y < 3 ? [1, 1, 1] : shade));
      const expected = list.map((tile, x) => byTheManual(originals[x], tile, names[tile.object], layers));
      photo.shows(y, ...expected);
      const coats = copies[Math.min(y, 3)].vertexTints(meshes[Math.min(y, 3)], Math.max(y - 3, 0));
      for (const [x, original] of originals.entries()) {
        const [r, g, b, cover] = coats?.subarray(16 * x, 16 * x + 4) ?? [0, 0, 0, 0];
        near(
          original.map((value, at) => value * (1 - cover) + [r, g, b][at]),
          expected[x],
          "vertexTints",
          1e-5,
        );
      }
    }
  }
  check(
    meshes.every((mesh) => mesh.geometry === geometry && mesh.material === material),
    "The copies do not share",
  );
}

const FACTOR = [0.8, 0.7, 0.9];
const painted = () => ({ color: new THREE.Color(...FACTOR), vertexColors: true });

export const scenes = {
  "random tints on copies and instances, unlit": () => randomModels(11, new THREE.MeshBasicMaterial(painted()), FACTOR),

  "random tints on copies and instances, lit and textured": () =>
    randomModels(12, new THREE.MeshLambertMaterial({ ...painted(), map: picture() }), times(FACTOR, TEXEL)),

  async "a soft group fades across a face"() {
    const mesh = new THREE.Mesh(tiles([{ weights: { Moss: 1 } }]), grey());
    mesh.geometry.attributes._vg_moss.array.set([0, 1, 1, 0]);
    mesh.scale.x = TILES;
    new Parts(mesh).tint("Moss", "lime", 0.8);
    const weightAt = (x) => (0.8 * (x + 0.25)) / TILES;
    (await photograph(sceneOf(mesh))).shows(
      0,
      ...Array.from({ length: TILES }, (_, x) => blend(GREY, GREEN, weightAt(x))),
    );
  },

  async "a tinted standard material looks like one of that colour, also when skinned"() {
    const material = (color) => new THREE.MeshStandardMaterial({ color: new THREE.Color(...color), roughness: 0.5 });
    const geometry = roofAndWall();
    geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(Array(32).fill(0), 4));
    geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(Array(8).fill([1, 0, 0, 0]).flat(), 4));
    const [mesh, bone] = [new THREE.SkinnedMesh(geometry, material(GREY)), new THREE.Bone()];
    mesh.add(bone).bind(new THREE.Skeleton([bone]));
    bone.position.y = 1;
    new Parts(mesh).tint("roof", "red", 0.5);
    const plain = [blend(GREY, RED, 0.5), GREY].map((color, x) =>
      new THREE.Mesh(tiles([{}]), material(color)).translateX(x),
    );
    const photo = await photograph(sceneOf(mesh, ...plain));
    check(photo.at(0, 0)[0] > 0.5, "Nothing was drawn");
    photo.shows(1, photo.at(0, 0), photo.at(1, 0));
  },

  async "a glow takes the tint, and a glow's mask still masks"() {
    const geometry = tiles([{ faceMap: "roof" }, { faceMap: "roof", u: 0.75 }, { faceMap: "wall" }]);
    const [map, emissive] = [picture(), new THREE.Color(0.5, 0.5, 0.5)];
    const meshes = [{}, { map, emissiveMap: map }, { emissiveMap: map }].map((maps, y) =>
      new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ emissive, ...maps })).translateY(y),
    );
    const scene = new THREE.Scene().add(...meshes);
    new Parts(scene).tint("roof", "red");
    const photo = await photograph(scene);
    photo.shows(0, [0.5, 0, 0], [0.5, 0, 0], [0.5, 0.5, 0.5]);
    photo.shows(1, [0.5, 0, 0], [0.5, 0, 0], [0.1, 0.3, 0.2]);
    photo.shows(2, [0.3, 0, 0], [0, 0, 0], [0.1, 0.3, 0.2]);
  },

  async "shadows and morph targets leave the tints alone"() {
    const geometry = roofAndWall();
    geometry.morphAttributes.position = [
      geometry.attributes.position.clone().applyMatrix4(new THREE.Matrix4().setPosition(0, 1, 0)),
    ];
    const mesh = Object.assign(new THREE.Mesh(geometry, new THREE.MeshLambertMaterial()), {
      castShadow: true,
      receiveShadow: true,
    });
    mesh.morphTargetInfluences[0] = 1;
    new Parts(mesh).palette = { roof: ["red"], wall: ["blue"] };
    const lamp = Object.assign(new THREE.DirectionalLight("black"), { castShadow: true });
    stage.renderer.shadowMap.enabled = true;
    const photo = await photograph(sceneOf(mesh, lamp));
    stage.renderer.shadowMap.enabled = false;
    photo.shows(1, RED, BLUE);
  },

  async "a crowd of 1,000 takes one draw call for each mesh"() {
    const material = grey();
    const meshes = ["roof", "wall"].map((faceMap, x) =>
      crowd(tiles([{ faceMap }]), material, 1000, (index) => [2 * (index % 32) + x, Math.floor(index / 32)]),
    );
    const scene = sceneOf(...meshes);
    const parts = new Parts(scene);
    const colorOf = (index) => [(index % 32) / 31, index / 999, 0];
    parts.tint("wall", "blue");
    await photograph(scene); // so that the table has to grow
    for (let index = 0; index < 1000; index++) parts.instance(index).tint("roof", new THREE.Color(...colorOf(index)));
    const photo = await photograph(scene);
    check(photo.calls === 2, `${photo.calls} draw calls`);
    for (let y = 0; y < 31; y++)
      photo.shows(y, ...Array.from({ length: 32 }, (_, x) => [colorOf(32 * y + x), BLUE]).flat());
  },

  async "an instance that is an object has its own parts"() {
    const mesh = crowd(roofAndWall(), grey(), 3);
    mesh.geometry.setAttribute("_feature_id_1", new THREE.InstancedBufferAttribute(new Float32Array([2, 0, 1]), 1));
    mesh.userData.objects = objectTable(["A", "B", "C"]);
    new Parts(mesh).palette = { "A/wall": ["red"], "B/roof": ["blue"] };
    const photo = await photograph(sceneOf(mesh));
    [
      [GREY, GREY],
      [GREY, RED],
      [BLUE, GREY],
    ].forEach((colors, y) => photo.shows(y, ...colors));
  },

  async "an object with no parts is tinted whole, merged or alone"() {
    const merged = new THREE.Mesh(tiles([{ object: 0 }, { object: 1 }, { object: 2, faceMap: "roof" }]), grey());
    merged.userData.objects = objectTable(["A", "B", "C"]);
    const alone = node("Rock", new THREE.Mesh(new THREE.PlaneGeometry().translate(0.5, 1.5, 0), grey()));
    const scene = sceneOf(merged, alone);
    const parts = new Parts(scene);
    parts.palette = { B: ["red"], Rock: ["blue", 0.5] };
    parts.highlight("A", "lime", 1);
    const photo = await photograph(scene);
    photo.shows(0, GREEN, RED, GREY);
    photo.shows(1, blend(GREY, BLUE, 0.5));
  },

  async "a mesh with more vertices than a table's row"() {
    const list = Array.from({ length: 1500 }, (_, x) => ({ faceMap: FACE_MAPS[x % 3], weights: { Moss: x % 2 } }));
    const mesh = new THREE.Mesh(tiles(list), grey()).translateX(-1494);
    new Parts(mesh).palette = { roof: ["red"], Moss: ["lime"] };
    (await photograph(sceneOf(mesh))).shows(0, RED, GREEN, GREY, GREEN, GREY, GREEN);
  },

  async "a highlight lies over every tint, and comes off"() {
    const [geometry, material] = [
      tiles([{ faceMap: "roof", weights: { Moss: 1 } }, { weights: { Moss: 0.5 } }]),
      grey(),
    ];
    const bare = new THREE.Mesh(new THREE.PlaneGeometry().translate(0.5, 0.5, 0), grey());
    const meshes = [new THREE.Mesh(geometry, material), new THREE.Mesh(geometry, material), bare];
    const scene = sceneOf(...meshes.map((mesh, y) => node("ABC"[y], mesh).translateY(y)));
    const parts = new Parts(scene);
    parts.tint("Moss", "lime");
    const half = blend(GREY, GREEN, 0.5);
    const [plain, soft] = [
      [GREEN, half],
      [RED, blend(half, RED, 0.5)],
    ];
    for (const [target, ...rows] of [
      ["roof", [RED, half], [RED, half], [GREY]],
      ["B/Moss", plain, soft, [GREY]],
      [parts.objects[0], [RED, RED], plain, [GREY]],
      [parts.objects[2], plain, plain, [RED]],
      [null, plain, plain, [GREY]],
    ]) {
      parts.highlight(target, "red", 1);
      const photo = await photograph(scene);
      rows.forEach((colors, y) => photo.shows(y, ...colors));
    }
  },

  async "clones, a second Parts, a new material and dispose"() {
    const mesh = new THREE.Mesh(roofAndWall(), grey());
    const first = new Parts(mesh);
    first.tint("roof", "red");
    const clone = mesh.clone().translateY(1);
    const scene = sceneOf(mesh, clone);
    const expect = async (...rows) => {
      const photo = await photograph(scene);
      rows.forEach((colors, y) => photo.shows(y, ...colors));
    };
    await expect([RED, GREY], [GREY, GREY]);
    const [second, other] = [new Parts(mesh), new Parts(clone)];
    second.tint("wall", "blue");
    other.tint("wall", "lime");
    await expect([RED, BLUE], [GREY, GREEN]);
    second.dispose();
    await expect([GREY, GREY], [GREY, GREEN]);
    mesh.material = new THREE.MeshBasicMaterial({ color: "blue" });
    first.tint("wall", "red");
    await expect([BLUE, RED], [GREY, GREEN]);
    const textures = stage.renderer.info.memory.textures;
    for (const parts of [first, other]) parts.dispose();
    await expect([BLUE, BLUE], [GREY, GREY]);
    check(stage.renderer.info.memory.textures === textures - 3, "The tables were not freed");
  },

  async "a material's own shader code still runs"() {
    const meshes = ["bgr", "grb"].map((order, y) => {
      const mesh = new THREE.Mesh(roofAndWall(), swizzling(new THREE.Color(...GREY), order)).translateY(y);
      new Parts(mesh).tint("roof", "red");
      return mesh;
    });
    const photo = await photograph(sceneOf(...meshes));
    photo.shows(0, BLUE, GREY);
    photo.shows(1, GREEN, GREY);
  },

  async "the original colour is the mean of what is drawn"() {
    const context = new OffscreenCanvas(512, 512).getContext("2d");
    for (const [fillStyle, ...box] of [
      ["#2080c0", 0, 0, 512, 512],
      ["#ff4000", 0, 0, 512, 100],
      ["#000000", 300, 0, 212, 512],
    ]) {
      Object.assign(context, { fillStyle }).fillRect(...box);
    }
    const map = Object.assign(new THREE.CanvasTexture(context.canvas), { colorSpace: THREE.SRGBColorSpace });
    map.repeat.set(0.75, 0.5);
    map.offset.y = 0.5;
    const mesh = new THREE.Mesh(
      tiles([{ faceMap: "roof", color: [1, 0.5, 1] }]),
      new THREE.MeshBasicMaterial({ ...painted(), map }),
    );
    mesh.geometry.attributes.uv.array.set([0, 0, 1, 0, 1, 1, 0, 1]);
    mesh.scale.setScalar(TILES);
    const photo = await photograph(sceneOf(mesh));
    const all = Array.from({ length: TILES ** 2 }, (_, at) => photo.at(at % TILES, Math.floor(at / TILES)));
    const mean = [0, 1, 2].map((channel) => all.reduce((sum, color) => sum + color[channel], 0) / all.length);
    near(new Parts(mesh).originalColor("roof").toArray(), mean, "The mean", 0.015);
  },
};
