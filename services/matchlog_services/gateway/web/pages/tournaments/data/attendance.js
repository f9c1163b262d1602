// A player's own status and table in a tournament. The broadcast delay does not apply to these.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { me } from "../../../lib/identity.js";
import { roundClock } from "../parts/round-clock.js";

export class Attendance {
  /** @type {any} The newest Attendance; undefined if this person has not entered. */
  latest;
  #tournamentId;
  #receivedAt = 0;

  /** @param {string} tournamentId */
  constructor(tournamentId) {
    this.#tournamentId = tournamentId;
  }

  async refresh() {
    if (me.person) await this.#request("GetAttendance", {});
    return this.latest;
  }

  /** Takes one step of AttendTournament. @param {object} step */
  attend(step) {
    return this.#request("AttendTournament", { requestId: newRequestId(), ...step });
  }

  /** The clock of the round in which they play now. */
  clock() {
    const optional = (ms) => (ms === undefined ? null : Number(ms));
    const times = () => {
      if (!this.latest?.table) return null;
      const { table, pausedAtMs } = this.latest;
      return {
        startsAtMs: Number(table.startsAtMs),
        endsAtMs: optional(table.endsAtMs),
        pausedAtMs: optional(pausedAtMs),
      };
    };
    return roundClock(
      times,
      () => Number(this.latest.nowMs) + performance.now() - this.#receivedAt,
    );
  }

  /** @param {string} method @param {object} request */
  async #request(method, request) {
    const tournamentId = this.#tournamentId;
    const { attendance } = await call(`TournamentService/${method}`, { tournamentId, ...request });
    this.latest = attendance;
    this.#receivedAt = performance.now();
  }
}
