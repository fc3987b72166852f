// The camera as it circles a point.
import { Box3, MathUtils, Matrix4, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FIELD_OF_VIEW = 35;
const HALF_HEIGHT = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)); // of the view, one unit away
const VIEW_FROM = new Vector3(0.3, 0.3, 1).normalize();
const VIEW_LAND_FROM = new Vector3(0.3, 0.7, 1).normalize();
const MARGIN = 1.15;
const WHEEL_SPEED = 3;
const KEY_TURN = MathUtils.degToRad(7.5);
const KEY_PAN_PIXELS = 20;
const KEY_ZOOM = 0.8;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOMS = { "+": KEY_ZOOM, "=": KEY_ZOOM, "-": 1 / KEY_ZOOM };

export class Orbit {
  /** The box and the sphere round the whole model. */
  box = new Box3();
  whole = new Sphere(new Vector3(), 1);
  #stage;
  #controls;
  #hitAt;

  /** `hitAt({ x, y })` gives what is under a place in the window, or with no place in the view's middle. */
  constructor(stage, hitAt) {
    this.#stage = stage;
    this.#hitAt = hitAt;
    this.#zoomToSurfaces(stage.canvas);
    this.#controls = Object.assign(new OrbitControls(stage.camera, stage.canvas), { zoomToCursor: true });
    this.#controls.addEventListener("change", () => this.#moved());
  }

  show(model) {
    this.box.setFromObject(model, true);
    if (!(this.box.getBoundingSphere(this.whole).radius > 0)) this.whole.set(new Vector3(), 1).getBoundingBox(this.box);
    this.#controls.minDistance = Math.min(this.whole.radius / 100, 0.2);
    this.#controls.maxDistance = this.whole.radius * 50;
  }

  /** Take the camera over where it is. */
  start() {
    this.#controls.enabled = true;
    this.#stage.camera.fov = FIELD_OF_VIEW;
    this.#pivotAt(this.#hitAt()?.point, 10);
    this.#controls.update();
    this.#moved();
  }

  stop() {
    this.#controls.enabled = false;
  }

  reset() {
    this.start();
    const { x, y, z } = this.box.getSize(new Vector3());
    const from = y < Math.min(x, z) / 2 ? VIEW_LAND_FROM : VIEW_FROM;
    this.#look(this.whole.center, from, MARGIN * this.#distanceToFitBox(from));
  }

  /** Fit a sphere in the view, from the side that it is seen from now. */
  frame({ center, radius }) {
    this.#look(center, this.#stage.camera.getWorldDirection(new Vector3()).negate(), this.#distanceToFit(radius * 1.3));
  }

  /** Circle a point from half as far, or nearer if that still shows all of a thing of that radius. */
  approach(point, radius = Infinity) {
    const away = this.#stage.camera.position.clone().sub(point); // along which nothing hides the point
    const distance = Math.min(away.length() / 2, this.#distanceToFit(radius * 3));
    this.#look(point, away.normalize(), distance);
  }

  /** @returns {boolean} Whether the key is one of ours. */
  press({ key, shiftKey }) {
    if (key in ZOOMS) {
      this.#pivotAt(this.#hitAt()?.point);
      this.#controls.dollyIn(ZOOMS[key]);
    } else if (key in ARROWS) {
      const [x, y] = ARROWS[key];
      if (shiftKey) this.#controls.pan(x * KEY_PAN_PIXELS, y * KEY_PAN_PIXELS);
      else {
        this.#controls.rotateLeft(x * KEY_TURN);
        this.#controls.rotateUp(y * KEY_TURN);
      }
    } else return false;
    return true;
  }

  /** OrbitControls closes in on its pivot's depth, which would stop short of a far house or pass a near one. */
  #zoomToSurfaces(canvas) {
    const begin = (place, speed) => {
      if (!this.#controls.enabled) return;
      this.#controls.zoomSpeed = speed;
      this.#pivotAt(this.#hitAt(place)?.point);
    };
    let firstFinger;
    canvas.addEventListener("wheel", (event) => begin(event, WHEEL_SPEED), { passive: true });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) firstFinger = event;
      else if (firstFinger) begin({ x: (firstFinger.x + event.x) / 2, y: (firstFinger.y + event.y) / 2 }, 1);
    });
  }

  /** Slide the pivot along the line of sight to the depth of a point. The picture stays as it is. */
  #pivotAt(point, otherwise = this.#controls.getDistance()) {
    const { camera } = this.#stage;
    const ahead = camera.getWorldDirection(new Vector3());
    const depth = point ? point.clone().sub(camera.position).dot(ahead) : otherwise;
    this.#controls.target.copy(camera.position).addScaledVector(ahead, Math.max(depth, this.#controls.minDistance));
  }

  #distanceToFit(radius) {
    return radius / Math.sin(Math.atan(HALF_HEIGHT * Math.min(this.#stage.camera.aspect, 1)));
  }

  #distanceToFitBox(from) {
    const toView = new Matrix4().lookAt(from, new Vector3(), this.#stage.camera.up).invert();
    const half = this.box.getSize(new Vector3()).divideScalar(2);
    const distances = Array.from({ length: 8 }, (_, corner) => {
      const signs = new Vector3(...[1, 2, 4].map((bit) => (corner & bit ? 1 : -1)));
      const { x, y, z } = signs.multiply(half).applyMatrix4(toView);
      return z + Math.max(Math.abs(x) / this.#stage.camera.aspect, Math.abs(y)) / HALF_HEIGHT;
    });
    return Math.max(...distances);
  }

  #look(target, direction, distance) {
    this.#controls.target.copy(target);
    this.#stage.camera.position.copy(target).addScaledVector(direction, Math.max(distance, this.#controls.minDistance));
    this.#controls.update();
    this.#moved();
  }

  #moved() {
    const { camera } = this.#stage;
    camera.near = this.#controls.getDistance() / 50;
    camera.far = camera.position.distanceTo(this.whole.center) + this.whole.radius * 10;
    camera.updateProjectionMatrix();
    this.#stage.redraw();
  }
}
