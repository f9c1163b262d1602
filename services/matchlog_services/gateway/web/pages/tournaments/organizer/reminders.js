// The tables that wait for the staff: unanswered calls, and tables that an arbiter has paused.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { html } from "../../../lib/dom.js";
import { durationWords } from "../../../lib/time.js";
import { button, field, input } from "../../../parts/controls.js";
import { icon } from "../../../parts/icons.js";
import { ask } from "../../../parts/messages.js";
import { offerRuling } from "../arbiters/rulings.js";
import { setText, syncList } from "../parts/redraw.js";
import { roundName, words } from "../parts/words.js";

/**
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 * @typedef {object} Reminder
 * @property {keyof typeof KINDS} kind
 * @property {string} matchId
 * @property {string} title
 * @property {string} detail
 * @property {number} sinceMs
 */

const MAX_REASON_CHARS = 300;

const text = words.reminders;

/** Each kind has the ruling that settles it. */
const KINDS = {
  call: { ...text.call, icon: "warning", ruling: "note" },
  pause: { ...text.pause, icon: "pause", ruling: "resume" },
};

/** @param {Tournament} tournament @returns {Reminder[]} Calls, then pauses, each oldest first. */
export function remindersOf(tournament) {
  const { calls, rounds } = tournament.report;
  const names = (ids) => ids.map((id) => tournament.label(id)).join(", ");
  const tableName = (round, table) =>
    round === rounds.length
      ? words.table(table)
      : `${roundName(tournament, round)} · ${words.table(table)}`;
  const isOver = ({ round, match }) =>
    !rounds[round - 1]?.tables.some((table) => liveMatch(table)?.key === match);

  const called = calls.map((one) => ({
    kind: "call",
    matchId: one.match_id,
    title: text.call.title(tableName(one.round, one.table)),
    detail: isOver(one) ? text.afterMatch(names(one.players)) : names(one.players),
    sinceMs: one.since_ms,
  }));
  const paused = rounds.flatMap(({ number, tables }) =>
    tables
      .filter((table) => table.held_since_ms !== null)
      .map((table) => ({
        kind: "pause",
        matchId: liveMatch(table).match_id,
        title: text.pause.title(tableName(number, table.number)),
        detail: names(table.entrants),
        sinceMs: table.held_since_ms,
      })),
  );
  return [...called, ...paused.sort((one, other) => one.sinceMs - other.sinceMs)];
}

/** @param {any} table */
const liveMatch = ({ matches }) =>
  matches.find(({ state }) => state === "waiting" || state === "playing");

/**
 * @param {Tournament} tournament
 * @returns {{element: HTMLElement, show: (reminders: Reminder[]) => void}}
 */
export function reminderList(tournament) {
  const element = html("ul", { class: "reminders" });
  const showRows = syncList(element, (reminder) => row(tournament, reminder));

  /** The ages are set in place, so that no button is replaced as they grow. */
  function show(reminders) {
    showRows(reminders);
    for (const age of element.querySelectorAll("[data-since]")) {
      const ms = Math.max(0, tournament.now() - age.dataset.since);
      setText(age, KINDS[age.closest("li").dataset.kind].age(durationWords(ms)));
    }
  }
  return { element, show };
}

/** @param {Tournament} tournament @param {Reminder} reminder */
function row(tournament, reminder) {
  const { kind, matchId, title, detail, sinceMs } = reminder;
  const age = html("span", { "data-since": sinceMs });
  const desk = () => offerRuling({ matchId, tournamentId: tournament.id });
  return html(
    "li",
    { "data-kind": kind },
    icon(KINDS[kind].icon),
    html("div", {}, html("b", {}, title), html("p", {}, html("bdi", {}, detail), " · ", age)),
    html(
      "div",
      { class: "row" },
      button(KINDS[kind].settle, () => offerSettling(reminder)),
      button(words.tableActions.desk, desk),
    ),
  );
}

/**
 * It names the table and asks, since a colleague's ruling can move the rows under a finger.
 * @param {Reminder} reminder
 */
function offerSettling({ kind, matchId, title, detail }) {
  const { settle, usualReason, ruling } = KINDS[kind];
  const reason = input({ required: true, maxlength: MAX_REASON_CHARS, value: usualReason });
  const work = () =>
    call("ArbiterService/Rule", {
      requestId: newRequestId(),
      matchId,
      ruling: { [ruling]: {}, reason: reason.value },
    });
  const content = [
    html("p", { class: "soft" }, detail),
    field(words.choices.required, reason, words.choices.public),
  ];
  return ask({ title, content, confirm: settle, work });
}
