// Corrects a table's result, and asks what to do with the later tables that depended on it.

import { html } from "../../../lib/dom.js";
import { isMe, isOrganizer } from "../../../lib/identity.js";
import { localize } from "../../../lib/language.js";
import { getMatch } from "../../../lib/updates.js";
import { hint } from "../../../parts/controls.js";
import { Mistake, toast } from "../../../parts/messages.js";
import { askChoice } from "../arbiters/choices.js";
import { placesForm, reportedResult, teamForm } from "../arbiters/result-form.js";
import { roundName, words } from "../parts/words.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const text = words.corrections;

/** @param {Tournament} tournament @param {(table: any) => boolean} wanted */
function findTable({ report }, wanted) {
  const round = report.rounds.find(({ tables }) => tables.some(wanted));
  return { round, table: round.tables.find(wanted) };
}

const tableTitle = (tournament, round, table) =>
  `${roundName(tournament, round.number)} · ${words.table(table.number)}`;

/** @param {Tournament} tournament @param {string} tableKey */
export async function offerCorrection(tournament, tableKey) {
  const { round, table } = findTable(tournament, ({ key }) => key === tableKey);
  const standing = await Promise.all(table.matches.map(standingResult));
  const choices = table.matches.map((match, index) => {
    const form = formFor(tournament, round, table, match, standing[index]);
    const isUnknown = match.state === "over" && !standing[index];
    const game = table.matches.length > 1 ? `${words.game(index + 1)}: ` : "";
    const correct = (result, reason) =>
      sendCorrection(tournament, { match: match.key, result }, reason);
    const work = (reason) => correct(form.read(), reason);
    if (isVoid(table, match)) {
      const label = text.restore(words.game(index + 1));
      return { label, hint: text.restoreHint, fields: form.fields, work, isVoid: true };
    }
    const mayReplay = match.state !== "waiting" && (!tournament.duplicate || round.sealed);
    return [
      {
        label: game + text.set,
        fields: [isUnknown && hint(text.unknown), form.fields],
        work,
      },
      mayReplay && {
        label: game + text.again,
        hint: text.againHint,
        work: (reason) => correct(undefined, reason),
      },
    ];
  });
  const title = tableTitle(tournament, round, table);
  const latestFirst = choices.reverse().flat().filter(Boolean);
  const voidLast = latestFirst.sort((a, b) => Boolean(a.isVoid) - Boolean(b.isVoid));
  return askChoice(
    title,
    null,
    voidLast.map((choice) => ({ ...choice, reason: "required" })),
  );
}

/** Whether a game was replayed or called off. One that a forfeit ended still decides its table. */
function isVoid({ matches, absent }, match) {
  return match.state === "cancelled" && !(match === matches.at(-1) && absent.length > 0);
}

/**
 * The report leaves out the results of a sealed deal, but each match tells its own.
 * @param {any} match A match of the report.
 * @returns {Promise<import("../arbiters/result-form.js").Result | undefined>}
 */
async function standingResult(match) {
  const reported = reportedResult(match);
  if (reported || match.state !== "over" || !match.match_id) return reported;
  const { result, broadcastDelayMs, arbiters } = await getMatch(match.match_id);
  const mayBeOutdated = match.corrected && broadcastDelayMs > 0 && !arbiters.some(isMe);
  return mayBeOutdated ? undefined : result;
}

function formFor(tournament, round, table, match, standing) {
  const names = match.seats.map((id) => tournament.label(id));
  if (!tournament.duplicate) return placesForm(names, standing);
  const rivals = round.tables
    .filter((other) => other !== table)
    .map((other) => ({
      label: tournament.label(other.entrants[0]),
      rank: other.matches.at(-1)?.rank,
    }))
    .filter(({ rank }) => rank?.length);
  return teamForm(names.length, standing, rivals);
}

/** @param {Tournament} tournament @param {object} correction @param {string} reason */
async function sendCorrection(tournament, correction, reason) {
  const newest = () => tournament.report.notices.findLast(({ kind }) => kind === "corrected");
  const before = newest();
  try {
    await tournament.direct({ correct: correction }, reason);
    if (newest()?.index === before?.index) toast(text.stands);
  } catch (error) {
    if (error.code !== "FAILED_PRECONDITION" || !isOrganizer()) throw error;
    const why = html("p", {}, text.laterWhy);
    const settled = await askChoice(
      text.laterTitle,
      why,
      laterChoices(tournament, correction, reason),
    );
    if (!settled) throw new Mistake(text.unchanged);
  }
}

function laterChoices(tournament, correction, reason) {
  const send = (later) => () => tournament.direct({ correct: { ...correction, later } }, reason);
  return [
    { label: text.keep, hint: text.keepHint, work: send("LATER_KEEP") },
    { label: text.replay, hint: text.replayHint, work: send("LATER_REPLAY") },
  ];
}

/**
 * Lets the organizer decide on a result that an arbiter changed in the match itself, or on a lost match.
 * @param {Tournament} tournament
 * @param {any} question A DeskQuestion.
 */
export function offerDecision(tournament, { match, ruling, wordingJson }) {
  const isIt = ({ key }) => key === match;
  const { round, table } = findTable(tournament, ({ matches }) => matches.some(isIt));
  if (!ruling) return offerCorrection(tournament, table.key);
  const result = reportedResult(table.matches.find(isIt));
  const problem = localize(JSON.parse(wordingJson));
  const intro = [html("p", {}, text.ruled(ruling)), html("p", { class: "soft sentence" }, problem)];
  return askChoice(tableTitle(tournament, round, table), intro, [
    ...laterChoices(tournament, { match, result: ruling.result }, ruling.reason),
    result && {
      label: text.overrule,
      reason: "required",
      work: (reason) => tournament.direct({ correct: { match, result } }, reason),
    },
  ]);
}
