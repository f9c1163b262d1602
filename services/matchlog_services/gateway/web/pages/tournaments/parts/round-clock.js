// The clocks of a round and of a table.

import { html } from "../../../lib/dom.js";
import { clockWords } from "../../../lib/time.js";
import { setText } from "./redraw.js";
import { words } from "./words.js";

/**
 * @typedef {object} Times
 * @property {number} startsAtMs
 * @property {number | null} endsAtMs
 * @property {number | null} pausedAtMs
 * @property {number | null} [forfeitsAtMs] When those who have not sat down forfeit.
 */

const REDRAW_MS = 250;
const LOW_MS = 60_000;

const ROUND_CAPTIONS = words.roundClock;
const TABLE_CAPTIONS = { ...words.roundClock, ...words.tableClock };
/** A card has little room, and gives the table's state beside its clock. */
const CARD_CAPTIONS = { countdown: ROUND_CAPTIONS.countdown, forfeit: words.tableCard.forfeitIn };

/**
 * Counts down to the start, to any forfeit and then to the end; with no limit, it counts up.
 * It stops for good once it has been taken off the page.
 * @param {() => Times | null} times Null while nothing is in play.
 * @param {() => number} now
 * @param {Record<string, string>} captions
 */
function clock(times, now, captions) {
  const [caption, digits] = [html("small"), html("strong")];
  const element = html("div", { class: "round-clock", role: "timer" }, caption, digits);
  let wasOnPage = false;

  function draw() {
    const shown = times();
    element.hidden = !shown;
    if (!shown) return;
    const [state, ms] = reading(shown, shown.pausedAtMs ?? now());
    element.dataset.state = shown.pausedAtMs === null ? state : "paused";
    element.classList.toggle("low", !["countdown", "open"].includes(state) && ms <= LOW_MS);
    setText(caption, captions[element.dataset.state] ?? "");
    setText(digits, clockWords(ms));
  }

  const timer = setInterval(() => {
    if (wasOnPage && !element.isConnected) clearInterval(timer);
    wasOnPage = element.isConnected;
    draw();
  }, REDRAW_MS);
  draw();
  return element;
}

/** @param {Times} times @param {number} nowMs @returns {[string, number]} */
function reading(times, nowMs) {
  const { startsAtMs, endsAtMs, forfeitsAtMs } = times;
  if (nowMs < startsAtMs) return ["countdown", startsAtMs - nowMs];
  if (forfeitsEarly(times)) return ["forfeit", forfeitsAtMs - nowMs];
  if (endsAtMs === null) return ["open", nowMs - startsAtMs];
  return [nowMs < endsAtMs ? "running" : "up", endsAtMs - nowMs];
}

/** Nobody forfeits during a pause, whose clock would pass for the table's. @param {Times} times */
const forfeitsEarly = ({ forfeitsAtMs, endsAtMs, pausedAtMs }) =>
  pausedAtMs === null && (forfeitsAtMs ?? Infinity) < (endsAtMs ?? Infinity);

/** @param {import("../data/tournament.js").Tournament} tournament */
export function tournamentClock(tournament) {
  function times() {
    const { rounds, paused_at_ms: pausedAtMs } = tournament.report;
    const round = rounds.findLast(({ done }) => !done);
    return round
      ? { startsAtMs: round.starts_at_ms, endsAtMs: round.ends_at_ms, pausedAtMs }
      : null;
  }
  return clock(times, () => tournament.now(), ROUND_CAPTIONS);
}

/**
 * A table's times, or null where the round's clock says all that there is to say.
 * @param {any} report @param {any} round @param {any} table
 * @returns {Times | null}
 */
export function ownTimes(report, round, table) {
  const times = {
    startsAtMs: round.starts_at_ms,
    endsAtMs: table.ends_at_ms,
    pausedAtMs: table.paused_at_ms,
    forfeitsAtMs: table.forfeits_at_ms,
  };
  const differs = times.endsAtMs !== round.ends_at_ms || times.pausedAtMs !== report.paused_at_ms;
  return !table.done && ((times.endsAtMs !== null && differs) || forfeitsEarly(times))
    ? times
    : null;
}

/** @param {Times} times @param {() => number} now */
export const cardClock = (times, now) => clock(() => times, now, CARD_CAPTIONS);

/**
 * The clock of the table at which a player is to sit.
 * @param {import("../data/attendance.js").Attendance} attendance
 * @param {string} [matchId] Shows it only while they are in this match.
 */
export function attendanceClock(attendance, matchId) {
  const optional = (ms) => (ms === undefined ? null : Number(ms));
  function times() {
    const table = attendance.latest?.table;
    if (!table || (matchId && table.matchId !== matchId)) return null;
    return {
      startsAtMs: Number(table.startsAtMs),
      endsAtMs: optional(table.endsAtMs),
      pausedAtMs: optional(table.pausedAtMs),
      forfeitsAtMs: optional(table.forfeitsAtMs),
    };
  }
  return clock(times, () => attendance.now(), TABLE_CAPTIONS);
}
