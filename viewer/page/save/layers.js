// A tinted primitive's base colour and glow, each in the form  shown = scale × texel + add,  in linear colour.
// glTF can only multiply, so this is stored as (scale + add) × the texel faded toward white.
import { Color } from "three";

const STEPS = 64; // which is within 2 of 255 on the screen

class Layer {
  /** For a glow that its texture confines: `add` is then times the brightest channel of mask × texel. */
  mask;

  /** `scale` and `add` have three numbers for each vertex. `slot` is the texture's key in a glTF material. */
  constructor(slot, texture, count) {
    Object.assign(this, { slot, texture, scale: new Float32Array(3 * count), add: new Float32Array(3 * count) });
  }

  factor(vertex) {
    return [0, 1, 2].map((channel) => Math.min(this.scale[3 * vertex + channel] + this.add[3 * vertex + channel], 1));
  }

  /** How far each channel of the texture fades toward white, in steps, so that like tints share a texture. */
  fade(vertex) {
    const shares = this.factor(vertex).map((factor, channel) => this.add[3 * vertex + channel] / factor);
    const most = Math.max(0, ...shares.filter(Number.isFinite)); // for a black channel, where any will do
    return shares.map((share) => (Math.round(Math.sqrt(Number.isFinite(share) ? share : most) * STEPS) / STEPS) ** 2);
  }
}

/** `tints` are from `Parts.vertexTints`, and `instanceColor` is [r, g, b]. A material may have no glow. */
export function layersOf({ geometry, material }, tints, instanceColor) {
  const { position, color } = geometry.attributes;
  const base = new Layer("baseColorTexture", material.map, position.count);
  const factor = new Color(...instanceColor).multiply(material.color).toArray();
  const emissive = material.emissive?.toArray() ?? [0, 0, 0];
  const strength = Math.max(...emissive);
  const glow = strength ? new Layer("emissiveTexture", material.emissiveMap, position.count) : undefined;
  if (glow?.texture && glow.texture.source !== material.map?.source)
    glow.mask = emissive.map((channel) => channel / strength);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const left = 1 - (tints?.[4 * vertex + 3] ?? 0);
    for (let channel = 0; channel < 3; channel++) {
      const [at, laid] = [3 * vertex + channel, tints?.[4 * vertex + channel] ?? 0];
      base.scale[at] = factor[channel] * (color?.getComponent(vertex, channel) ?? 1) * left;
      base[base.texture ? "add" : "scale"][at] += laid;
      if (!glow) continue;
      glow.scale[at] = emissive[channel] * left;
      glow[glow.texture ? "add" : "scale"][at] += laid * strength;
    }
  }
  return { base, glow };
}
