// Plays updates on the arena, one after another. Only animations queue here, never input.

import { svg } from "/static/lib/dom.js";
import { at, burst, CELL, label, laser } from "./art.js";
import { STEPS } from "./compass.js";
import { PANELS, revealedProgram } from "./dice.js";

/** @typedef {import("/static/lib/board-contract.js").Update} Update */

/**
 * The moment of a round that is on the screen.
 * @typedef {object} Moment
 * @property {any} view The update's before, changed by the events so far.
 * @property {number | null} panel The one that is running.
 * @property {number | null} seat Whose die is running.
 */

const STEP_MS = 110;
const BEAT_MS = 380;
const MAX_ROUNDS_BEHIND = 2;

/** @type {(update: Update) => boolean} */
const runsDice = (update) => update.events.some((event) => event.code === "revealed");

export class Playback {
  /** @type {{update: Update, speed: number}[]} */
  #queue = [];
  #rest = Promise.resolve();
  #speed = 1;
  #wake = () => {};
  /** @type {any} */
  #view = null;
  /** Null while no dice are running. @type {Moment | null} */
  moment = null;

  /**
   * @param {import("./arena.js").Arena} arena
   * @param {() => void} onChange Called when `moment` has changed.
   */
  constructor(arena, onChange) {
    this.arena = arena;
    this.onChange = onChange;
  }

  /**
   * @param {Update} update
   * @param {number} speed
   */
  show(update, speed) {
    const behind = this.#queue.filter((waiting) => runsDice(waiting.update)).length;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden;
    if (!speed || still || !this.#view || behind > MAX_ROUNDS_BEHIND) {
      this.stop();
      this.#settle(update);
    } else if (this.#queue.push({ update, speed }) === 1) {
      this.#rest = this.#drain(this.#queue);
    }
    return this.#rest;
  }

  stop() {
    this.#queue = [];
    this.#wake();
    for (const animation of this.arena.element.getAnimations({ subtree: true })) {
      if (!(animation instanceof CSSAnimation)) animation.finish();
    }
  }

