// Draws the table from the latest update, and turns taps into actions.

import { fill, html } from "/static/lib/dom.js";
import { hands, map, market, row } from "./areas.js";
import { Choice } from "./choice.js";
import { flyAll, spots } from "./flights.js";
import { picture } from "./picture.js";
import { buttons, headline, hint, tray } from "./prompt.js";
import { splitter } from "./split.js";
import { eventWords } from "./story.js";
import { words } from "./words.js";

/** @typedef {import("/static/lib/board-contract.js").Update} Update */

/** The events that a hand goes on showing as its seat's last move. */
const MOVES = new Set([
  "gem-dug",
  "gem-sold",
  "gem-destroyed",
  "support-bought",
  "market-refreshed",
]);

export class Table {
  /** @type {Update | null} */
  #update = null;
  #choice = new Choice([], false);
  /** @type {ReturnType<typeof splitter>} */
  #split = null;
  /** The text of the last thing that was tapped. */
  #reading = "";
  #sending = false;
  /** @type {Update["events"]} */
  #lastMoves = [];

  #picture = picture();
  #round = html("span", { class: "mine-map-round" });
  #headline = html("strong");
  #hint = html("span");
  #buttons = html("div", { class: "mine-map-buttons" });
  #answers = html("div", { class: "mine-map-answers" });
  #prompt = html(
    "div",
    { class: "mine-map-prompt", tabindex: -1 },
    this.#round,
    html("p", { role: "status" }, this.#headline, this.#hint),
    this.#buttons,
    this.#answers,
  );
  #areas = html("div", { class: "mine-map-areas" });
  #sky = html("div", { class: "mine-map-sky", "aria-hidden": "true" });
  #fitter = new ResizeObserver(() => this.#fit());

  /**
   * @param {HTMLElement} root
   * @param {import("/static/lib/board-contract.js").Host} host
   */
  constructor(root, host) {
    this.root = root;
    this.host = host;
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Escape") this.#cancel();
    };
    const attributes = { class: `mine-map mine-map-${host.mode}`, onkeydown };
    this.element = html("div", attributes, this.#prompt, this.#areas, this.#sky);
    root.append(this.element);
    if (host.mode === "overlay") {
      this.#fitter.observe(root);
      this.#fitter.observe(this.element);
    }
  }

  /**
   * @param {Update} update
   * @param {number} speed
   */
  async show(update, speed) {
    const moving = speed > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const before = moving ? spots(this.element) : null;
    // A refusal or a pause leaves the position as it was, and so the player's taps too.
    const position = (/** @type {Update | null} */ one) =>
      JSON.stringify([{ ...one?.view, deadline_ms: 0 }, one?.legal.length, one?.names]);
    if (position(update) !== position(this.#update)) {
      const actions = this.host.mode === "play" ? update.legal.map(({ action }) => action) : [];
      this.#choice = new Choice(actions, update.view.pending.length > 0);
      this.#split = splitter(actions, update.names);
      this.#reading = "";
      this.#sending = false;
      this.#noteMoves(update, speed);
    }
    this.#update = update;
    this.#draw();
    if (before && !document.hidden)
      await flyAll(this.element, this.#sky, before, update.events, speed);
    else this.#land();
  }

  destroy() {
    this.#land();
    this.#fitter.disconnect();
    this.element.remove();
  }

  #land() {
    for (const flight of this.#sky.getAnimations({ subtree: true })) flight.cancel();
  }

  /** An overlay has a fixed box, so the desktop's layout is scaled into it. */
  #fit() {
    const { root, element } = this;
    const scale = Math.min(
      root.clientWidth / element.offsetWidth,
      root.clientHeight / element.offsetHeight,
    );
    element.style.scale = `${scale}`;
  }

  /**
   * @param {Update} update
   * @param {number} speed
   */
  #noteMoves({ events }, speed) {
    if (!speed) this.#lastMoves = [];
    for (const event of events.filter(({ code }) => MOVES.has(code))) {
      this.#lastMoves[event.values.seat] = event;
    }
  }

  /** @param {import("./pieces.js").Thing} thing */
  #tap({ key, id, text = "" }) {
    const outcome = this.#sending ? "nothing" : this.#choice.tap({ key, id });
    const only = this.#choice.only;
    this.#reading = outcome === "nothing" || only ? text : "";
    if (outcome === "added" && only && !text) this.#send(only);
    else this.#draw();
  }

  #cancel() {
    this.#choice.taps = [];
    this.#reading = "";
    this.#draw();
  }

  /** Until the position changes or the action is refused, a second tap must not act again. */
  async #send(/** @type {string} */ action) {
    if (this.#sending) return;
    const choice = this.#choice;
    this.#sending = true;
    this.#draw();
    const { accepted } = await this.host.act(action);
    if (accepted || choice !== this.#choice) return;
    this.#sending = false;
    this.#cancel();
  }

  #draw() {
    if (!this.#update) return;
    const { view, names } = this.#update;
    const { seat } = this.host;
    const choice = this.#choice;
    /** @type {import("./pieces.js").Scene} */
    const scene = {
      view,
      names,
      seat,
      choice,
      next: choice.next,
      tap: (thing) => this.#tap(thing),
    };
    const lastMoves = this.#lastMoves.map((event) => eventWords(event, names));
    const focused = this.element.contains(document.activeElement) ? document.activeElement : null;

    this.element.setAttribute("aria-busy", `${this.#sending}`);
    this.#prompt.classList.toggle("asking", choice.actions.length > 0);
    setText(this.#round, words.round(view.round));
    setText(this.#headline, headline(scene));
    setText(this.#hint, this.#reading || hint(scene));
    const send = (/** @type {string} */ action) => this.#send(action);
    fill(this.#buttons, buttons(scene, this.#split, { send, cancel: () => this.#cancel() }));
    fill(this.#answers, this.#split?.element, tray(scene));
    fill(
      this.#areas,
      row(scene),
      market(scene),
      hands(scene, lastMoves),
      map(scene, this.#picture),
    );

    if (focused && focused !== document.activeElement) {
      const twin = this.element.querySelector(`[data-id="${focused.getAttribute("data-id")}"]`);
      /** @type {HTMLElement} */ (twin ?? this.#prompt).focus({ preventScroll: true });
    }
  }
}

/** Leaves unchanged text alone, or a screen reader would read it out again. */
function setText(/** @type {HTMLElement} */ element, /** @type {string} */ text) {
  if (element.textContent !== text) element.textContent = text;
}
