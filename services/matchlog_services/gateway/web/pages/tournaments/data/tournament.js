// One tournament as this caller may know it, kept up to date.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { poll, sleep } from "../../../lib/time.js";
import { parseReport } from "./report.js";

const ASK_MS = 1000;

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
  #receivedAt = 0;
  #stepsTaken = 0;

  /** @param {string} id @param {{asPublic?: boolean}} [audience] */
  static async open(id, { asPublic = true } = {}) {
    const tournament = new Tournament(id, asPublic);
    await tournament.#refresh();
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

  /** The server's time as this view shows it, advanced by the time since the view arrived. */
  now() {
    return Number(this.view.nowMs) + performance.now() - this.#receivedAt;
  }

  /** @param {string} id A player's or a team's. @returns {any} */
  entrant(id) {
    return this.#entrants.get(id);
  }

  /** @param {string} id @returns {string} */
  label(id) {
    return this.entrant(id)?.label ?? "";
  }

  /** Calls a listener now, and after each response from the server. @param {() => void} listener */
  follow(listener) {
    listener();
    if (this.#listeners.push(listener) > 1) return;
    sleep(ASK_MS).then(() => poll(ASK_MS, () => this.#refresh()));
  }

  /** Takes one step of DirectTournament. @param {object} step @param {string} [reason] */
  async direct(step, reason = "") {
    const request = { requestId: newRequestId(), tournamentId: this.id, reason, ...step };
    const { tournament } = await call("TournamentService/DirectTournament", request);
    this.#stepsTaken++;
    this.#take(tournament);
  }

  async #refresh() {
    const { version: knownVersion } = this.view;
    const request = { tournamentId: this.id, asPublic: this.#asPublic, knownVersion };
    const stepsBefore = this.#stepsTaken;
    const { tournament } = await call("TournamentService/GetTournament", request);
    // Drop a response that was requested before the last step, or it would briefly undo that step.
    if (stepsBefore === this.#stepsTaken) this.#take(tournament);
  }

  /** @param {any} view */
  #take(view) {
    this.view = { ...this.view, ...view };
    this.#receivedAt = performance.now();
    if (view.reportJson) {
      this.report = parseReport(view.reportJson);
      const { players, teams } = this.report;
      this.#entrants = new Map([...players, ...teams].map((one) => [one.id, one]));
    }
    for (const listener of this.#listeners) listener();
  }
}
