// What follows a match: its result, the last receipt, a rematch and the replay.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { resultWords } from "../lib/event-words.js";
import { words } from "../lib/language.js";
import { downloadReceipts, keepReceipt } from "../lib/receipts.js";
import { goToTable } from "../lib/seating.js";
import { poll } from "../lib/time.js";
import { button, iconButton, linkButton } from "./controls.js";

const LOOK_MS = 1500;

const { ending: text, common } = words;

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

  async function noticeRematch() {
    const found = await call("MatchmakingService/Rematch", { matchId, onlyLook: true }, token);
    if (found.match && !rematch.classList.contains("busy")) {
      offer.textContent = text.offered;
      rematch.textContent = text.accept;
    }
    return Boolean(found.match);
  }

  async function finish() {
    keepReceipt(match, (await call("RulesService/GetReceipt", { matchId, seat }, token)).receipt);
    const people = match.seats.filter(({ plan }) => !plan?.bot).length;
    if (people > 1 && mayRematch) await poll(LOOK_MS, noticeRematch);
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
