// The replay of one export, as `matchlog replay FILE --open` serves it, without the services.

import { call, useToken } from "../lib/api.js";
import { loadGame } from "../lib/games.js";
import { getMatch, listUpdates } from "../lib/updates.js";
import { setTitle } from "../parts/messages.js";
import { Replay } from "./replay.js";

/** @param {HTMLElement} main @param {string} secret */
export async function render(main, secret) {
  useToken(secret);
  const match = await getMatch("");
  const [game, updates, { entryCount }] = await Promise.all([
    loadGame(match.game),
    listUpdates({ matchId: match.matchId }),
    call("ReplayService/AuditMatch"),
  ]);
  setTitle(match.matchId);
  await new Replay(main, game, match, updates, null, { entryCount }).followAddress();
}
