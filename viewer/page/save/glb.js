// A glTF file that can be added to. All that it held stays as it was, compressed or not, known to us or not.
const [MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const [VERTICES, INDICES] = [34962, 34963];
const TYPES = [undefined, "SCALAR", "VEC2", "VEC3", "VEC4"];
const COMPONENT_TYPES = new Map([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);

const padding = (length) => -length & 3;

export class Glb {
  #chunks = [];
  #length = 0;
  #known = new Map(); // a list's name -> its entries' indices, by their JSON

  /** `bytes` are a .glb or a .gltf, and `buffer` is its first buffer, if it has one. */
  constructor(bytes, buffer) {
    const header = new DataView(bytes);
    const text = header.getUint32(0, true) === MAGIC ? new Uint8Array(bytes, 20, header.getUint32(12, true)) : bytes;
    this.json = JSON.parse(new TextDecoder().decode(text));
    if (buffer) this.#append(buffer);
  }

  /** The index of an entry in one of the file's lists, to which it is added unless an equal one is there. */
  add(list, entry) {
    const entries = (this.json[list] ??= []);
    if (!this.#known.has(list)) this.#known.set(list, new Map(entries.map((old, at) => [JSON.stringify(old), at])));
    const [known, key] = [this.#known.get(list), JSON.stringify(entry)];
    if (!known.has(key)) known.set(key, entries.push(entry) - 1);
    return known.get(key);
  }

  /** Add the listed items of a three.js attribute, by default all, as an accessor of vertices or of instances. */
  addAttribute(attribute, { items, ofInstances = false, withBounds = false } = {}) {
    const { array, itemSize, normalized, offset = 0, data: { stride = itemSize } = {} } = attribute;
    const count = items?.length ?? attribute.count;
    const bytes = array.BYTES_PER_ELEMENT;
    const step = itemSize + (ofInstances ? 0 : padding(itemSize * bytes) / bytes);
    const values = new array.constructor(count * step);
    const [min, max] = [Array(itemSize).fill(Infinity), Array(itemSize).fill(-Infinity)];
    for (let item = 0; item < count; item++) {
      for (let component = 0; component < itemSize; component++) {
        const value = array[(items ? items[item] : item) * stride + offset + component];
        values[item * step + component] = value;
        min[component] = Math.min(min[component], value);
        max[component] = Math.max(max[component], value);
      }
    }
    const view = ofInstances ? {} : { target: VERTICES, byteStride: step * bytes };
    const details = { ...(normalized && { normalized }), ...(withBounds && { min, max }) };
    return this.#addAccessor(values, view, { type: TYPES[itemSize], count, ...details });
  }

  addIndices(indices) {
    const values = indices.every((index) => index < 0xffff) ? Uint16Array.from(indices) : Uint32Array.from(indices);
    return this.#addAccessor(values, { target: INDICES }, { type: "SCALAR", count: values.length });
  }

  addImage(blob) {
    return (this.json.images ??= []).push({ bufferView: this.#addView(blob), mimeType: blob.type }) - 1;
  }

  addTexture(source, sampler) {
    if (this.json.images[source].mimeType !== "image/webp") return this.add("textures", { sampler, source });
    for (const list of ["extensionsUsed", "extensionsRequired"]) this.add(list, "EXT_texture_webp");
    return this.add("textures", { sampler, extensions: { EXT_texture_webp: { source } } });
  }

  toBlob() {
    if (this.#length) this.json.buffers[0] = { ...this.json.buffers[0], uri: undefined, byteLength: this.#length };
    const text = new TextEncoder().encode(JSON.stringify(this.json));
    const spaces = " ".repeat(padding(text.length));
    const chunks = [Uint32Array.of(text.length + spaces.length, JSON_CHUNK), text, spaces];
    const body = new Blob(
      this.#length ? [...chunks, Uint32Array.of(this.#length, BINARY_CHUNK), ...this.#chunks] : chunks,
    );
    return new Blob([Uint32Array.of(MAGIC, 2, 12 + body.size), body], { type: "model/gltf-binary" });
  }

  #addAccessor(values, view, accessor) {
    const bufferView = this.#addView(values, view);
    return (
      this.json.accessors.push({ bufferView, componentType: COMPONENT_TYPES.get(values.constructor), ...accessor }) - 1
    );
  }

  #addView(data, details) {
    const view = { buffer: 0, byteOffset: this.#length, byteLength: this.#append(data), ...details };
    return this.json.bufferViews.push(view) - 1;
  }

  /** @param {Blob | ArrayBufferView | ArrayBuffer} data */
  #append(data) {
    const length = data.size ?? data.byteLength;
    this.#chunks.push(data, new Uint8Array(padding(length)));
    this.#length += length + padding(length);
    return length;
  }
}
