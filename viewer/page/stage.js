// The 3D view: lights, an orbiting camera and one playing animation. It draws only when something changes.
import {
  AnimationMixer,
  Box3,
  Color,
  DirectionalLight,
  PerspectiveCamera,
  PMREMGenerator,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

const VIEW_FROM = new Vector3(0.3, 0.3, 1).normalize();

export class Stage {
  #scene = new Scene();
  #camera = new PerspectiveCamera(35);
  #renderer;
  #controls;
  #model;
  #mixer;
  #playing = false;
  #lastFrame = 0;
  #waiting = false;

  constructor(canvas) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.addEventListener("change", () => this.redraw());
    const room = new PMREMGenerator(this.#renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 });
    this.#scene.environment = room.texture;
    this.#scene.environmentIntensity = 0.35;
    this.#scene.background = new Color("#3c4048");
    const lamp = new DirectionalLight("white", 1.1);
    lamp.position.set(-0.5, 0.7, 1);
    this.#scene.add(this.#camera.add(lamp, lamp.target));
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  show(model) {
    if (this.#model) dispose(this.#model.removeFromParent());
    this.#scene.add((this.#model = model));
    model.traverse((object) => {
      object.frustumCulled = false; // an animation can carry a mesh out of its bounds
      if (object.isLight) object.visible = false; // Blender's lamps are far too bright here
    });
    this.#mixer = new AnimationMixer(model);
    this.#playing = false;
    this.#frame(model);
  }

  /** Play a clip from its start, or with none go back to the rest pose. */
  play(clip) {
    this.#mixer.stopAllAction();
    if (clip) this.#mixer.clipAction(clip).play();
    this.playing = Boolean(clip);
  }

  get playing() {
    return this.#playing;
  }

  set playing(playing) {
    this.#playing = playing;
    this.#lastFrame = performance.now();
    this.redraw();
  }

  rayThrough({ offsetX, offsetY, target }) {
    const point = new Vector2((2 * offsetX) / target.clientWidth - 1, 1 - (2 * offsetY) / target.clientHeight);
    const raycaster = new Raycaster();
    raycaster.setFromCamera(point, this.#camera);
    return raycaster;
  }

  redraw() {
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      if (this.#playing) {
        const now = performance.now();
        this.#mixer.update((now - this.#lastFrame) / 1000);
        this.#lastFrame = now;
        this.redraw();
      }
      this.#renderer.render(this.#scene, this.#camera);
    });
  }

  #frame(model) {
    model.updateMatrixWorld(true);
    const bounds = new Box3().setFromObject(model, true).getBoundingSphere(new Sphere());
    const radius = bounds.radius > 0 ? bounds.radius : 1;
    const camera = this.#camera;
    const halfAngle = Math.atan(Math.tan((camera.fov * Math.PI) / 360) * Math.min(camera.aspect, 1));
    camera.position.copy(bounds.center).addScaledVector(VIEW_FROM, radius / Math.sin(halfAngle));
    Object.assign(camera, { near: radius / 100, far: radius * 100 }).updateProjectionMatrix();
    this.#controls.maxDistance = radius * 50;
    this.#controls.target.copy(bounds.center);
    this.#controls.update();
    this.redraw();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.#camera.aspect = clientWidth / clientHeight || 1;
    this.#camera.updateProjectionMatrix();
    this.redraw();
  }
}

function dispose(model) {
  model.traverse(({ geometry, material }) => {
    for (const value of Object.values(material ?? {})) if (value?.isTexture) value.dispose();
    material?.dispose();
    geometry?.dispose();
  });
}
