// The 3D view: lights, a camera and one playing animation. It draws only when something changes.
import {
  AnimationMixer,
  Color,
  DirectionalLight,
  EventDispatcher,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  WebGLRenderer,
} from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { isPosed } from "./surface.js";

const PICTURE_PIXELS = 2048; // along the longer side

/** It sends "frame" before each drawing, and "pose" when an animation has moved the model. */
export class Stage extends EventDispatcher {
  camera = new PerspectiveCamera();
  #scene = new Scene();
  #renderer;
  #model;
  #mixer;
  #playing = false;
  #lastFrame = 0;
  #waiting = false;

  constructor(canvas) {
    super();
    this.canvas = canvas;
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#scene.environmentIntensity = 0.35;
    this.#scene.background = new Color("#3c4048");
    const lamp = new DirectionalLight("white", 1.1);
    lamp.position.set(-0.5, 0.7, 1);
    this.#scene.add(this.camera.add(lamp, lamp.target));
    this.#light();
    canvas.addEventListener("webglcontextrestored", () => this.#light()); // as after a phone's sleep
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  show(model) {
    if (this.#model) dispose(this.#model.removeFromParent());
    this.#scene.add((this.#model = model));
    model.traverse((object) => {
      if (isPosed(object)) object.frustumCulled = false; // an animation can carry it out of its bounds
      if (object.isLight) object.visible = false; // Blender's lamps are far too bright here
    });
    model.updateMatrixWorld(true);
    this.#mixer = new AnimationMixer(model);
    this.playing = false;
  }

  /** Play a clip from its start, or with none go back to the rest pose. */
  play(clip) {
    this.#mixer.stopAllAction();
    if (clip) this.#mixer.clipAction(clip).play();
    this.playing = Boolean(clip);
    this.#pose(0);
  }

  get playing() {
    return this.#playing;
  }

  set playing(playing) {
    this.#playing = playing;
    this.#lastFrame = performance.now();
    this.redraw();
  }

  redraw() {
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      this.dispatchEvent({ type: "frame" });
      if (this.#playing) {
        this.#pose((performance.now() - this.#lastFrame) / 1000);
        this.playing = true;
      }
      this.#renderer.render(this.#scene, this.camera);
    });
  }

  /** The view as it is at this call, as a PNG. */
  picture() {
    const { clientWidth, clientHeight } = this.canvas;
    const scale = PICTURE_PIXELS / Math.max(clientWidth, clientHeight);
    this.#renderer.setDrawingBufferSize(Math.round(clientWidth * scale), Math.round(clientHeight * scale), 1);
    this.#renderer.render(this.#scene, this.camera);
    const picture = new Promise((resolve) => this.canvas.toBlob(resolve));
    this.#resize();
    return picture;
  }

  #pose(seconds) {
    this.#mixer.update(seconds);
    this.#model.updateMatrixWorld();
    this.dispatchEvent({ type: "pose" });
  }

  #light() {
    const room = new PMREMGenerator(this.#renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 });
    this.#scene.environment = room.texture;
    this.redraw();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.canvas;
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.camera.aspect = clientWidth / clientHeight || 1;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }
}

/** Disposing of materials would free only their shaders, which are few, and which the next model can use. */
function dispose(model) {
  model.traverse((object) => {
    const { geometry, material } = object;
    for (const value of Object.values(material ?? {})) if (value?.isTexture) value.dispose();
    geometry?.dispose();
    object.skeleton?.dispose();
    if (object.isInstancedMesh) object.dispose();
  });
}
