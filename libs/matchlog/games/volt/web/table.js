// Puts the arena, the controller and the monitors together, and keeps them in step with updates.

import { fill, html } from "/static/lib/dom.js";
import { Arena } from "./arena.js";
import { Compass } from "./compass.js";
import { Controller } from "./controller.js";
import { PANELS, programOf } from "./dice.js";
import { monitor } from "./monitors.js";
import { Playback } from "./playback.js";
import { seatState, words } from "./words.js";

/** @typedef {import("/static/lib/board-contract.js").Update} Update */

export class Table {
  /** @type {any[] | null} */
  #insight = null;
  #round = html("strong");
  #prompt = html("span", { role: "status" });
  #monitors = html("ul", { class: "volt-monitors" });

  /**
   * @param {import("/static/lib/board-contract.js").Host} host
   * @param {Update} update The first, which tells the arena's shape.
   */
  constructor(host, update) {
    const { view } = update;
    this.host = host;
    this.update = update;
    this.compass = new Compass(view.board, view.seats[host.seat ?? 0].side);
    this.arena = new Arena(view, this.compass, host.seat);
    this.playback = new Playback(this.arena, () => this.#paint());
    this.controller =
      host.mode === "play" && host.seat !== null
        ? new Controller(host, view.seats.length, this.compass, () => this.#trace())
        : null;
    this.element = html(
      "div",
      { class: `volt volt-${host.mode}` },
      this.arena.element,
      html(
        "div",
        { class: "volt-side" },
        html("p", { class: "volt-status" }, this.#round, this.#prompt),
        this.controller?.element,
        this.#monitors,
      ),
    );
  }

  /**
   * @param {Update} update
   * @param {number} speed
   */
  show(update, speed) {
    this.update = update;
    if (this.controller) {
      const actions = update.legal.map(({ action }) => action);
      const starts = actions.filter((action) => action.startsWith("place"));
      this.arena.offerStarts(starts, this.host.act);
      this.controller.show(update);
    }
    const rest = this.playback.show(update, speed);
    this.#paint();
    return rest;
  }

  /** @param {any[] | null} seatViews */
  showInsight(seatViews) {
    this.#insight = seatViews;
    this.#paint();
  }

  destroy() {
    this.playback.stop();
    this.controller?.drafts.forget();
    this.element.remove();
  }

  /** The program that a seat is making, if this viewer may see it. */
  #planOf(/** @type {number} */ seat) {
    const { view } = this.update;
    if (view.phase !== "program") return null;
    if (seat === view.seat) return this.controller?.program ?? programOf(view.program);
    const theirs = this.#insight?.[seat];
    return theirs?.round === view.round ? programOf(theirs.program) : null;
  }

  #trace() {
    /** @type {any[]} */
    const seats = this.playback.moment ? [] : this.update.view.seats;
    const plans = seats.flatMap(({ at: from }, seat) => {
      const program = this.#planOf(seat);
      return from && program ? [{ seat, from, program }] : [];
    });
    this.arena.drawPlans(plans);
  }

  #paint() {
    const { update } = this;
    const { moment } = this.playback;
    const view = moment?.view ?? update.view;
    const prompt = this.#promptWords();
    this.#round.textContent = words.round(view.round);
    if (this.#prompt.textContent !== prompt) this.#prompt.textContent = prompt;
    this.element.classList.toggle("running", moment !== null);
    const monitors = update.names.map((name, seat) => {
      // A player's own plan is on the controller, so the monitor keeps the last round's dice.
      const plan = moment || (this.controller && seat === view.seat) ? null : this.#planOf(seat);
      const last = programOf(view.seats[seat].last_program);
      const past = !moment && !plan && view.phase !== "over";
      const lastCaption = past && last.some(Boolean) ? words.lastRound : "";
      const shown = {
        seat,
        name,
        view,
        past,
        status: moment ? "" : words.states[seatState(view, seat)],
        program: plan ?? last,
        caption: plan ? words.secret : lastCaption,
        running: moment?.seat === seat ? moment.panel : null,
      };
      return monitor(shown, this.compass);
    });
    fill(this.#monitors, monitors);
    this.#trace();
  }

  #promptWords() {
    const { controller } = this;
    const { view, names, legal } = this.update;
    const { moment } = this.playback;
    if (moment) return moment.panel === null ? words.running : words.runs(PANELS[moment.panel]);
    if (view.phase === "over") return words.over;
    const asked = controller && legal.length > 0;
    if (view.phase === "place") return asked ? words.place : words.places(names[view.placing_seat]);
    if (asked) return words.program;
    return controller && view.seats[view.seat].locked ? words.waiting : words.programming;
  }
}
