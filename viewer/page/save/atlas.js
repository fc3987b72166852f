// A texture with a patch of its own for each of some triangles. Their own texture cannot be painted over,
// since it may be tiled or mirrored.
import { BufferAttribute, Vector2 } from "three";
import { uvName } from "../surface.js";

const LARGEST_SIDE = 4096;
const SHORTEST_EDGE = 6; // texels, for a smooth blend
const MARGIN = 1.5; // so that a triangle's corners are at the centres of texels, with one more beyond

/** A triangle takes the top left half of its patch. The rest holds the surface carried on past its edges. */
export class Atlas {
  #geometry;
  #corners;
  #patches; // { x, y, across, down } in texels, where the last two are the lengths of the triangle's edges

  constructor(geometry, corners, layers) {
    this.#geometry = geometry;
    this.#corners = corners;
    const edges = Array.from({ length: corners.length / 3 }, (_, triangle) =>
      [1, 2].map((end) => Math.max(SHORTEST_EDGE, ...layers.map((layer) => this.#texels(layer, triangle, end)))),
    );
    for (let scale = 1; !this.#pack(edges, scale); scale *= 0.8) {
      if (scale < 1 / LARGEST_SIDE) throw new Error("a tint blends over too many textured triangles");
    }
  }

  /** The new texture coordinates of the triangles' corners. */
  uv() {
    const values = this.#patches.flatMap(({ x, y, across, down }) =>
      [
        [0, 0],
        [across, 0],
        [0, down],
      ].flatMap(([u, v]) => [(x + MARGIN + u) / this.width, (y + MARGIN + v) / this.height]),
    );
    return new BufferAttribute(new Float32Array(values), 2);
  }

  /** @returns {import("./painter.js").Rectangle[]} */
  rectangles(layer) {
    return this.#patches.map(({ x, y, across, down }, triangle) => {
      const [first, second, third] = [0, 1, 2].map((corner) => {
        const vertex = this.#corners[3 * triangle + corner];
        const [scale, add] = [layer.scale, layer.add].map((values) => values.subarray(3 * vertex, 3 * vertex + 3));
        return [...this.#uvAt(layer, vertex), ...scale, ...add];
      });
      const valuesAt = (right, below) => {
        const [u, v] = [(right - MARGIN) / across, (below - MARGIN) / down];
        return first.map((value, at) => value + u * (second[at] - value) + v * (third[at] - value));
      };
      return { x, y, width: across + 2 * MARGIN, height: down + 2 * MARGIN, valuesAt };
    });
  }

  #uvAt({ texture }, vertex) {
    const uv = texture && this.#geometry.attributes[uvName(texture.channel)];
    if (!uv) return new Vector2();
    texture.updateMatrix();
    return new Vector2().fromBufferAttribute(uv, vertex).applyMatrix3(texture.matrix);
  }

  #texels(layer, triangle, end) {
    const [from, to] = [0, end].map((corner) => this.#uvAt(layer, this.#corners[3 * triangle + corner]));
    const { width = 0, height = 0 } = layer.texture?.image ?? {};
    return Math.min(Math.hypot((to.x - from.x) * width, (to.y - from.y) * height) || 0, LARGEST_SIDE);
  }

  /** Lay the patches in rows, tallest first. @returns {boolean} Whether they fit. */
  #pack(edges, scale) {
    this.#patches = edges.map(([across, down]) => ({
      across: Math.ceil(across * scale),
      down: Math.ceil(down * scale),
    }));
    const side = (edge) => edge + 2 * MARGIN;
    const area = this.#patches.reduce((sum, { across, down }) => sum + side(across) * side(down), 0);
    this.width = this.#patches.reduce((most, { across }) => Math.max(most, side(across)), Math.ceil(Math.sqrt(area)));
    this.height = 0;
    let [x, y] = [0, 0];
    for (const patch of [...this.#patches].sort((first, second) => second.down - first.down)) {
      if (x + side(patch.across) > this.width) [x, y] = [0, this.height];
      Object.assign(patch, { x, y });
      x += side(patch.across);
      this.height = Math.max(this.height, y + side(patch.down));
    }
    return Math.max(this.width, this.height) <= LARGEST_SIDE;
  }
}
