// A tournament as anyone may follow it, behind its broadcast delay.

import { fill, html } from "../../lib/dom.js";
import { isOrganizer, me } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { linkButton } from "../../parts/controls.js";
import { Attendance } from "./attendance.js";
import { bracketView } from "./bracket.js";
import { exportButton } from "./exports.js";
import { heading, tabs } from "./layout.js";
import { announcementLine, lastAnnouncement, noticesView } from "./notices.js";
import { oneIn } from "./redraw.js";
import { tournamentClock } from "./round-clock.js";
import { roundsView } from "./rounds.js";
import { standingsView } from "./standings.js";
import { tableCard } from "./table-cards.js";
import { Tournament } from "./tournament.js";
import { words } from "./words.js";

const text = translate({
  mine: ["My page", "내 페이지"],
  run: ["Run it", "운영하기"],
  watch: ["Watch", "관전"],
  open: ["See the match", "경기 보기"],
});

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const [tournament, entered] = await Promise.all([
    Tournament.open(id),
    new Attendance(id).refresh(),
  ]);
  const isStaff =
    isOrganizer() ||
    (me.role === "ROLE_ARBITER" && (await Tournament.open(id, { asPublic: false })).view.staff);
  const actions = [
    entered && linkButton(text.mine, `/t/${id}/me`, "primary"),
    isStaff && linkButton(text.run, `/t/${id}/run`, "primary"),
    tournamentClock(tournament),
  ];
  const news = html("div", { role: "status" });
  const showNews = oneIn(news, announcementLine);
  tournament.follow(() => showNews(lastAnnouncement(tournament)));

  const views = {
    pairings: [words.pairings, roundsView(tournament, publicCard)],
    standings: [words.standings, standingsView(tournament)],
    bracket: [words.bracket, bracketView(tournament)],
    notices: [words.notices, noticesView(tournament)],
  };
  const isPlaying = () => tournament.round && tournament.report.next_step !== "done";
  main.className = "page stack tournament";
  fill(
    main,
    await heading(tournament, actions),
    news,
    tabs(tournament, views, () => (isPlaying() ? "pairings" : "standings")),
    html("div", { class: "row end" }, exportButton(tournament, "quiet")),
  );
}

/** @param {import("./table-cards.js").Card} card */
function publicCard(card) {
  const label = card.state === "done" ? text.open : text.watch;
  return tableCard(card, {
    actions: card.matchId && linkButton(label, `/m/${card.matchId}`, "quiet"),
  });
}
