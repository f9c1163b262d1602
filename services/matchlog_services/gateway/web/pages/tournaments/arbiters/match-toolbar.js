// The toolbar on a match's page that calls the arbiter, makes a ruling, or returns to the event.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { html } from "../../../lib/dom.js";
import { isMe, isOrganizer } from "../../../lib/identity.js";
import { loadStyles } from "../../../lib/styles.js";
import { button, linkButton } from "../../../parts/controls.js";
import { icon } from "../../../parts/icons.js";
import { Attendance } from "../data/attendance.js";
import { setText } from "../parts/redraw.js";
import { words } from "../parts/words.js";
import { nextTableBar } from "../players/next-table.js";
import { tableStrip } from "../players/table-strip.js";

const text = words.matchToolbar;

/**
 * @param {any} match
 * @param {import("../../../lib/updates.js").Audience} audience
 * @returns {{element: HTMLElement, show: (update: any) => void, destroy: () => void} | null}
 */
export function matchToolbar(match, { matchId, seat, token }) {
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

  /** @param {boolean} called */
  function showCall(called) {
    callButton.disabled = called;
    setText(callButton, called ? text.called : text.call);
    strip?.showCall(called);
  }

  if (strip) element.append(strip.element);
  const bar = tournamentId ? nextTableBar(attendance, { matchId, onChange: strip?.show }) : null;
  return {
    element,
    /** @param {import("../../../lib/updates.js").Update} update */
    show({ callingSeats, stage }) {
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
