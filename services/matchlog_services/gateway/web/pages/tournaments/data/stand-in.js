// A stand-in has a seat but has not entered, so the server keeps no attendance for them.

import { Tournament } from "./tournament.js";

/**
 * Fills an attendance from the public report, with the parts that a table's page needs.
 * @param {import("./attendance.js").Attendance} attendance
 * @param {string} tournamentId
 * @param {string} matchId
 * @param {() => void} listener
 */
export async function followAsStandIn(attendance, tournamentId, matchId, listener) {
  const tournament = await Tournament.open(tournamentId);
  tournament.follow(() => {
    const { rounds, notices } = tournament.report;
    const announcements = notices
      .filter(({ kind }) => kind === "announced")
      .map(({ text, time_ms: timeMs }) => ({ text, timeMs }));
    const nowMs = tournament.now() + tournament.settings.broadcastDelayMs;
    attendance.set({ table: tableOf(rounds, matchId), announcements, nowMs });
    listener();
  });
}

/** @param {any[]} rounds @param {string} matchId @returns {any} The times of an Attendance.Table. */
function tableOf(rounds, matchId) {
  const playsIt = ({ done, matches }) => !done && matches.at(-1)?.match_id === matchId;
  const round = rounds.find(({ tables }) => tables.some(playsIt));
  if (!round) return undefined;
  const table = round.tables.find(playsIt);
  return {
    matchId,
    startsAtMs: round.starts_at_ms,
    endsAtMs: table.ends_at_ms ?? undefined,
    pausedAtMs: table.paused_at_ms ?? undefined,
  };
}
