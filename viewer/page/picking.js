// The part that is pointed at and the one that is picked, kept alike on the model and in the list.
import { element, say, short, showPane } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { PartList } from "./list.js";

const HIGHLIGHT = "#3d9bff";
const HIGHLIGHT_ON_BLUE = "#ffc400";
const HIGHLIGHT_WEIGHT = 0.4;

export class Picking {
  #stage;
  #navigation;
  #list;
  #parts;
  #pointed = null; // a part's name
  #picked = null; // { name, object, point }, of which any may be missing

  constructor(stage, navigation, tints) {
    this.#stage = stage;
    this.#navigation = navigation;
    this.#list = new PartList(tints, {
      point: (name) => this.point(name),
      pick: (name) => this.#pick({ name }),
      focus: (name) => this.#focus({ name }),
    });
    watchGestures(stage.canvas, {
      point: (place) => this.#hover(place),
      click: (place) => this.pickAt(place),
      doubleClick: (place) => this.#focus(this.#find(place)),
    });
    tints.addEventListener("change", () => this.point(null));
    // A finger never leaves as a mouse does, so its highlight lasts until the next touch.
    document.addEventListener("pointerdown", ({ pointerType }) => pointerType === "touch" && this.point(null));
    element("focus").onclick = () => this.focusOnPicked();
  }

  show(parts) {
    this.#parts = parts;
    this.#pointed = this.#picked = null;
    this.#list.show(parts);
  }

  /** Highlight a part, or with null none. */
  point(name) {
    if (name === this.#pointed) return;
    this.#pointed = name;
    const color = name !== null && this.#isBlue(name) ? HIGHLIGHT_ON_BLUE : HIGHLIGHT;
    this.#parts.highlight(name, color, HIGHLIGHT_WEIGHT);
    this.#list.point(name);
    this.#stage.redraw();
  }

  /** Pick what is under a place in the window, or with no place what the keyboard has in the view's middle. */
  pickAt(place) {
    if (!this.#parts) return;
    const found = this.#find(place);
    this.#pick(found, !place);
    this.point(found.name);
    if (!found.label) say("There is no part there.");
    else say(`That is ${found.label}.${found.name ? "" : " It has no part there."}`);
  }

  /** The keyboard has moved the camera, so its next F means what is now in the middle. */
  forget() {
    this.#picked = null;
    this.#hover(null);
  }

  focusOnPicked() {
    this.#focus(this.#picked ?? this.#find());
  }

  #isBlue(name) {
    const { r, g, b } = this.#list.colorOf(name);
    return b > 1.5 * r && b > 0.7 * g;
  }

  #find(place) {
    const hit = this.#navigation.hitAt(place);
    const found = hit && this.#parts.inspectAt(hit);
    if (!found) return { name: null, label: "", point: hit?.point };
    const name = this.#list.nameOf(found);
    const { object, linkset } = found;
    const within = (this.#list.isByObject || !name) && linkset !== object.name ? ` in ${short(linkset)}` : "";
    return { name, object, label: short(name ?? object.name) + within, point: hit.point };
  }

  #hover(place) {
    if (!this.#parts) return;
    const { name = null, label = "" } = place ? this.#find(place) : {};
    if (place || !element("list").querySelector(".name:hover")) this.point(name); // the list may have taken over
    Object.assign(element("label"), { textContent: label, hidden: !label });
  }

  #pick(found, takeKeyboard) {
    this.#picked = found.name || found.point ? found : null;
    if (found.name) showPane("parts");
    this.#list.pick(found.name, takeKeyboard);
  }

  #focus({ name, object, point }) {
    const box = name || object ? this.#parts.bounds(name ?? object) : undefined;
    if (point) this.#navigation.approach(point, box);
    else if (box && !box.isEmpty()) this.#navigation.frame(box);
    else say(box ? `${short(name)} has no faces.` : "There is nothing there to focus on.");
  }
}
