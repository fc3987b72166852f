// The camera as a person's eyes. Lengths are in metres. Walls do not stop it, since no door opens here.
import { Euler, MathUtils, Raycaster, Vector3 } from "three";

const FIELD_OF_VIEW = 60;
const EYE_HEIGHT = 1.7;
const STEP_HEIGHT = 0.8;
const STRIDE = 0.4;
const STEEPEST_SLOPE = 10; // up for each metre along. Anything steeper is a wall.
const STANDING_BACK = 2;
const SPEED = 4;
const RUNNING = 4; // times as fast
const TURN_SPEED = 1.6; // radians a second
const WHEEL_METRES = 0.02; // for each pixel
const LONGEST_FRAME = 0.25; // seconds
const STEEPEST_LOOK = 1.5;
const UP = new Vector3(0, 1, 0);
const DOWN = new Vector3(0, -1, 0);

// By the key's place, so that W A S D lie together on any keyboard.
const KEYS = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  KeyD: "right",
  ArrowLeft: "turnLeft",
  ArrowRight: "turnRight",
  KeyE: "up",
  PageUp: "up",
  KeyC: "down",
  PageDown: "down",
  KeyR: "lookUp",
  KeyV: "lookDown",
};

export class Walk {
  active = false;
  #stage;
  #hit;
  #feet = new Vector3();
  #facing = new Euler(0, 0, 0, "YXZ");
  #held = new Set();
  #running = false;
  #flying = false;
  #lastMove = 0;

  /** `hit(raycaster)` gives where a ray meets the model. `pad` holds a button for each move. */
  constructor(stage, hit, pad) {
    this.#stage = stage;
    this.#hit = hit;
    stage.addEventListener("frame", () => this.#advance());
    addEventListener("keyup", (event) => this.#key(event, false));
    addEventListener("blur", () => this.#held.clear());
    for (const button of pad.children) {
      button.onpointerdown = () => this.#hold(button.dataset.move, true);
      button.onpointerup = button.onpointerleave = () => this.#hold(button.dataset.move, false);
      button.oncontextmenu = (event) => event.preventDefault(); // which a long press would open
    }
    this.#followPointer(stage.canvas);
  }

  /** Stand a little way from a point, facing it. */
  start(point, wholeModel) {
    const { camera } = this.#stage;
    this.active = true;
    this.#flying = false;
    this.#facing.setFromQuaternion(camera.quaternion).x = 0;
    this.#feet.copy(point).addScaledVector(this.#onLevel(0, 1), -STANDING_BACK);
    this.#feet.y = this.#ground(STANDING_BACK) ?? point.y;
    Object.assign(camera, { fov: FIELD_OF_VIEW, near: 0.2, far: wholeModel.radius * 4 + 100 }).updateProjectionMatrix();
    this.#place();
  }

  stop() {
    this.active = false;
    this.#held.clear();
  }

  /** @returns {boolean} Whether the key is one of ours. */
  press(event) {
    return this.#key(event, true);
  }

  #key({ code, shiftKey }, isDown) {
    if (code in KEYS) this.#hold(KEYS[code], isDown);
    this.#running = shiftKey;
    return code in KEYS;
  }

  #hold(move, isDown) {
    if (!this.active) return;
    this.#advance(); // so that a tap between two frames counts
    if (isDown) this.#held.add(move);
    else this.#held.delete(move);
    this.#stage.redraw();
  }

  #followPointer(canvas) {
    let last;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.active || !event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    canvas.addEventListener("lostpointercapture", () => (last = null));
    canvas.addEventListener("pointermove", (event) => {
      if (!this.active || event.pointerId !== last?.pointerId) return;
      const perPixel = MathUtils.degToRad(FIELD_OF_VIEW) / canvas.clientHeight;
      this.#turn((event.x - last.x) * perPixel, (event.y - last.y) * perPixel);
      this.#place();
      last = event;
    });
    const roll = (event) => {
      if (!this.active) return;
      event.preventDefault();
      this.#move(this.#onLevel(0, -event.deltaY * WHEEL_METRES));
      this.#place();
    };
    canvas.addEventListener("wheel", roll, { passive: false });
  }

  #advance() {
    const seconds = Math.min((performance.now() - this.#lastMove) / 1000, LONGEST_FRAME);
    this.#lastMove = performance.now();
    if (!this.#held.size) return;
    const axis = (more, less) => this.#held.has(more) - this.#held.has(less);
    const metres = SPEED * (this.#running ? RUNNING : 1) * seconds;
    const angle = TURN_SPEED * seconds;
    this.#turn(axis("turnLeft", "turnRight") * angle, axis("lookUp", "lookDown") * angle);
    this.#move(this.#onLevel(axis("right", "left"), axis("forward", "back")).setLength(metres));
    if (axis("up", "down")) this.#rise(axis("up", "down") * metres);
    this.#place();
  }

  #turn(left, up) {
    this.#facing.y += left;
    this.#facing.x = MathUtils.clamp(this.#facing.x + up, -STEEPEST_LOOK, STEEPEST_LOOK);
  }

  #onLevel(right, forward) {
    return new Vector3(right, 0, -forward).applyAxisAngle(UP, this.#facing.y);
  }

  /** In strides, so that a slow frame cannot carry the feet under a slope. */
  #move(way) {
    const strides = Math.ceil(way.length() / STRIDE);
    const stride = way.clone().divideScalar(strides);
    for (let count = 0; count < strides; count++) {
      const reach = STEP_HEIGHT + (this.#meetsSlope(stride) ? STRIDE * STEEPEST_SLOPE : 0);
      this.#feet.add(stride);
      const ground = this.#ground(reach) ?? this.#feet.y;
      this.#feet.y = this.#flying ? Math.max(ground, this.#feet.y) : ground;
    }
  }

  /** Whether ground too steep to step onto is ahead. Unlike a wall, it is further away a little higher up. */
  #meetsSlope(stride) {
    const distanceAt = (height) => {
      const from = this.#feet.clone().addScaledVector(UP, height);
      return (
        this.#hit(new Raycaster(from, stride.clone().normalize(), 0, stride.length() + STRIDE))?.distance ?? Infinity
      );
    };
    const [rise, distance] = [0.001, distanceAt(STEP_HEIGHT)];
    return distance <= stride.length() && distanceAt(STEP_HEIGHT + rise) - distance > rise / STEEPEST_SLOPE;
  }

  #rise(metres) {
    const ground = this.#ground(STEP_HEIGHT) ?? -Infinity;
    this.#feet.y = Math.max(this.#feet.y + metres, ground);
    this.#flying = this.#feet.y > ground;
  }

  /** The height of the first surface under a point that is `reach` above the feet. */
  #ground(reach) {
    return this.#hit(new Raycaster(this.#feet.clone().addScaledVector(UP, reach), DOWN))?.point.y;
  }

  #place() {
    const { camera } = this.#stage;
    camera.position.copy(this.#feet).y += EYE_HEIGHT;
    camera.quaternion.setFromEuler(this.#facing);
    this.#stage.redraw();
  }
}
