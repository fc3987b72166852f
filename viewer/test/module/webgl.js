import { MeshBasicMaterial, WebGLRenderer, WebGLRenderTarget } from "three";

export async function startRenderer(_backend, size) {
  const [renderer, target] = [new WebGLRenderer(), new WebGLRenderTarget(size, size)];
  renderer.setRenderTarget(target);
  async function draw(scene, camera) {
    const pixels = new Uint8Array(4 * size * size);
    renderer.render(scene, camera);
    renderer.readRenderTargetPixels(target, 0, 0, size, size, pixels);
    return { pixels, calls: renderer.info.render.calls };
  }
  return { renderer, draw, backend: "WebGLRenderer", isTopFirst: false };
}

/** A material with its own code, which puts the channels of what it draws in another order. */
export function swizzling(color, order) {
  return Object.assign(new MeshBasicMaterial({ color }), {
    customProgramCacheKey: () => order,
    onBeforeCompile(shader) {
      shader.fragmentShader = shader.fragmentShader.replace(
        "#include <fog_fragment>",
        `gl_FragColor.rgb = gl_FragColor.${order};`,
      );
    },
  });
}
