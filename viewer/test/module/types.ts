// A game's use of the module, which tsc must accept, and mistakes that it must refuse.
import { type Hit, type Palette, Parts } from "primwright-viewer";
import { Parts as NodeParts } from "primwright-viewer/webgpu";
import { type Box3, Color, Raycaster } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

declare const gltf: GLTF;
const parts: Parts = new NodeParts(gltf.scene, gltf);
parts.tint("hair", new Color("red"), 0.5);
parts.palette = { hair: ["#aa3300", 0.9], skin: [0xc68642] };
const saved: Palette = parts.palette;
parts.instance(3).palette = saved;
const hit: Hit | null = parts.inspect(new Raycaster());
parts.highlight(hit?.ownPart?.name ?? hit?.object);
export const box: Box3 = parts.bounds(parts.objects[0]);
export const swatch: string = parts.originalColor(parts.list[0].name).getStyle();

// @ts-expect-error
parts.tint("hair");
// @ts-expect-error
parts.palette = { hair: "#aa3300" };
// @ts-expect-error
parts.pick(new Raycaster()).name;
// @ts-expect-error
new Parts(gltf);
