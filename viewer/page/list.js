// The list of parts: a colour, a name and a weight for each, under headings that fold.
import { Color } from "three";
import { element } from "./dom.js";
import { Outline } from "./outline.js";
import { Scroller } from "./scroller.js";

const SLICE_MILLISECONDS = 10;

const fromTemplate = (id) => element(id).content.firstElementChild.cloneNode(true);
const isHeading = (entry) => "title" in entry;

export class PartList {
  #tints;
  #handlers;
  #scroller;
  #parts;
  #outline;
  #picked; // a part's name
  #pointed;
  #measured; // the names of the parts whose original colours are known
  #timer;

  /** `handlers` are `point`, `pick` and `focus`, which each get a part's name. `point` gets null at the end. */
  constructor(tints, handlers) {
    this.#tints = tints;
    this.#handlers = handlers;
    this.#scroller = new Scroller(
      element("list"),
      (entry) => (isHeading(entry) ? this.#makeHeading(entry) : this.#makePart(entry)),
      (entry, row) => (isHeading(entry) ? this.#updateHeading(entry, row) : this.#updatePart(entry, row)),
    );
    tints.addEventListener("change", () => this.#scroller.draw());
    element("search").oninput = ({ target }) => this.#search(target.value);
    element("search").onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const first = this.#outline.entries.find((entry) => !isHeading(entry));
      this.#scroller.reveal(first)?.querySelector(".name").focus();
    };
  }

  show(parts) {
    this.#parts = parts;
    this.#outline = new Outline(parts);
    this.#picked = this.#pointed = null;
    this.#measured = new Set();
    this.#search("");
  }

  get isByObject() {
    return this.#outline.isByObject;
  }

  /** A part's mean colour as it is shown. One object's part lies under the whole model's tint, then its own. */
  colorOf(name) {
    const color = this.#parts.originalColor(name);
    this.#measured.add(name);
    const layers = [this.#outline.find(name).part.part, name].map((layer) => this.#tints.current.get(layer));
    for (const [target, weight] of layers.filter(Boolean)) color.lerp(new Color(target), weight);
    return color;
  }

  /** The name under which the list has what `Parts.inspectAt` found. */
  nameOf(found) {
    return (this.isByObject ? found?.ownPart : found?.part)?.name ?? null;
  }

  /** Outline a part's row, or its heading if that is folded. */
  point(name) {
    this.#pointed = name;
    this.#scroller.draw();
  }

  /** Mark a part's row and bring it into sight. With `takeKeyboard`, its colour is next to be changed. */
  pick(name, takeKeyboard = false) {
    this.#picked = name;
    if (name === null) return this.#scroller.draw();
    const { part, heading } = this.#outline.find(name);
    if (!this.#scroller.has(part)) {
      if (!this.#outline.partsOf(heading).includes(part)) this.#search("");
      this.#setOpen(heading, true);
    }
    const row = this.#scroller.reveal(part, { inMiddle: true });
    if (takeKeyboard) row.firstElementChild.focus();
  }

  #search(text) {
    element("search").value = text;
    this.#outline.search(text);
    const { entries } = this.#outline;
    element("no-match").hidden = entries.length > 0;
    element("list").scrollTop = 0;
    this.#scroller.show(entries);
  }

  #setOpen(heading, isOpen) {
    this.#outline.setOpen(heading, isOpen);
    this.#scroller.show(this.#outline.entries);
  }

  #makeHeading(heading) {
    const row = fromTemplate("heading");
    row.querySelector("span").textContent = row.title = heading.title;
    row.onclick = () => this.#setOpen(heading, !this.#outline.isOpen(heading));
    row.onkeydown = ({ key }) => {
      if (key === "ArrowLeft" || key === "ArrowRight") this.#setOpen(heading, key === "ArrowRight");
    };
    return row;
  }

  #updateHeading(heading, row) {
    const isOpen = this.#outline.isOpen(heading);
    const isUnder = (name) => this.#outline.find(name)?.heading === heading;
    const tinted = [...this.#tints.current.keys()].filter(isUnder).length;
    const count = this.#outline.partsOf(heading).length;
    row.firstElementChild.setAttribute("aria-expanded", isOpen);
    row.querySelector("small").textContent = tinted ? `${tinted} tinted of ${heading.parts.length}` : count;
    row.classList.toggle("pointed", !isOpen && isUnder(this.#pointed));
  }

  #makePart({ name, object, part }) {
    const row = fromTemplate("part");
    const [color, label, weight, reset] = row.children;
    const { point, pick, focus } = this.#handlers;
    label.firstChild.textContent = part ? object : "";
    label.lastChild.textContent = part ? `/${part}` : name;
    label.title = name;
    color.setAttribute("aria-label", `Colour of ${name}`);
    weight.setAttribute("aria-label", `Weight of ${name}`);
    reset.setAttribute("aria-label", `Reset ${name}`);
    color.oninput = () => this.#tints.tint(name, color.value, weight.valueAsNumber);
    weight.oninput = () => this.#tints.tint(name, this.#swatchOf(name), weight.valueAsNumber);
    row.onchange = () => this.#tints.endGesture();
    reset.onclick = () => {
      color.focus(); // since this button is about to go
      this.#tints.reset(name);
    };
    // Only the name highlights its part, since a highlight would hide the colour being chosen.
    label.onpointerenter = label.onfocus = () => point(name);
    label.onpointerleave = (event) => event.pointerType === "touch" || point(null);
    label.onblur = () => point(null);
    label.onclick = ({ detail }) => {
      pick(name);
      if (detail !== 1) focus(name); // a double click, or Enter
    };
    row.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Delete") this.#tints.reset(name);
      if (key.toLowerCase() === "f" && !ctrlKey && !metaKey) focus(name);
    };
    return row;
  }

  #updatePart(part, row) {
    const [color, , weight] = row.children;
    const tint = this.#tints.current.get(part.name);
    const hex = (tint || this.#measured.has(part.name)) && this.#swatchOf(part.name);
    if (!hex) this.#timer ??= setTimeout(() => this.#measureRows());
    else if (color.value !== hex) color.value = hex;
    weight.value = tint?.[1] ?? 1;
    row.classList.toggle("unmeasured", !hex);
    row.classList.toggle("tinted", Boolean(tint));
    row.classList.toggle("picked", part.name === this.#picked);
    row.classList.toggle("pointed", part.name === this.#pointed);
  }

  #swatchOf(name) {
    return this.#tints.current.get(name)?.[0] ?? `#${this.colorOf(name).getHexString()}`;
  }

  /** Finding a colour takes a pass over the part's meshes, so a few are found at a time while the list scrolls. */
  #measureRows() {
    const end = performance.now() + SLICE_MILLISECONDS;
    for (const { title } of element("list").querySelectorAll(".unmeasured .name")) {
      this.colorOf(title);
      if (performance.now() > end) break;
    }
    this.#timer = null;
    this.#scroller.draw();
  }
}
