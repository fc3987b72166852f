// Which headings and parts the list holds, as headings are opened and words are searched for.
const KINDS = { facemap: "Face maps", group: "Vertex groups" };
const FEW_ROWS = 40; // a longer list starts with its objects folded away

/** @typedef {{ title: string, parts: object[], isOpen: boolean }} Heading */
export class Outline {
  /** @type {Heading[]} */
  #headings;
  #places = new Map(); // a part's name -> { part, heading }
  #matches = null; // during a search: heading -> its parts that match
  #folded = new Set(); // the headings closed during this search

  constructor(parts) {
    const { objects } = parts;
    /** With one object, its own parts would only repeat the model's. */
    this.isByObject = objects.length > 1 || !parts.list.length;
    const kinds = Object.entries(KINDS).map(([kind, title]) => ({
      title: this.isByObject ? `${title} of all objects` : title,
      parts: parts.list.filter((part) => part.kind === kind),
      isOpen: true,
    }));
    const linksets = this.isByObject ? byLinkset(objects) : [];
    this.#headings = [...kinds.filter((heading) => heading.parts.length), ...linksets];
    for (const heading of this.#headings)
      for (const part of heading.parts) this.#places.set(part.name, { part, heading });
    for (const heading of linksets) heading.isOpen = this.#places.size <= FEW_ROWS;
  }

  /** The headings and parts to show, from the top. */
  get entries() {
    if (this.#headings.length === 1) return this.partsOf(this.#headings[0]);
    const headings = this.#matches ? [...this.#matches.keys()] : this.#headings;
    return headings.flatMap((heading) => (this.isOpen(heading) ? [heading, ...this.partsOf(heading)] : [heading]));
  }

  /** @returns {{ part: object, heading: Heading } | undefined} */
  find(name) {
    return this.#places.get(name);
  }

  partsOf(heading) {
    return this.#matches ? (this.#matches.get(heading) ?? []) : heading.parts;
  }

  isOpen(heading) {
    return this.#matches ? !this.#folded.has(heading) : heading.isOpen;
  }

  setOpen(heading, isOpen) {
    if (!this.#matches) heading.isOpen = isOpen;
    else if (isOpen) this.#folded.delete(heading);
    else this.#folded.add(heading);
  }

  /** Keep the parts that have every word in their name or their linkset's. */
  search(text) {
    const words = text.toLowerCase().match(/\S+/g);
    this.#folded.clear();
    this.#matches = words && new Map();
    for (const heading of words ? this.#headings : []) {
      const wanted = words.filter((word) => !(heading.isLinkset && heading.title.toLowerCase().includes(word)));
      const found = heading.parts.filter(({ name }) => wanted.every((word) => name.toLowerCase().includes(word)));
      if (found.length) this.#matches.set(heading, found);
    }
  }
}

function byLinkset(objects) {
  const headings = new Map();
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  for (const { name, linkset, parts } of [...objects].sort((first, second) => compare(first.name, second.name))) {
    const title = linkset || name;
    if (!headings.has(title)) headings.set(title, { title, parts: [], isLinkset: true });
    headings.get(title).parts.push(...parts);
  }
  return [...headings.values()].sort((first, second) => compare(first.title, second.title));
}
