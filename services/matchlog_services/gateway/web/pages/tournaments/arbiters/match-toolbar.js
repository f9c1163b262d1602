// The toolbar on a match's page that calls the arbiter, makes a ruling, or returns to the event.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { fill, html } from "../../../lib/dom.js";
import { rulingWords } from "../../../lib/event-words.js";
import { isMe, isOrganizer } from "../../../lib/identity.js";
import { loadStyles } from "../../../lib/styles.js";
import { button, linkButton } from "../../../parts/controls.js";
import { icon } from "../../../parts/icons.js";
import { toast } from "../../../parts/messages.js";
import { Attendance } from "../data/attendance.js";
import { followAsStandIn } from "../data/stand-in.js";
import { setText } from "../parts/redraw.js";
import { words } from "../parts/words.js";
import { nextTableBar } from "../players/next-table.js";
import { outcomeWords } from "../players/outcome.js";
import { tableStrip } from "../players/table-strip.js";

const text = words.matchToolbar;

/**
 * @param {any} match
 * @param {import("../../../lib/updates.js").Audience} audience
 * @param {(outcome: import("../players/outcome.js").OutcomeWords | null) => void} onOutcome Told
 *   what became of a seated player's table, while this match is their last.
 * @returns {{element: HTMLElement, ownPage: () => Promise<string | null>,
 *   show: (update: any) => void, destroy: () => void} | null}
 */
export function matchToolbar(match, { matchId, seat, token }, onOutcome) {
  const { tournamentId, arbiters, imported } = match;
  if (imported || (!tournamentId && !arbiters.length)) return null;
  loadStyles("/static/pages/tournaments/arbiters/match-toolbar.css");
  const seated = seat !== null;
  const mayRule = arbiters.some(isMe) || (Boolean(tournamentId) && isOrganizer());
  const callButton = button(text.call, () =>
    call("ArbiterService/CallArbiter", { requestId: newRequestId(), matchId, seat }, token),
  );
  const desk = button(
    text.desk,
    async () => (await import("./rulings.js")).offerRuling(match),
    "primary",
  );
  const page = mayRule
    ? [text.tables, "/run"]
    : seated
      ? [text.mine, "/me"]
      : [text.tournament, ""];
  const back = linkButton([icon("back"), page[0]], `/t/${tournamentId}${page[1]}`);
  const controls = [tournamentId && back, seated && !mayRule && callButton, mayRule && desk];
  const element = html("div", { class: "match-toolbar" }, html("div", { class: "row" }, controls));
  const attendance = new Attendance(tournamentId);
  const strip = tournamentId && seated ? tableStrip(attendance, matchId) : null;
  let wasCalled = false;

  /** @param {boolean} called */
  function showCall(called) {
    callButton.disabled = called;
    setText(callButton, called ? text.called : text.call);
    strip?.showCall(called);
  }

  /** @param {import("../players/next-table.js").News | null} [news] */
  function showOwn(news) {
    strip.show();
    const own = attendance.latest;
    if (news?.isRestart) onOutcome(words.outcomes.restarted);
    else onOutcome(own?.outcome?.matchId === matchId ? outcomeWords(own) : null);
  }

  /** On a phone the story is far below the board. @param {any[]} events */
  function showAnswer(events) {
    const ruled = events.find(({ code }) => code === "match/ruled");
    if (!ruled) return;
    const answer = rulingWords(ruled.values);
    toast(answer);
    strip?.addAnswer(answer);
  }

  function standIn() {
    back.href = `/t/${tournamentId}`;
    fill(back, icon("back"), text.tournament);
    return followAsStandIn(attendance, tournamentId, matchId, showOwn);
  }

  const onChange = strip && showOwn;
  const bar = tournamentId ? nextTableBar(attendance, { matchId, onChange }) : null;
  if (strip) {
    element.append(strip.element);
    bar.loaded.then(() => attendance.latest || standIn());
  }
  return {
    element,
    async ownPage() {
      await bar?.loaded;
      return seated && attendance.latest?.player ? `/t/${tournamentId}/me` : null;
    },
    /** @param {import("../../../lib/updates.js").Update} update */
    show({ callingSeats, stage, events }) {
      if (seated && wasCalled && !callingSeats.length) showAnswer(events);
      wasCalled = callingSeats.length > 0;
      showCall(callingSeats.includes(seat));
      const isLeaving = Boolean(strip) && stage === "over";
      element.classList.toggle("leaving", isLeaving);
      back.classList.toggle("primary", isLeaving);
    },
    destroy() {
      bar?.destroy();
    },
  };
}
