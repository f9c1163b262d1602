// One tournament as this caller may know it, kept up to date.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { endPage } from "../../../lib/connectivity.js";
import { catalogue } from "../../../lib/language.js";
import { ServerClock } from "../../../lib/server-clock.js";
import { liveQuery } from "./live-query.js";
import { parseReport } from "./report.js";

const REDRAW_MS = 1000;

export class Tournament {
  /** @type {any} The newest TournamentView. */
  view = { version: "" };
  /** @type {any} Its report, with its texts in the page's language. */
  report;
  /** @type {Map<string, any>} */
  #entrants = new Map();
  /** @type {(() => void)[]} */
  #listeners = [];
  #asPublic;
  #clock = new ServerClock();
  #query;

  /** @param {string} id @param {{asPublic?: boolean}} [audience] */
  static async open(id, { asPublic = true } = {}) {
    const tournament = new Tournament(id, asPublic);
    tournament.#take(await call("TournamentService/GetTournament", tournament.#request()));
    return tournament;
  }

  /** @param {string} id @param {boolean} asPublic */
  constructor(id, asPublic) {
    this.id = id;
    this.#asPublic = asPublic;
  }

  get settings() {
    return this.view.settings;
  }

  get duplicate() {
    return this.settings.format === "duplicate";
  }

  /** @returns {any} The latest round that has started, if one has. */
  get round() {
    return this.report.rounds.at(-1);
  }

  get paused() {
    return this.report.paused_at_ms !== null;
  }

  /** The server's time, as far as this view may know it. */
  now() {
    return this.#clock.now();
  }

  /** @param {string} id A player's or a team's. @returns {any} */
  entrant(id) {
    return this.#entrants.get(id);
  }

  /** @param {string} id @returns {string} */
  label(id) {
    return this.entrant(id)?.label ?? "";
  }

  /** Calls a listener now, at each change, and each second. @param {() => void} listener */
  follow(listener) {
    listener();
    if (this.#listeners.push(listener) > 1) return;
    const onAge = (ageMs) => this.#clock.set(Number(this.view.nowMs) + ageMs);
    this.#query = liveQuery(
      "GetTournament",
      () => this.#request(),
      (one) => this.#take(one),
      onAge,
    );
    setInterval(() => this.#notify(), REDRAW_MS);
  }

  /** Takes one step of DirectTournament. @param {object} step @param {string} [reason] */
  async direct(step, reason = "") {
    const request = { requestId: newRequestId(), tournamentId: this.id, reason, ...step };
    this.#take(await call("TournamentService/DirectTournament", request));
    this.#query?.open();
  }

  #request() {
    return { tournamentId: this.id, asPublic: this.#asPublic, knownVersion: this.view.version };
  }

  /** @param {any} answer */
  #take({ tournament: view }) {
    if (this.view.staff && !view.staff) return endPage(catalogue.errors.dismissed);
    this.view = { ...this.view, ...view };
    if (view.reportJson) {
      this.report = parseReport(view);
      const { players, teams } = this.report;
      this.#entrants = new Map([...players, ...teams].map((one) => [one.id, one]));
    }
    this.#clock.set(Number(view.nowMs));
    this.#notify();
  }

  #notify() {
    for (const listener of this.#listeners) listener();
  }
}
