// The tournament pages' catalogue, and the formatting that several of them share.

import { language, loadCatalogue } from "../../../lib/language.js";

/** @type {typeof import("../../../locales/en/tournaments.js").default} */
export const words = await loadCatalogue("tournaments");

/** @param {{duplicate: boolean}} tournament @param {number} number */
export const roundName = ({ duplicate }, number) => (duplicate ? words.deal : words.round)(number);

/** The current round, or that it has not started or is over.
 * @param {import("../data/tournament.js").Tournament} tournament */
export function stageWords(tournament) {
  const { report, round } = tournament;
  if (!round) return words.notStarted;
  if (report.next_step === "done") return words.finished;
  return words.outOf(roundName(tournament, round.number), report.planned_rounds);
}

/** @param {number} value */
export const formatNumber = (value) => `${Math.round(value * 100) / 100}`;

/** @param {number | string} ms Since 1970. */
export const timeOfDay = (ms) =>
  new Date(Number(ms)).toLocaleTimeString(language, { hour: "numeric", minute: "2-digit" });
