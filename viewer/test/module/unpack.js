// Take Draco and meshopt compression off some files, and change nothing else: node unpack.js FOLDER FILE...
import { basename, join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptDecoder } from "meshoptimizer";

const [folder, ...paths] = process.argv.slice(2);
const decoders = { "draco3d.decoder": await draco.createDecoderModule(), "meshopt.decoder": MeshoptDecoder };
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(decoders);
for (const path of paths) {
  const document = await io.read(path);
  for (const extension of document.getRoot().listExtensionsUsed()) {
    if (extension.extensionName.endsWith("_compression")) extension.dispose();
  }
  await io.write(join(folder, basename(path)), document);
}
