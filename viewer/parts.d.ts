import type { Box3, Color, ColorRepresentation, Intersection, Object3D, Raycaster } from "three";

export interface Part {
  /** Unique in the model. A group named like a face map gets " (group)" added. */
  readonly name: string;
  readonly kind: "facemap" | "group";
}

/** One object's share of a part, such as "Roof/Face 1", or the whole of an object that has no parts, such as "Rock". */
export interface OwnPart {
  readonly name: string;
  readonly kind: Part["kind"] | "object";
  /** The model-wide name, such as "Face 1", or null for a whole object. */
  readonly part: string | null;
  readonly object: string;
}

/** What was one object in Blender. */
export interface ModelObject {
  /** Unique in the model. A name that comes twice gets " (2)" added. */
  readonly name: string;
  readonly linkset: string;
  readonly parts: readonly OwnPart[];
}

export interface Hit {
  object: ModelObject;
  linkset: string;
  /** The face map there, or else the group that weighs most there. */
  part: Part | null;
  ownPart: OwnPart | null;
  /** The index in an InstancedMesh. */
  instance: number | null;
  intersection: Intersection;
}

/** Each tinted part's name to its ["#rrggbb", weight]. */
export type Palette = Record<string, [string, number]>;

/** A palette to assign. A weight that is left out is 1. */
export type PaletteInput = Readonly<Record<string, readonly [color: ColorRepresentation, weight?: number]>>;

/** What GLTFLoader or useGLTF gives. */
export interface LoadedFile {
  scene?: Object3D;
  asset?: { extras?: unknown };
}

/** Names are those of `list`, or of an object's `parts`, whose tints are laid over the model-wide ones. */
export interface Tints {
  /**
   * Blend a part from its original colours toward a target. This replaces the part's earlier tint.
   * @param weight 0 is the original and 1, the default, is the target. A group's own weights multiply it.
   * @throws {RangeError} For an unknown name, or a bad colour or weight.
   */
  tint(name: string, color: ColorRepresentation, weight?: number): void;

  /** Take off one tint, or with no name all of them. */
  reset(name?: string): void;

  /**
   * All the tints. Assigning replaces them, and skips names that the model lacks.
   * @throws {TypeError | RangeError} For a malformed palette, which changes nothing.
   */
  get palette(): Palette;
  set palette(palette: PaletteInput);
}

export interface Parts extends Tints {}

/** The parts of one copy of a model. Meshes that use the same name make one part. */
export class Parts {
  /**
   * @param model `gltf.scene`, a clone of it, or meshes made from its geometry. A clone starts untinted.
   * @param file Where to look for names that an optimiser or gltfjsx has taken off the model.
   */
  constructor(model: Object3D, file?: LoadedFile);

  /** Face maps, then vertex groups, which is also the order in which tints are laid. */
  readonly list: Part[];

  readonly objects: ModelObject[];

  has(name: string): boolean;

  /** The names in a palette that the model lacks. A malformed one throws, as when it is assigned. */
  missing(palette: PaletteInput): string[];

  /** The tints of one instance in each of the model's InstancedMeshes. They are laid over the model's. */
  instance(index: number): Tints;

  /** Mark one part or object, over its tints, or with null none. It is no part of the palette. */
  highlight(target: string | ModelObject | null | undefined, color?: ColorRepresentation, weight?: number): void;

  /** The part at the nearest point where a ray meets the model. */
  pick(raycaster: Raycaster): Part | null;

  /** Like `pick`, for a game that casts its own ray through the whole scene. */
  at(intersection?: Intersection): Part | null;

  /** All that is at the nearest point where a ray meets the model, whether or not a part is. */
  inspect(raycaster: Raycaster): Hit | null;

  /** Like `inspect`, for a game that casts its own ray. */
  inspectAt(intersection?: Intersection): Hit | null;

  /** The mean of a part's untinted colour over its area, with its texture and vertex colours. */
  originalColor(name: string): Color;

  /** A box in the world that holds a part or an object. */
  bounds(target: string | ModelObject): Box3;

  /**
   * Linear (r, g, b, cover) for each vertex of a mesh, which shows as original * (1 - cover) + (r, g, b).
   * @returns null if nothing there is tinted.
   */
  vertexTints(mesh: Object3D, instance?: number): Float32Array | null;

  /** Take off every tint, free the tables on the GPU, and leave the materials as they were. */
  dispose(): void;
}
