// Tints by name, and the arithmetic of laying one over another.
import { Color } from "three";

const EXAMPLE = '["#aa3300", 0.9]';
const tintsByModel = new WeakMap();

/** What is laid on a model. Every `Parts` of that model shares it, so they all tell what is shown. */
export function tintsOf(model) {
  if (!tintsByModel.has(model)) {
    tintsByModel.set(model, { byName: new Map(), byInstance: new Map(), highlight: null, version: 0 });
  }
  return tintsByModel.get(model);
}

/** Checks each change to one map of names to tints, and then tells of it. */
export class TintEditor {
  #tints;
  #names;
  #changed;

  constructor(tints, names, changed) {
    this.#tints = tints;
    this.#names = names;
    this.#changed = changed;
  }

  tint(name, color, weight = 1) {
    this.#tints.set(known(name, this.#names), makeTint(color, weight));
    this.#changed();
  }

  reset(name) {
    if (name === undefined) this.#tints.clear();
    else this.#tints.delete(known(name, this.#names));
    this.#changed();
  }

  get palette() {
    const entry = ([name, { color, weight }]) => [name, [`#${color.getHexString()}`, weight]];
    return Object.fromEntries([...this.#tints].map(entry));
  }

  set palette(palette) {
    const entries = readPalette(palette);
    this.#tints.clear();
    for (const [name, tint] of entries) if (this.#names.has(name)) this.#tints.set(name, tint);
    this.#changed();
  }
}

export function known(name, names) {
  if (!names.has(name)) throw new RangeError(`The model has no part called ${shown(name)}`);
  return name;
}

/** `[name, tint]` for each entry, or an error that names the first mistake. */
export function readPalette(palette) {
  if (Object.prototype.toString.call(palette) !== "[object Object]") {
    throw new TypeError(`A palette looks like {"hair": ${EXAMPLE}}, not ${shown(palette)}`);
  }
  return Object.entries(palette).map(([name, entry]) => {
    if (!Array.isArray(entry) || entry.length < 1 || entry.length > 2) {
      throw new TypeError(`${shown(name)} needs a colour and a weight, such as ${EXAMPLE}, not ${shown(entry)}`);
    }
    const [color, weight = 1] = entry;
    return [name, makeTint(color, weight, ` of ${shown(name)}`)];
  });
}

export function makeTint(color, weight, whose = "") {
  if (typeof weight !== "number" || !(weight >= 0 && weight <= 1)) {
    throw new RangeError(`The weight${whose} must be a number from 0 to 1, not ${shown(weight)}`);
  }
  const target = new Color(NaN, NaN, NaN); // `set` leaves it so if it is given no colour
  if (typeof color !== "number" || color === (color & 0xffffff)) target.set(color);
  if (!Number.isFinite(target.r + target.g + target.b)) {
    throw new RangeError(`The colour${whose} must be one such as "#aa3300", not ${shown(color)}`);
  }
  return { color: target, weight, coat: [target.r * weight, target.g * weight, target.b * weight, weight] };
}

function shown(value) {
  const text = typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

// A coat is what some tints add up to: [r, g, b, cover], which shows as original * (1 - cover) + [r, g, b].

export const bareCoat = () => [0, 0, 0, 0];

/** Lay a share of the coat `top` over `coat`. */
export function lay(coat, top, share = 1) {
  const left = 1 - top[3] * share;
  for (let channel = 0; channel < 4; channel++) coat[channel] = coat[channel] * left + top[channel] * share;
}

/** With no part, the one that is the whole object, if it has that. */
export const ownPartOf = (object, part) => object.parts.find((own) => own.part === (part?.name ?? null));

/** By column, the coats of one object in one instance of a piece. */
export function coatsOf(piece, object, instance, { byName, byInstance }) {
  const ofInstance = piece.mesh.isInstancedMesh ? byInstance.get(instance) : undefined;
  return piece.parts.map((part, column) => {
    const coat = bareCoat();
    if (!part && "group" in piece.layout.columns[column]) return coat;
    const own = object && ownPartOf(object, part);
    layTints(coat, byName, part, own);
    if (ofInstance) layTints(coat, ofInstance, part, own);
    return coat;
  });
}

function layTints(coat, tints, part, own) {
  const [wideTint, ownTint] = [tints.get(part?.name), tints.get(own?.name)];
  if (wideTint) lay(coat, wideTint.coat);
  if (ownTint) lay(coat, ownTint.coat);
}

/** A vertex's `[column, weight]` for each group, in the order in which they are laid. */
export function orderedGroups({ layout, groupOrder }, vertex) {
  return layout.groupsAt(vertex).sort(([a], [b]) => groupOrder.indexOf(a) - groupOrder.indexOf(b));
}

/** Each vertex's coat, as the shaders work it out, or null if all are bare. */
export function vertexCoats(piece, instance, tints) {
  const { layout } = piece;
  const bySlot = layout.slots.map((_, slot) => coatsOf(piece, piece.objectAt(slot, instance), instance, tints));
  if (!bySlot.some((coats) => coats.some((coat) => coat[3]))) return null;
  const values = new Float32Array(4 * layout.vertexCount);
  for (let vertex = 0; vertex < layout.vertexCount; vertex++) {
    const coats = bySlot[layout.slotAt(vertex)];
    const coat = [...coats[layout.faceMapAt(vertex)]];
    for (const [column, weight] of orderedGroups(piece, vertex)) lay(coat, coats[column], weight);
    values.set(coat, 4 * vertex);
  }
  return values.some(Boolean) ? values : null;
}
