// A player's own status and table in a tournament. The broadcast delay does not apply to these.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { me } from "../../../lib/identity.js";
import { ServerClock } from "../../../lib/server-clock.js";
import { liveQuery } from "./live-query.js";

export class Attendance {
  /** @type {any} The newest Attendance; undefined if this person has not entered. */
  latest;
  #tournamentId;
  #clock = new ServerClock();
  #query;

  /** @param {string} tournamentId */
  constructor(tournamentId) {
    this.#tournamentId = tournamentId;
  }

  async refresh() {
    if (me.person) this.#take(await call("TournamentService/GetAttendance", this.#request()));
    return this.latest;
  }

  /** Calls a listener at each change, until `close`. @param {() => void} listener */
  follow(listener) {
    if (!me.person) return;
    const onAnswer = (answer) => {
      this.#take(answer);
      listener();
    };
    const onAge = (ageMs) => this.#setClock(ageMs);
    this.#query = liveQuery("GetAttendance", () => this.#request(), onAnswer, onAge);
  }

  close() {
    this.#query?.close();
  }

  /** Takes one step of AttendTournament. @param {object} step */
  async attend(step) {
    const request = { ...this.#request(), requestId: newRequestId(), ...step };
    this.#take(await call("TournamentService/AttendTournament", request));
    this.#query?.open();
  }

  /** @param {any} attendance */
  set(attendance) {
    this.latest = attendance;
    this.#setClock(0);
  }

  /** The server's time. */
  now() {
    return this.#clock.now();
  }

  #request() {
    return { tournamentId: this.#tournamentId };
  }

  /** @param {any} answer */
  #take({ attendance }) {
    this.set(attendance);
  }

  /** @param {number} ageMs Of the newest answer. */
  #setClock(ageMs) {
    if (this.latest) this.#clock.set(Number(this.latest.nowMs) + ageMs);
  }
}
