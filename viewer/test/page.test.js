// What the page does that needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BoxGeometry,
  EventDispatcher,
  Group,
  MathUtils,
  Mesh,
  PerspectiveCamera,
  PlaneGeometry,
  Raycaster,
  Vector3,
} from "three";
import { closest } from "../page/spelling.js";
import { Surface } from "../page/surface.js";
import { Walk } from "../page/walk.js";

globalThis.addEventListener = () => {};

const level = (side, cells = 1) => new PlaneGeometry(side, side, cells, cells).rotateX(-Math.PI / 2);

/** Stand at z = 20 among some geometries. `walk(metres)` goes on toward -z, and gives the height of the feet. */
function standAmong(...geometries) {
  const model = new Group().add(...geometries.map((geometry) => new Mesh(geometry)));
  const surface = new Surface(model);
  surface.dispose();
  const stage = Object.assign(new EventDispatcher(), {
    camera: new PerspectiveCamera(),
    canvas: new EventTarget(),
    redraw() {},
  });
  const heightAt = (z) => surface.hit(new Raycaster(new Vector3(0.3, 500, z), new Vector3(0, -1, 0)))?.point.y;
  new Walk(stage, (raycaster) => surface.hit(raycaster), { children: [] }).start(new Vector3(0.3, heightAt(20), 18), {
    radius: 50,
  });
  const walk = (metres) => {
    stage.canvas.dispatchEvent(Object.assign(new Event("wheel"), { deltaY: -50 * metres }));
    return stage.camera.position.y - 1.7;
  };
  return { walk, position: stage.camera.position, heightAt };
}

test("a walk stays on steep ground, with water under it", () => {
  for (let seed = 1; seed <= 12; seed++) {
    MathUtils.seededRandom(seed);
    const ground = level(48, 24);
    const { position } = ground.attributes;
    for (let vertex = 0; vertex < position.count; vertex++) position.setY(vertex, MathUtils.seededRandom() * seed);
    const { walk, position: eyes, heightAt } = standAmong(ground, level(48).translate(0, -1, 0));
    while (eyes.z > -15) {
      const feet = walk(0.1 + 5 * MathUtils.seededRandom());
      assert.ok(
        Math.abs(feet - heightAt(eyes.z)) < 1e-4,
        `seed ${seed}: feet at ${feet}, ground at ${heightAt(eyes.z)}`,
      );
    }
  }
});

test("a walk climbs steps, passes through a wall and under a roof, and does not fall off the edge", () => {
  const block = (height, y, from, to) =>
    new BoxGeometry(10, height, from - to).translate(0, y + height / 2, (from + to) / 2);
  const [steps, wall, roof] = [
    [block(0.5, 0, 18, 8), block(0.5, 0.5, 16, 8)],
    block(3, 1, 14, 13.8),
    block(0.2, 4, 14, 8),
  ];
  const { walk, position } = standAmong(level(50), ...steps, wall, roof);
  assert.deepEqual(
    [3, 2, 4, 6, 50].map((metres) => Math.round(100 * walk(metres)) / 100 + 0),
    [0.5, 1, 1, 0, 0],
  );
  assert.ok(Math.abs(position.z + 45) < 1e-6);
});

test("the closest name is one that a slip or two would give", () => {
  const names = ["hair", "chair", "Roof/Face 1", "Roof/Face 12", "skin"];
  const cases = {
    hiar: "hair",
    HAIR: "hair",
    hai: "hair",
    chairs: "chair",
    "roof/face1": "Roof/Face 1",
    shoes: undefined,
    "": undefined,
  };
  for (const [typed, meant] of Object.entries(cases)) assert.equal(closest(typed, names), meant, typed);
});
