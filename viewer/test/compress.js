// Write gallery.glb, in the folder named on the command line, in the other forms that the page opens.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { draco, meshopt, textureCompress } from "@gltf-transform/functions";
import draco3d from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer";
import sharp from "sharp";

const inFolder = (name) => join(process.argv[2], name);
await MeshoptEncoder.ready;
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ "draco3d.encoder": await draco3d.createEncoderModule(), "meshopt.encoder": MeshoptEncoder });
const gallery = async (...steps) => (await io.read(inFolder("gallery.glb"))).transform(...steps);

const webp = textureCompress({ encoder: sharp, targetFormat: "webp", lossless: true });
await io.write(inFolder("meshopt.glb"), await gallery(webp, meshopt({ encoder: MeshoptEncoder })));
await io.write(inFolder("draco.glb"), await gallery(draco()));

const { json, resources } = await io.writeJSON(await gallery());
for (const entry of [...json.buffers, ...json.images]) {
  entry.uri = `data:${entry.mimeType ?? "application/octet-stream"};base64,${Buffer.from(resources[entry.uri]).toString("base64")}`;
}
// A second scene, which three.js would finish last.
json.scenes.push({ nodes: json.scenes[0].nodes });
await writeFile(inFolder("embedded.gltf"), JSON.stringify(json));
