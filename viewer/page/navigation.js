// Getting about: it hands the camera to the orbit or to the walk, and finds what is under a place in the view.
import { Raycaster, Sphere, Vector2, Vector3 } from "three";
import { element, say } from "./dom.js";
import { Orbit } from "./orbit.js";
import { Surface } from "./surface.js";
import { Walk } from "./walk.js";

const SMALLEST_PLACE = 8; // metres in radius. One stands before a smaller model, and not on it.

export class Navigation {
  #stage;
  #orbit;
  #walk;
  #surface;

  constructor(stage) {
    this.#stage = stage;
    this.#orbit = new Orbit(stage, (place) => this.hitAt(place));
    this.#walk = new Walk(stage, (raycaster) => this.#surface.hit(raycaster), element("pad"));
    stage.addEventListener("pose", () => this.#surface.poseChanged());
    element("home").onclick = () => this.reset();
    element("walk").onclick = () => {
      if (this.#walk.active) this.#stopWalking();
      else this.#startWalking();
      stage.canvas.focus();
    };
  }

  show(model) {
    this.#surface?.dispose();
    this.#surface = new Surface(model);
    this.#orbit.show(model);
    this.reset();
    element("camera").hidden = false;
  }

  /** What is under a place in the window, or with no place in the view's middle. */
  hitAt(place) {
    const { canvas, camera } = this.#stage;
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const point = place
      ? new Vector2((2 * (place.x - x)) / width - 1, 1 - (2 * (place.y - y)) / height)
      : new Vector2();
    const raycaster = new Raycaster();
    camera.updateMatrixWorld();
    raycaster.setFromCamera(point, camera);
    raycaster.near = camera.near;
    return this.#surface?.hit(raycaster);
  }

  reset() {
    this.#stopWalking();
    this.#orbit.reset();
  }

  /** Go to a point of the model. `box` is round the part that it is on, if any. */
  approach(point, box) {
    if (this.#walk.active) this.#walk.start(point, this.#orbit.whole);
    else this.#orbit.approach(point, box?.getBoundingSphere(new Sphere()).radius);
  }

  frame(box) {
    this.#stopWalking();
    this.#orbit.frame(box.getBoundingSphere(new Sphere()));
  }

  /** @returns {boolean} Whether the key is one of ours. */
  press(event) {
    if (event.key === "Home") this.reset();
    else if (event.key === "Escape" && this.#walk.active) this.#stopWalking();
    else if (event.code === "KeyW" && !this.#walk.active) this.#startWalking();
    else return (this.#walk.active ? this.#walk : this.#orbit).press(event);
    return true;
  }

  #startWalking() {
    const { whole, box } = this.#orbit;
    const { camera } = this.#stage;
    const toCamera = camera.position.clone().sub(whole.center).setY(0).setLength(whole.radius);
    const edge = new Vector3().addVectors(whole.center, toCamera).setY(box.min.y);
    const middle = whole.radius > SMALLEST_PLACE && this.hitAt()?.point;
    this.#orbit.stop();
    this.#walk.start(middle || edge, whole);
    this.#showMode();
    if (element("pad").offsetParent) say("Drag to look round. Double-tap to go there.");
    else say("Walk with W A S D, the arrows or the wheel, and drag to look round. Double-click a spot to go there.");
  }

  #stopWalking() {
    if (!this.#walk.active) return;
    this.#walk.stop();
    this.#orbit.start();
    this.#showMode();
    say("");
  }

  #showMode() {
    element("walk").setAttribute("aria-pressed", this.#walk.active);
    element("pad").hidden = !this.#walk.active;
  }
}
