// One panel of the controller: a kind of die, eight directions round its numeral, and a value.

import { fill, html } from "/static/lib/dom.js";
import { icon, pointer } from "./art.js";
import { KINDS, mayPoint, PANELS, VALUES } from "./dice.js";
import { words } from "./words.js";

/** The bearings in reading order, with the numeral in their middle. */
const PAD = [7, 0, 1, 6, null, 2, 5, 4, 3];

export class Panel {
  #kind = KINDS[0];
  /** The die lies on the panel once it has one. @type {string | null} */
  #direction = null;
  #value = VALUES[0];
  #spare = KINDS;
  /** Each brings one button up to date in place, so that it keeps the focus. */
  #painters = /** @type {(() => void)[]} */ ([]);

  /**
   * @param {number} index
   * @param {import("./compass.js").Compass} compass
   * @param {() => void} onChange
   */
  constructor(index, compass, onChange) {
    this.onChange = onChange;
    const pad = PAD.map((bearing) =>
      bearing === null
        ? this.#clearButton(PANELS[index], words.clear)
        : this.#directionButton(bearing, compass.direction(bearing)),
    );
    this.element = html(
      "fieldset",
      { class: "volt-panel", "aria-label": words.panel(PANELS[index]) },
      html(
        "div",
        { class: "volt-kinds" },
        KINDS.map((kind) => this.#kindButton(kind, words.kinds[kind])),
      ),
      html("div", { class: "volt-pad" }, pad),
      html(
        "div",
        { class: "volt-values" },
        VALUES.map((value) => this.#valueButton(value)),
      ),
    );
  }

  /** @returns {import("./dice.js").Die | null} */
  get die() {
    const direction = this.#direction;
    return direction ? { kind: this.#kind, direction, value: this.#value } : null;
  }

  set die(die) {
    this.#kind = die?.kind ?? KINDS[0];
    this.#direction = die?.direction ?? null;
    this.#value = die?.value ?? VALUES[0];
  }

  /** @param {string[]} spare The kinds that the other panels have left. */
  paint(spare) {
    this.#spare = spare;
    if (!spare.includes(this.#kind)) this.#kind = spare[0];
    this.element.dataset.kind = this.#kind;
    this.element.classList.toggle("set", this.#direction !== null);
    for (const paint of this.#painters) paint();
  }

  /** The kind that a tap on a direction sets: the chosen one if it can point that way. */
  #kindFor(/** @type {string} */ direction) {
    return [this.#kind, ...this.#spare].find((kind) => mayPoint(kind, direction));
  }

  /** @type {(kind: string, name: string) => HTMLElement} */
  #kindButton = (kind, name) =>
    this.#button(
      html("button", {}, name),
      () => ({ pressed: this.#kind === kind, enabled: this.#spare.includes(kind) }),
      () => {
        this.#kind = kind;
        if (!mayPoint(kind, this.#direction)) this.#direction = null;
      },
    );

  /** @type {(bearing: number, direction: string) => HTMLElement} */
  #directionButton = (bearing, direction) => {
    const button = html("button", { "aria-label": words.way(bearing, direction) });
    this.#painters.push(() => {
      const kind = this.#kindFor(direction) ?? "fire";
      if (button.dataset.kind !== kind) fill(button, icon(pointer(kind, bearing)));
      button.dataset.kind = kind;
    });
    return this.#button(
      button,
      () => ({ pressed: this.#direction === direction, enabled: !!this.#kindFor(direction) }),
      () => {
        this.#kind = this.#kindFor(direction) ?? this.#kind;
        this.#direction = this.#direction === direction ? null : direction;
      },
    );
  };

  /** @type {(value: number) => HTMLElement} */
  #valueButton = (value) =>
    this.#button(
      html("button", {}, value),
      () => ({ pressed: this.#value === value, enabled: true }),
      () => {
        this.#value = value;
      },
    );

  /** @type {(numeral: string, name: string) => HTMLElement} */
  #clearButton = (numeral, name) =>
    this.#button(
      html(
        "button",
        { class: "volt-numeral", title: name, "aria-label": `${numeral}: ${name}` },
        numeral,
      ),
      () => ({ pressed: this.#direction === null, enabled: true }),
      () => {
        this.#direction = null;
      },
    );

  /**
   * @param {HTMLElement} button
   * @param {() => {pressed: boolean, enabled: boolean}} state
   * @param {() => void} change
   */
  #button(button, state, change) {
    button.addEventListener("click", () => {
      change();
      this.onChange();
    });
    this.#painters.push(() => {
      const { pressed, enabled } = state();
      button.setAttribute("aria-pressed", `${pressed}`);
      button.toggleAttribute("disabled", !enabled);
    });
    return button;
  }
}
