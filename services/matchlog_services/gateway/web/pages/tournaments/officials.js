// What a table's page gains from arbiters and a tournament: the call, the desk and the way back.

import { call } from "../../lib/api.js";
import { newRequestId } from "../../lib/bytes.js";
import { html } from "../../lib/dom.js";
import { isMe, isOrganizer } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { loadStyles } from "../../lib/styles.js";
import { poll } from "../../lib/time.js";
import { button, linkButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { Attendance } from "./attendance.js";
import { announcementLine } from "./notices.js";
import { oneIn, say } from "./redraw.js";

const ASK_MS = 2000;

const text = translate({
  call: ["Call the arbiter", "심판 호출"],
  called: ["The arbiter is called", "심판을 불렀습니다"],
  desk: ["Arbiter’s desk", "심판석"],
  mine: ["My tournament page", "내 대회 페이지"],
  next: ["Go to my next table", "다음 테이블로 가기"],
  tournament: ["Tournament", "대회"],
  tables: ["All tables", "전체 테이블"],
});

/**
 * @param {any} match
 * @param {import("../../lib/updates.js").Audience} audience
 * @returns {{element: HTMLElement, show: (update: any) => void, destroy: () => void} | null}
 */
export function officials(match, { matchId, seat, token }) {
  const { tournamentId, arbiters, imported } = match;
  if (imported || (!tournamentId && !arbiters.length)) return null;
  loadStyles("/static/pages/tournaments/officials.css");
  const seated = seat !== null;
  const mayRule = arbiters.some(isMe) || (Boolean(tournamentId) && isOrganizer());
  const hail = button(text.call, () =>
    call("ArbiterService/CallArbiter", { requestId: newRequestId(), matchId, seat }, token),
  );
  const desk = button(
    text.desk,
    async () => (await import("./desk.js")).openDesk(match),
    "primary",
  );
  const page = mayRule
    ? [text.tables, "/run"]
    : seated
      ? [text.mine, "/me"]
      : [text.tournament, ""];
  const back = linkButton([icon("back"), page[0]], `/t/${tournamentId}${page[1]}`);
  const controls = [tournamentId && back, seated && !mayRule && hail, mayRule && desk];
  const element = html("div", { class: "officials" }, html("div", { class: "row" }, controls));
  let closed = false;

  function showCall(standing) {
    hail.disabled = standing;
    say(hail, standing ? text.called : text.call);
  }

  function followTournament() {
    const [attendance, news] = [new Attendance(tournamentId), html("div", { role: "status" })];
    const showNews = oneIn(news, announcementLine);
    element.append(attendance.clock(), news);
    poll(ASK_MS, async () => {
      const { table, announcements } = (await attendance.refresh()) ?? {};
      if (table && table.matchId !== matchId) say(back, text.next);
      showNews(announcements?.at(-1));
      return closed;
    });
  }

  showCall(match.callingSeats.includes(seat));
  if (tournamentId && seated) followTournament();
  return {
    element,
    /** @param {import("../../lib/updates.js").Update} update */
    show({ events, stage }) {
      for (const { code, values } of events) {
        if (code === "match/ruled") showCall(false);
        if (code === "match/called" && values.seat === seat) showCall(true);
      }
      back.classList.toggle("primary", seated && stage === "over");
    },
    destroy() {
      closed = true;
    },
  };
}
