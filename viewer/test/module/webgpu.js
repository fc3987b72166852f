import { output, vec4 } from "three/tsl";
import { MeshBasicNodeMaterial, RenderTarget, WebGPURenderer } from "three/webgpu";

export async function startRenderer(backend, size) {
  const [renderer, target] = [new WebGPURenderer({ forceWebGL: backend !== "WebGPU" }), new RenderTarget(size, size)];
  await renderer.init();
  renderer.setRenderTarget(target);
  async function draw(scene, camera) {
    renderer.info.reset();
    renderer.render(scene, camera);
    const calls = renderer.info.render.drawCalls;
    return { pixels: await renderer.readRenderTargetPixelsAsync(target, 0, 0, size, size), calls };
  }
  const isWebGPU = Boolean(renderer.backend.isWebGPUBackend);
  return { renderer, draw, backend: isWebGPU ? "WebGPU" : "WebGL 2", isTopFirst: isWebGPU };
}

/** A material with its own nodes, which put the channels of what it draws in another order. */
export const swizzling = (color, order) => new MeshBasicNodeMaterial({ color, outputNode: vec4(output[order], 1) });
