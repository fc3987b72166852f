// The box that holds the palette as JSON. A mistake in it is named, and changes neither the text nor the tints.
import { element, isTyping, say, short, showPane } from "./dom.js";
import { closest } from "./spelling.js";

const EXAMPLE = 'One looks like {"hair": ["#aa3300", 0.9]}';
const MOST_NAMED = 3;

export class PaletteBox {
  #box = element("palette");
  #tints;
  #parts;
  #written; // the text that stands for the tints

  constructor(tints) {
    this.#tints = tints;
    tints.addEventListener("change", () => this.#write());
    this.#box.onchange = () => this.#apply();
    this.#box.oninput = ({ inputType }) => {
      this.#mark(false);
      if (/^insertFrom(Paste|Drop)/.test(inputType)) this.#apply();
    };
    this.#box.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#apply();
    };
    document.addEventListener("paste", (event) => this.#paste(event));
    element("copy").onclick = () => this.#copy();
    element("apply-rest").onclick = () => {
      this.#tints.apply(JSON.parse(this.#box.value));
      say("The palette is applied, without the names that this model lacks.");
      element("copy").focus();
    };
  }

  show(parts) {
    this.#parts = parts;
  }

  get isEdited() {
    return this.#box.value !== this.#written;
  }

  #write() {
    const lines = [...this.#tints.current].map(([name, tint]) => `  ${JSON.stringify(name)}: ${JSON.stringify(tint)}`);
    this.#box.value = this.#written = lines.length ? `{\n${lines.join(",\n")}\n}` : "{}";
    this.#mark(false);
  }

  #mark(isWrong, hasRest = false) {
    this.#box.setAttribute("aria-invalid", isWrong);
    element("apply-rest").hidden = !hasRest;
  }

  /** A whole palette replaces the text, wherever the caret is. A piece of one goes in at the caret. */
  #paste(event) {
    const text = event.clipboardData.getData("text/plain");
    const isInBox = event.target === this.#box;
    if (!text || !this.#parts?.objects.length || (!isInBox && isTyping(event))) return;
    if (isInBox && !/^\s*\{/.test(text) && this.#box.value !== "{}") return;
    event.preventDefault();
    this.#box.value = text;
    if (!this.#apply()) showPane("palette");
  }

  /** @returns {boolean} Whether the text is a palette for this model. */
  #apply(consequence = "The tints are unchanged.") {
    let palette, missing;
    try {
      palette = JSON.parse(this.#box.value);
      missing = this.#parts.missing(palette);
    } catch (error) {
      const cause = short(error.message.replace(/^JSON.parse: /, ""), 200);
      const mistake = error instanceof SyntaxError ? `The palette is not JSON: ${cause}. ${EXAMPLE}` : cause;
      this.#mark(true);
      say(`${mistake}. ${consequence}`, true);
      return false;
    }
    if (missing.length) {
      this.#mark(true, missing.length < Object.keys(palette).length);
      say(`${this.#describe(missing)} ${consequence}`, true);
      return false;
    }
    this.#tints.apply(palette);
    say("The palette is applied.");
    return true;
  }

  #describe(missing) {
    const quoted = (name) => `"${short(name)}"`;
    const named = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
      missing.slice(0, MOST_NAMED).map(quoted),
    );
    const more = missing.length > MOST_NAMED ? `, and lacks ${missing.length - MOST_NAMED} more` : "";
    const parts = [this.#parts.list, ...this.#parts.objects.map((object) => object.parts)].flat();
    const meant =
      missing.length === 1 &&
      closest(
        missing[0],
        parts.map((part) => part.name),
      );
    return `This model has no part called ${named}${more}.${meant ? ` Did you mean ${quoted(meant)}?` : ""}`;
  }

  async #copy() {
    if (!this.#apply("Nothing was copied.")) return;
    try {
      await navigator.clipboard.writeText(this.#box.value);
      say("The palette is on the clipboard.");
    } catch {
      this.#box.select();
      say("The browser refused the clipboard. The palette is selected: copy it with the keyboard.", true);
    }
  }
}
