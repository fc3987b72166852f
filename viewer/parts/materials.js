// Make a material read the painter's tables. It is changed in place, so copies of a model go on sharing it.
import { DataTexture, FloatType, RGBAFormat, Vector3 } from "three";

export const TABLE_WIDTH = 2048; // the least that WebGL 2 allows

/** The painter of each mesh. A clone has none, and so shows its own colours. */
export const painters = new WeakMap();

const UNTINTED = { vertices: blankTable(), coats: blankTable(), place: new Vector3(-1, 0, 0) };
const hooked = new WeakMap(); // material -> { users, undo }

export const inputsOf = (mesh) => painters.get(mesh)?.inputsOf(mesh) ?? UNTINTED;

/** A glow in the texture's own colours fades as the texture does. Any other map tells where the glow is. */
export const glowsAllOver = ({ map, emissiveMap }) => Boolean(emissiveMap) && emissiveMap.source === map?.source;

/** What WebGPURenderer needs on a material. parts-webgpu.js replaces it, since only that may import TSL. */
export const nodeHooks = {
  setupDiffuseColor(builder) {
    console.error('Tints are not shown. With WebGPURenderer, import Parts from "parts-webgpu.js"');
    Object.getPrototypeOf(this).setupDiffuseColor.call(this, builder);
  },
};

export function hook(material) {
  if (!hooked.has(material)) hooked.set(material, { users: 0, undo: override(material, hooksFor(material)) });
  hooked.get(material).users++;
}

export function unhook(material) {
  if (--hooked.get(material).users > 0) return;
  hooked.get(material).undo();
  hooked.delete(material);
}

/** Returns a function that puts back what the material had. */
function override(material, hooks) {
  const before = Object.getOwnPropertyDescriptors(material);
  Object.assign(material, hooks, { needsUpdate: true });
  return () => {
    for (const key of Object.keys(hooks).filter((key) => material[key] === hooks[key])) {
      if (before[key]) Object.defineProperty(material, key, before[key]);
      else delete material[key];
    }
    material.needsUpdate = true;
  };
}

function hooksFor({ onBeforeCompile, onBeforeRender, customProgramCacheKey }) {
  return {
    ...nodeHooks,
    customProgramCacheKey() {
      return `${customProgramCacheKey.call(this)} ${onBeforeCompile} parts ${glowsAllOver(this)}`;
    },
    onBeforeCompile(shader, renderer) {
      onBeforeCompile.call(this, shader, renderer);
      addTints(shader, this);
    },
    onBeforeRender(renderer, scene, camera, geometry, mesh, group) {
      onBeforeRender.call(this, renderer, scene, camera, geometry, mesh, group);
      setUniforms(renderer, this, inputsOf(mesh));
    },
  };
}

function blankTable() {
  return Object.assign(new DataTexture(new Float32Array(4), 1, 1, RGBAFormat, FloatType), { needsUpdate: true });
}

const uniforms = { partVertices: { value: null }, partCoats: { value: null }, partPlace: { value: UNTINTED.place } };
const latest = {};

function setUniforms(renderer, material, inputs) {
  // WebGLRenderer sends a material's uniforms only when the material or the program changes.
  if (material.id === latest.id && inputs !== latest.inputs) renderer.state.useProgram(null);
  [latest.id, latest.inputs] = [material.id, inputs];
  uniforms.partVertices.value = inputs.vertices;
  uniforms.partCoats.value = inputs.coats;
  uniforms.partPlace.value = inputs.place;
}

const FIND_COAT = `
uniform highp sampler2D partVertices;
uniform highp sampler2D partCoats;
uniform highp vec3 partPlace;
varying vec4 vPartCoat;

highp vec4 partTexel(highp sampler2D table, highp float index) {
  return texelFetch(table, ivec2(int(index) % ${TABLE_WIDTH}, int(index) / ${TABLE_WIDTH}), 0);
}

vec4 partLay(vec4 coat, vec4 top) {
  return coat * (1.0 - top.a) + top;
}

vec4 partCoat() {
  if (partPlace.x < 0.0) return vec4(0.0);
  highp vec4 vertex = partTexel(partVertices, float(gl_VertexID));
  highp vec4 entry = partTexel(partCoats, dot(partPlace, vec3(1.0, vertex.y, float(gl_InstanceID))));
  vec4 coat = partTexel(partCoats, entry.x + vertex.x);
  float lit = vertex.x == entry.y ? 1.0 : entry.z;
  for (highp int index = int(vertex.z); index < int(vertex.w); index++) {
    highp vec4 group = partTexel(partVertices, float(index));
    coat = partLay(coat, partTexel(partCoats, entry.x + group.x) * group.y);
    if (group.x == entry.y) lit = group.y;
  }
  return partLay(coat, partTexel(partCoats, 0.0) * lit);
}
`;
const COVER_COLOR = `
diffuseColor.rgb = diffuseColor.rgb * (1.0 - vPartCoat.a) + vPartCoat.rgb;`;
const coverGlow = (glow) => `
totalEmissiveRadiance = totalEmissiveRadiance * (1.0 - vPartCoat.a) + vPartCoat.rgb * max3(${glow});`;

function addTints(shader, material) {
  Object.assign(shader.uniforms, uniforms);
  shader.vertexShader = FIND_COAT + shader.vertexShader.replace(/void main\(\)\s*\{/, "$&\nvPartCoat = partCoat();");
  shader.fragmentShader = `varying vec4 vPartCoat;\n${shader.fragmentShader}`
    .replace("#include <color_fragment>", `$&${COVER_COLOR}`)
    .replace(
      "#include <emissivemap_fragment>",
      `$&${coverGlow(glowsAllOver(material) ? "emissive" : "totalEmissiveRadiance")}`,
    );
}
