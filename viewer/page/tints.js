// The model's tints, with undo. Every change goes through here, and sends "change".
import { EventDispatcher } from "three";

export class Tints extends EventDispatcher {
  #parts;
  #past = [];
  #future = [];
  #gesture = null; // the part whose slider or colour is being dragged, which is one step to undo

  /** @type {Map<string, [string, number]>} */
  current = new Map();

  show(parts) {
    this.#parts = parts;
    parts.palette = {}; // which prepares the shaders now, so that the first highlight does not stall
    this.#past = [];
    this.#future = [];
    this.#gesture = null;
    this.#changed();
  }

  get palette() {
    return Object.fromEntries(this.current);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Calls for one part make one step, until `endGesture`. */
  tint(name, color, weight) {
    this.#step(() => this.#parts.tint(name, color, weight), name);
  }

  endGesture() {
    this.#gesture = null;
  }

  /** Reset a part, or with no name every part. */
  reset(name) {
    this.#step(() => this.#parts.reset(name));
  }

  apply(palette) {
    this.#step(() => (this.#parts.palette = palette));
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #step(change, gesture = null) {
    const before = this.palette;
    change();
    if (JSON.stringify(before) !== JSON.stringify(this.#parts.palette)) {
      if (gesture === null || gesture !== this.#gesture) this.#past.push(before);
      this.#gesture = gesture;
      this.#future = [];
    }
    this.#changed();
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.palette);
    this.#parts.palette = from.pop();
    this.#gesture = null;
    this.#changed();
  }

  #changed() {
    this.current = new Map(Object.entries(this.#parts.palette));
    this.dispatchEvent({ type: "change" });
  }
}
