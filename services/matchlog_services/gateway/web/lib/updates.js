// Fetches updates, and decodes their JSON into the form that boards and pages use.

import { call } from "./api.js";

/**
 * @typedef {import("./board-contract.js").Update &
 *   {entryHash: string, index?: number, held: boolean, heldByTournament: boolean,
 *   callingSeats: number[], keptFor: string[], voided: {cause: string} | null,
 *   progress: number | null}} Update
 * @typedef {{matchId: string, seat?: number | null, token?: string, inspectionId?: string}} Audience
 *   With `inspectionId`, an arbiter is shown a hidden board, and the match's log says so.
 */

/** @param {any} sent @returns {Update} */
export function decodeUpdate(sent) {
  return {
    number: sent.number,
    index: sent.index,
    entryHash: sent.entryHash,
    matchTimeMs: Number(sent.matchTimeMs),
    stage: sent.stage.replace("STAGE_", "").toLowerCase(),
    held: sent.held,
    heldByTournament: sent.heldByTournament,
    callingSeats: sent.callingSeats,
    progress: sent.progress === undefined ? null : Number(sent.progress),
    names: sent.names,
    keptFor: sent.keptFor,
    voided: sent.voided ?? null,
    events: sent.events.map(({ code, valuesJson, words, heading }) => {
      return { code, values: JSON.parse(valuesJson || "{}"), words, heading };
    }),
    view: JSON.parse(sent.viewJson || "null"),
    legal: sent.legal,
    deadlineMs: sent.deadlineMs === undefined ? null : Number(sent.deadlineMs),
    result: sent.result
      ? {
          places: sent.result.places,
          scores: sent.result.scores.map(Number),
          won: sent.result.won,
          sheet: JSON.parse(sent.sheetJson || "{}"),
        }
      : null,
  };
}

/** Who has each seat, or else whom it is kept for. @param {Update} update @returns {string[]} */
export function seatNames({ names, keptFor = [] }) {
  return names.map((name, seat) => name || keptFor[seat] || "");
}

/**
 * An audience's updates with numbers above `after`, up to `last` or the newest.
 * @param {Audience} audience
 * @param {number} [after]
 * @param {number} [last]
 * @returns {Promise<Update[]>}
 */
export async function listUpdates(
  { matchId, seat, token, inspectionId },
  after = 0,
  last = Infinity,
) {
  const updates = [];
  for (;;) {
    const request = { matchId, seat: seat ?? undefined, after: updates.at(-1)?.number ?? after };
    const page = await call("ReplayService/ListUpdates", { ...request, inspectionId }, token);
    updates.push(...page.updates.map(decodeUpdate));
    if (!page.updates.length || updates.at(-1).number >= Math.min(page.newest, last)) {
      return updates.filter((update) => update.number <= last);
    }
  }
}

/** @param {string} matchId @returns {Promise<any>} Its MatchInfo. */
export async function getMatch(matchId) {
  return (await call("ReplayService/GetMatch", { matchId })).match;
}
