// A list of any length, of which only the rows in sight exist. Tab stops at one row, and the arrows move it.
const SPARE_ROWS = 4;

export class Scroller {
  #frame;
  #make;
  #update;
  #entries = [];
  #indices = new Map();
  #rows = new Map(); // entry -> its element
  #current; // the entry that Tab stops at. Its row stays, so that scrolling cannot take the keyboard away.

  /** `make(entry)` gives a new row, and `update(entry, row)` brings one up to date. CSS sets --row, their height. */
  constructor(frame, make, update) {
    this.#frame = frame;
    this.#make = make;
    this.#update = update;
    frame.onscroll = () => this.draw();
    frame.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(frame);
  }

  show(entries) {
    this.#entries = entries;
    this.#indices = new Map(entries.map((entry, index) => [entry, index]));
    if (!this.has(this.#current)) this.#current = entries[0];
    this.draw();
  }

  has(entry) {
    return this.#indices.has(entry);
  }

  /** Scroll to an entry, by default the current one, and return its row. */
  reveal(entry = this.#current, { inMiddle = false } = {}) {
    if (!this.has(entry)) return undefined;
    this.#current = entry;
    const frame = this.#frame;
    const top = this.#indices.get(entry) * this.#rowHeight;
    const room = frame.clientHeight - this.#rowHeight;
    const nearest = Math.min(top, Math.max(frame.scrollTop, top - room));
    if (nearest !== frame.scrollTop) frame.scrollTop = inMiddle ? top - room / 2 : nearest;
    this.draw();
    return this.#rows.get(entry);
  }

  draw() {
    const height = this.#rowHeight;
    const sheet = this.#frame.firstElementChild;
    sheet.style.height = `${this.#entries.length * height}px`;
    const { scrollTop, clientHeight } = this.#frame;
    const first = Math.max(0, Math.floor(scrollTop / height) - SPARE_ROWS);
    const wanted = new Set(this.#entries.slice(first, Math.ceil((scrollTop + clientHeight) / height) + SPARE_ROWS));
    if (this.#current) wanted.add(this.#current);
    for (const [entry, row] of this.#rows) {
      if (!wanted.has(entry) && this.#rows.delete(entry)) row.remove();
    }
    let previous;
    for (const entry of [...wanted].sort((one, other) => this.#indices.get(one) - this.#indices.get(other))) {
      const row = this.#rows.get(entry) ?? this.#newRow(entry);
      if (!row.isConnected) sheet.insertBefore(row, previous ? previous.nextSibling : sheet.firstChild);
      row.style.top = `${this.#indices.get(entry) * height}px`;
      for (const control of row.children) control.tabIndex = entry === this.#current ? 0 : -1;
      this.#update(entry, (previous = row));
    }
  }

  get #rowHeight() {
    return parseFloat(getComputedStyle(this.#frame).getPropertyValue("--row"));
  }

  #newRow(entry) {
    const row = this.#make(entry);
    row.addEventListener("focusin", () => {
      this.#current = entry;
      this.draw();
    });
    this.#rows.set(entry, row);
    return row;
  }

  #press(event) {
    const page = Math.floor(this.#frame.clientHeight / this.#rowHeight);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    if (event.target.type !== "range") Object.assign(steps, { Home: -Infinity, End: Infinity });
    if (!(event.key in steps)) return;
    event.preventDefault();
    const index = Math.min(Math.max(this.#indices.get(this.#current) + steps[event.key], 0), this.#entries.length - 1);
    const row = this.reveal(this.#entries[index]);
    (row?.querySelector(`input[type=${event.target.type}]`) ?? row?.querySelector(".name"))?.focus();
  }
}
