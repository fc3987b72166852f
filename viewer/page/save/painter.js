// Makes the saved model's new textures. It uses WebGL because a 2D canvas loses the colour of clear texels.
import {
  BufferGeometry,
  Camera,
  DoubleSide,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  NoBlending,
  ShaderMaterial,
  WebGLRenderer,
} from "three";

const QUALITY = 0.95; // of JPEG and WebP
// Without mipmaps, which would mix patches that lie far apart on the model.
const PATCH_SAMPLER = { magFilter: 9729, minFilter: 9729, wrapS: 33071, wrapT: 33071 };
const ATTRIBUTES = { position: [3, 0], uv: [2, 3], scale: [3, 5], add: [3, 8] }; // size and offset
const STRIDE = 11;
const QUAD = [
  [0, 0],
  [1, 0],
  [0, 1],
  [0, 1],
  [1, 0],
  [1, 1],
];

const vertexShader = `
attribute vec3 scale, add;
varying vec3 vScale, vAdd;
varying vec2 vUv;
void main() {
  vUv = uv;
  vScale = scale;
  vAdd = add;
  gl_Position = vec4(position, 1.0);
}`;
const fragmentShader = `
uniform sampler2D map;
uniform bool hasMap, hasMask;
uniform vec3 mask;
varying vec3 vScale, vAdd;
varying vec2 vUv;
void main() {
  vec4 texel = hasMap ? texture2D(map, vUv) : vec4(1.0);
  vec3 masked = hasMask ? mask * texel.rgb : vec3(1.0);
  vec3 color = vScale * texel.rgb + vAdd * max(masked.r, max(masked.g, masked.b));
  gl_FragColor = sRGBTransferOETF(vec4(max(color, 0.0), texel.a));
}`;

/**
 * @typedef {object} Rectangle `x`, `y`, `width` and `height` in texels from the top left, and:
 * @property {(x: number, y: number) => number[]} valuesAt The u, v, scale (3) and add (3) at a place within it.
 */
export class Painter {
  #file;
  #renderer;
  #faded = new Map();
  #material = new ShaderMaterial({
    vertexShader,
    fragmentShader,
    uniforms: { map: {}, hasMap: {}, mask: {}, hasMask: {} },
    blending: NoBlending,
    side: DoubleSide,
  });

  constructor(file) {
    this.#file = file;
  }

  /** Add a copy of the file's texture `index`, with each channel faded so far toward white, and return its index. */
  async faded(layer, index, fade) {
    const { texture, mask } = layer;
    const key = String([texture.source.uuid, fade, mask]);
    if (!this.#faded.has(key)) {
      const { width, height } = texture.image;
      const valuesAt = (x, y) => [x / width, y / height, ...fade.map((share) => 1 - share), ...fade];
      const rectangle = { x: 0, y: 0, width, height, valuesAt };
      this.#faded.set(
        key,
        this.#file.addImage(await this.#paint(layer, rectangle, [rectangle], texture.userData.mimeType)),
      );
    }
    return this.#file.addTexture(this.#faded.get(key), this.#file.json.textures[index].sampler);
  }

  /** Add the texture that holds a layer's patches, and return its index. */
  async patches(atlas, layer) {
    const image = this.#file.addImage(await this.#paint(layer, atlas, atlas.rectangles(layer), "image/png"));
    return this.#file.addTexture(image, this.#file.add("samplers", PATCH_SAMPLER));
  }

  dispose() {
    this.#material.dispose();
    this.#renderer?.dispose();
    this.#renderer?.forceContextLoss();
  }

  /** A browser that cannot write `type` gives a PNG. */
  #paint({ texture, mask }, { width, height }, rectangles, type) {
    const values = new Float32Array(rectangles.length * QUAD.length * STRIDE);
    rectangles.forEach((rectangle, index) =>
      QUAD.forEach(([u, v], corner) => {
        const [x, y] = [u * rectangle.width, v * rectangle.height];
        const position = [(2 * (rectangle.x + x)) / width - 1, 1 - (2 * (rectangle.y + y)) / height, 0];
        values.set([...position, ...rectangle.valuesAt(x, y)], (index * QUAD.length + corner) * STRIDE);
      }),
    );
    const [geometry, buffer] = [new BufferGeometry(), new InterleavedBuffer(values, STRIDE)];
    for (const [name, layout] of Object.entries(ATTRIBUTES)) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, ...layout));
    }
    const uniforms = { map: texture, hasMap: Boolean(texture), mask: mask ?? [1, 1, 1], hasMask: Boolean(mask) };
    for (const [name, value] of Object.entries(uniforms)) this.#material.uniforms[name].value = value;
    const renderer = (this.#renderer ??= new WebGLRenderer({ alpha: true, premultipliedAlpha: false, depth: false }));
    renderer.setSize(width, height, false);
    // A browser may give fewer pixels than that, and would crop the picture.
    const { drawingBufferWidth, drawingBufferHeight } = renderer.getContext();
    renderer.setSize(drawingBufferWidth, drawingBufferHeight, false);
    renderer.render(Object.assign(new Mesh(geometry, this.#material), { frustumCulled: false }), new Camera());
    geometry.dispose();
    return new Promise((resolve) => renderer.domElement.toBlob(resolve, type, QUALITY));
  }
}
