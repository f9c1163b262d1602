// What became of a player's last table, in their own terms.

import { roundName, words } from "../parts/words.js";

/** @typedef {{headline: string, detail: string}} OutcomeWords */

const text = words.outcomes;

/** @param {any} own An Attendance. @returns {OutcomeWords | null} */
export function outcomeWords({ outcome, team }) {
  if (!outcome) return null;
  const round = roundName({ duplicate: Boolean(team) }, outcome.round);
  const where = `${round} · ${words.table(outcome.number)}`;
  if (outcome.kind === "played") return playedWords(outcome, where);
  const said = text[outcome.kind === "forfeited" && team ? "teamForfeited" : outcome.kind];
  return { headline: said.headline, detail: said.detail(where) };
}

/** A team has no place until the whole deal is over. @param {any} outcome @param {string} where */
function playedWords({ places: [own, ...rivals], ruled }, where) {
  if (!own) return null;
  const ofTwo = own === rivals[0] ? text.drew : own === 1 ? text.won : text.lost;
  const headline = rivals.length === 1 ? ofTwo : text.placed(own, rivals.length + 1);
  return { headline, detail: ruled ? `${where} · ${words.tableCard.corrected}` : where };
}
