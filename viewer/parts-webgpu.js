// parts.js for WebGPURenderer. It is apart so that a game with WebGLRenderer does not load the node system.
import {
  diffuseColor,
  float,
  Fn,
  instanceIndex,
  int,
  ivec2,
  Loop,
  materialEmissive,
  materialReference,
  textureLoad,
  texture,
  uniform,
  varying,
  vec3,
  vec4,
  vertexIndex,
} from "three/tsl";
import { glowsAllOver, inputsOf, nodeHooks, TABLE_WIDTH } from "./parts/materials.js";

export { Parts } from "./parts.js";

const untinted = inputsOf();
const [vertices, coats] = [texture(untinted.vertices), texture(untinted.coats)];
const place = uniform(untinted.place).onObjectUpdate(({ object }) => {
  const inputs = inputsOf(object);
  [vertices.value, coats.value] = [inputs.vertices, inputs.coats];
  return inputs.place;
});

function texel(table, index) {
  const cell = ivec2(int(index).bitAnd(int(TABLE_WIDTH - 1)), int(index).div(int(TABLE_WIDTH)));
  return Object.assign(textureLoad(table.value, cell), { referenceNode: table }); // r170 has no `table.load`
}

const lay = (coat, top) => coat.mul(top.a.oneMinus()).add(top);

/** The same steps as `partCoat` in parts/materials.js. It has no `If`, in which r170 cannot read a texture. */
const findCoat = Fn(() => {
  const isTinted = float(place.x.greaterThanEqual(0));
  const vertex = texel(vertices, float(vertexIndex).mul(isTinted)).toVar();
  const entry = texel(coats, place.dot(vec3(1, vertex.y, float(instanceIndex))).max(0)).toVar();
  const coat = texel(coats, entry.x.add(vertex.x)).toVar();
  const lit = entry.z.max(float(vertex.x.equal(entry.y))).toVar();
  Loop({ start: int(vertex.z), end: int(vertex.w) }, ({ i }) => {
    const group = texel(vertices, i).toVar();
    coat.assign(lay(coat, texel(coats, entry.x.add(group.x)).mul(group.y)));
    lit.addAssign(float(group.x.equal(entry.y)).mul(group.y));
  });
  return lay(coat, texel(coats, 0).mul(lit));
});

const coat = varying(findCoat(), "vPartCoat");
const cover = (color, strength = 1) => color.mul(coat.a.oneMinus()).add(coat.rgb.mul(strength));

// The renderer copies a plain material's properties to a node material, which is then `this`.
Object.assign(nodeHooks, {
  partPlaceNode: place, // a material with no node is not updated for each object

  setupDiffuseColor(builder) {
    Object.getPrototypeOf(this).setupDiffuseColor.call(this, builder);
    diffuseColor.assign(vec4(cover(diffuseColor.rgb), diffuseColor.a));
  },

  setupLighting(builder) {
    const { emissiveNode } = this;
    if (emissiveNode || this.emissive) {
      const glow = vec3(emissiveNode ?? materialEmissive);
      const factor = materialReference("emissive", "color").mul(materialReference("emissiveIntensity", "float"));
      const { r, g, b } = glowsAllOver(this) && !emissiveNode ? factor : glow;
      this.emissiveNode = cover(glow, r.max(g).max(b));
    }
    const light = Object.getPrototypeOf(this).setupLighting.call(this, builder);
    this.emissiveNode = emissiveNode;
    return light;
  },
});