  /** @param {{update: Update, speed: number}[]} queue It is abandoned once it has been replaced. */
  async #drain(queue) {
    while (queue.length) {
      const { update, speed } = queue[0];
      /** @type {Moment} */
      const moment = { view: structuredClone(this.#view), panel: null, seat: null };
      this.moment = runsDice(update) ? moment : null;
      for (const { code, values } of update.events) {
        this.#speed = speed * (1 + queue.slice(1).filter((next) => runsDice(next.update)).length);
        const pauseMs = this.#play(code, values, moment);
        this.onChange();
        if (pauseMs) await this.#pause(pauseMs);
        if (queue !== this.#queue) return;
      }
      queue.shift();
      this.#settle(update);
    }
  }

  /** @param {Update} update */
  #settle({ view, names }) {
    this.#view = view;
    this.moment = null;
    this.arena.draw(view, names);
    this.onChange();
  }

  /** @param {number} ms */
  #pause(ms) {
    return new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(resolve, ms / this.#speed);
    });
  }

  /**
   * Starts one event's picture.
   * @param {string} code
   * @param {Record<string, any>} values
   * @param {Moment} moment
   * @returns {number} How long the next event waits, in milliseconds.
   */
  #play(code, values, moment) {
    const { arena } = this;
    const { seats, tokens } = moment.view;
    const { seat } = values;
    /** @type {[number, number]} */
    const space = [values.x, values.y];
    if (["moved", "pushed", "blocked", "hit", "missed"].includes(code)) moment.seat = seat;
    switch (code) {
      case "locked":
        seats[seat].number = values.number;
        return 0;
      case "revealed":
        seats[seat].last_program = revealedProgram(values).map((die) => (die ? [die] : []));
        return STEP_MS;
      case "panel-started":
        Object.assign(moment, { panel: PANELS.indexOf(values.panel), seat: null });
        return BEAT_MS / 2;
      case "placed":
        seats[seat].at = space;
        arena.put(seat, space);
        this.#animate(arena.robots[seat], { scale: [2, 1], opacity: [0, 1] }, BEAT_MS / 2);
        return BEAT_MS / 2;
      case "pushed":
        // The step that does the pushing comes next, and the two slide together.
        this.#slide(seats, values.pushed_seat, space, STEP_MS);
        return 0;
      case "moved":
        this.#slide(seats, seat, space, STEP_MS * values.steps);
        return STEP_MS * values.steps;
      case "blocked": {
        const [x, y] = this.#toWall([0, 0], values.direction).map((unit) => unit / 3);
        const transform = ["none", `translate(${x}px, ${y}px)`, "none"];
        this.#animate(arena.robots[seat], { transform }, BEAT_MS / 2);
        return BEAT_MS / 2;
      }
      case "missed":
        this.#shoot(seats[seat].at, this.#toWall(arena.point(space), values.direction));
        return BEAT_MS;
      case "hit":
        this.#shoot(seats[seat].at, arena.point(space));
        this.#flash(space, burst(), { scale: [0.3, 0.9], opacity: [1, 1, 0] });
        seats[values.target_seat].damage = values.damage;
        arena.dent(values.target_seat, values.damage);
        return BEAT_MS;
      case "shot-down":
      case "fell": {
        if (code === "shot-down") this.#flash(space, burst(), { scale: [1, 2], opacity: [1, 0] });
        seats[seat].at = null;
        arena.put(seat, null);
        const away = {
          visibility: ["visible", "visible"],
          scale: [1, 0],
          rotate: ["0deg", "1turn"],
        };
        this.#animate(arena.robots[seat], away, BEAT_MS);
        return BEAT_MS;
      }
      case "token-taken":
      case "scored":
        if (code === "token-taken") {
          Object.assign(moment, { panel: null, seat: null });
          tokens.splice(tokens.indexOf(values.token), 1);
          arena.drawTokens(tokens);
        }
        seats[seat].points = values.points;
        this.#flash(seats[seat].at, label("+1", 64, "#ffd23f", { class: "volt-gain" }), {
          translate: ["0 -20px", "0 -70px", "0 -76px"],
          opacity: [1, 1, 0],
        });
        return BEAT_MS;
      case "token-laid":
        tokens.push(values.token);
        arena.drawTokens(tokens);
        this.#flash(space, svg("circle", { r: 36, class: "volt-ripple" }), {
          scale: [1, 2.4],
          opacity: [1, 0],
        });
        return STEP_MS;
      default:
        return 0;
    }
  }

  /** @type {(point: number[], direction: string) => number[]} */
  #toWall = (point, direction) => {
    const step = STEPS[this.arena.compass.bearing(direction)];
    return point.map((unit, axis) => unit + (step[axis] * CELL) / 2);
  };

  /** @type {(seats: any[], seat: number, space: [number, number], ms: number) => void} */
  #slide = (seats, seat, space, ms) => {
    const element = this.arena.robots[seat];
    const before = element.style.translate;
    seats[seat].at = space;
    this.arena.put(seat, space);
    this.#animate(element, { translate: [before, element.style.translate] }, ms);
  };

  /** @type {(from: [number, number], to: number[]) => void} */
  #shoot = (from, to) => {
    const beam = laser(this.arena.point(from), to);
    this.arena.effects.append(beam);
    this.#animate(beam, { opacity: [0.4, 1, 1, 0] }, BEAT_MS).onfinish = () => beam.remove();
  };

  /** @type {(space: [number, number], art: SVGElement, frames: any) => void} */
  #flash = (space, art, frames) => {
    const [x, y] = this.arena.point(space);
    const holder = at(x, y, art);
    this.arena.effects.append(holder);
    this.#animate(art, frames, 1.5 * BEAT_MS).onfinish = () => holder.remove();
  };

  /** @type {(element: Element, frames: any, ms: number) => Animation} */
  #animate = (element, frames, ms) => element.animate(frames, ms / this.#speed);
}
