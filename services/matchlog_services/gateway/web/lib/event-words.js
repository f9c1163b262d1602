// Events in the page's language: a game's from its board, and the platform's from the catalogue.

import { catalogue } from "./language.js";
import { durationWords } from "./time.js";
import { seatNames } from "./updates.js";

const { rulings, orderCauses, events, refusals, result: text, common } = catalogue;

/**
 * @param {import("./games.js").Game} game
 * @param {import("./board-contract.js").GameEvent} event
 * @param {string[]} names
 * @returns {string} Empty for an event that is not worth a line.
 */
export function eventWords(game, event, names) {
  const { code, values } = event;
  if (!code.startsWith("match/")) return game.eventWords(event, names, game.language);
  const say = events[code];
  switch (code) {
    case "match/refused":
      return say(names[values.seat] ?? "", values.action, refusalWords(game, values, names));
    case "match/ruled":
      return rulingWords(values);
    case "match/paused":
      return say(durationWords(values.duration_ms));
    default:
      return say?.(values, names) ?? event.words;
  }
}

/** @param {Record<string, any>} ruling The values of a "match/ruled" event. */
export function rulingWords(ruling) {
  const name = ruling.by_organizer ? common.organizer : ruling.name;
  const deed = ruling.voids ? text.voids : rulings[ruling.kind](ruling);
  const cause = orderCauses[ruling.cause];
  const reason = cause ? `${cause} ${ruling.own_reason}`.trim() : ruling.reason;
  if (ruling.by_tournament) return text.ordered(reason, deed);
  return events["match/ruled"]({ name, reason }, deed);
}

/** @param {{cause: string}} voided */
const causeOf = ({ cause }) => `${cause}`.replace("ORDER_CAUSE_", "").toLowerCase();

/** @param {{cause: string}} voided @returns {string} Empty if an older log does not say. */
export function whyVoided(voided) {
  return orderCauses[causeOf(voided)] ?? "";
}

/** @param {{cause: string}} voided */
export function voidedLabel(voided) {
  return causeOf(voided) === "forfeited" ? common.forfeited : common.voided;
}

/** @param {{heldByTournament: boolean}} held An update, or a MatchInfo. */
export function pauseWords({ heldByTournament }) {
  return heldByTournament ? common.pausedByTournament : common.paused;
}

/**
 * @param {import("./games.js").Game} game
 * @param {Record<string, any>} refusal The values of a "match/refused" event.
 * @param {string[]} names
 * @returns {string}
 */
export function refusalWords(game, { code, values, reason }, names) {
  return refusals[code] ?? game.refusalWords(code, values ?? {}, names, game.language) ?? reason;
}

/** How far a fork played its parent's actions again. @param {{index: number, reason: string}} [stop] */
export function rerunWords(stop) {
  return events["match/handed-over"](stop ?? {});
}

/** @param {import("./games.js").Game} game @param {import("./updates.js").Update} update */
export function resultWords(game, update) {
  if (update.voided) return `${text.voided} ${whyVoided(update.voided)}`.trim();
  // A result that an arbiter has ruled has no sheet, and need not follow from the view.
  const decidedByGame = update.view && Object.keys(update.result.sheet).length > 0;
  return decidedByGame ? game.resultWords(update, game.language) : plainResultWords(update);
}

/** @param {import("./board-contract.js").Update} update */
export function plainResultWords(update) {
  const [{ result }, names] = [update, seatNames(update)];
  if (result.won !== undefined) return result.won ? text.won : text.lost;
  return text.first(catalogue.list(names.filter((_, seat) => result.places[seat] === 1)));
}
