// A tournament's public page, which is behind by the broadcast delay.

import { fill, html } from "../../../lib/dom.js";
import { isOrganizer, me } from "../../../lib/identity.js";
import { linkButton } from "../../../parts/controls.js";
import { Attendance } from "../data/attendance.js";
import { Tournament } from "../data/tournament.js";
import { bracketView } from "../parts/bracket.js";
import { exportButton } from "../parts/exports.js";
import { heading, tabs } from "../parts/layout.js";
import { noticesView, publicBanner } from "../parts/notices.js";
import { tournamentClock } from "../parts/round-clock.js";
import { roundsView } from "../parts/rounds.js";
import { standingsView } from "../parts/standings.js";
import { tableCard } from "../parts/table-cards.js";
import { words } from "../parts/words.js";
import { nextTableBar } from "../players/next-table.js";

const text = words.overview;

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const attendance = new Attendance(id);
  const [tournament] = await Promise.all([Tournament.open(id), nextTableBar(attendance).loaded]);
  const isStaff =
    isOrganizer() ||
    (me.role === "ROLE_ARBITER" && (await Tournament.open(id, { asPublic: false })).view.staff);
  const actions = [
    attendance.latest && linkButton(words.mine, `/t/${id}/me`, "primary"),
    isStaff && linkButton(text.run, `/t/${id}/run`, "primary"),
    tournamentClock(tournament),
  ];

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
    publicBanner(tournament),
    tabs(tournament, views, () => (isPlaying() ? "pairings" : "standings")),
    html("div", { class: "row end" }, exportButton(tournament, "quiet")),
  );
}

/** @param {import("../parts/table-cards.js").Card} card */
function publicCard(card) {
  const label = card.done ? text.open : words.watch;
  return tableCard(card, {
    actions: card.matchId && linkButton(label, `/m/${card.matchId}`, "quiet"),
  });
}
