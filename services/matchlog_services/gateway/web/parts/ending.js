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
  const detail = html("p", { hidden: true });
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
    detail,
    offer,
    html("div", { class: "row" }, actions),
  );

  let [last, outcome] = [null, null];

  /** A match that does not count may still have won or lost a player their table. */
  function draw() {
    const own = last.voided && outcome;
    headline.textContent = own ? own.headline : resultWords(game, last);
    detail.textContent = own ? own.detail : "";
    detail.hidden = !own;
  }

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
      last = update;
      draw();
      if (!element.hidden) return;
      element.hidden = false;
      element.scrollIntoView({ block: "nearest" });
      if (seated) finish();
    },
    /** @param {{headline: string, detail: string} | null} own Of this seat, in its tournament. */
    showOutcome(own) {
      outcome = own;
      if (last) draw();
    },
  };
}
