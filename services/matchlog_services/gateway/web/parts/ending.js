// What follows a match: its result, the last receipt, a rematch and the replay.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { resultWords } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { downloadReceipts, fetchReceipt } from "../lib/receipts.js";
import { goToTable } from "../lib/seating.js";
import { poll } from "../lib/time.js";
import { button, iconButton, linkButton } from "./controls.js";

const REMATCH_POLL_MS = 1500;

const { ending: text, common } = catalogue;

/**
 * @param {import("../lib/games.js").Game} game
 * @param {any} match
 * @param {import("../lib/updates.js").Audience} audience
 */
export function ending(game, match, { matchId, seat, token }) {
  const headline = html("h2");
  const offer = html("p", { role: "status" });
  const rematch = button(text.rematch, joinRematch, "primary");
  const seated = seat !== null;
  const mayRematch = seated && !match.private && !match.tournamentId;
  const actions = [
    mayRematch && rematch,
    linkButton(common.replay, `/replay/${matchId}`),
    seated && iconButton("download", text.receipts, () => downloadReceipts(matchId)),
  ];
  const element = html(
    "section",
    { class: "result panel stack", hidden: true },
    headline,
    offer,
    html("div", { class: "row" }, actions),
  );

  async function joinRematch() {
    const next = (await call("MatchmakingService/Rematch", { matchId }, token)).match;
    await goToTable(next, seat);
  }

  async function checkForRematch() {
    const found = await call("MatchmakingService/Rematch", { matchId, onlyLook: true }, token);
    if (found.match && !rematch.classList.contains("busy")) {
      offer.textContent = text.offered;
      rematch.textContent = text.accept;
    }
    return Boolean(found.match);
  }

  async function finish() {
    await fetchReceipt(match, { matchId, seat, token });
    const people = match.seats.filter(({ plan }) => !plan?.bot).length;
    if (people > 1 && mayRematch) await poll(REMATCH_POLL_MS, checkForRematch);
  }

  return {
    element,
    /** @param {import("../lib/updates.js").Update} update One with a result. */
    show(update) {
      headline.textContent = resultWords(game, update);
      if (!element.hidden) return;
      element.hidden = false;
      element.scrollIntoView({ block: "nearest" });
      if (seated) finish();
    },
  };
}
