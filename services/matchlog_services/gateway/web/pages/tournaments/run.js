// The staff's page, from the roster to the final standings.

import { fill, html } from "../../lib/dom.js";
import { isOrganizer } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { button, linkButton } from "../../parts/controls.js";
import { notice } from "../../parts/messages.js";
import { bracketView } from "./bracket.js";
import { askWhich } from "./choices.js";
import { offerCorrection } from "./corrections.js";
import { openDesk } from "./desk.js";
import { entrantsView } from "./entrants.js";
import { exportButton } from "./exports.js";
import { hallControls, screensButton, settingsButton } from "./hall.js";
import { heading, tabs } from "./layout.js";
import { nextStep } from "./next-step.js";
import { noticesView, warningLine } from "./notices.js";
import { proposalView } from "./proposal.js";
import { listIn } from "./redraw.js";
import { roundsView } from "./rounds.js";
import { standingsView } from "./standings.js";
import { tableCard } from "./table-cards.js";
import { Tournament } from "./tournament.js";
import { words } from "./words.js";

const text = translate({
  denied: ["This page is for the tournament’s staff", "대회 운영진 전용 페이지입니다"],
  howIn: [
    "Open the organizer’s link that “matchlog up” printed, or your arbiter’s link.",
    "“matchlog up”이 출력한 주최자 링크나 심판 링크를 여세요.",
  ],
  players: ["Players", "선수"],
  proposal: ["Proposed pairings", "대진안"],
  tables: ["Tables", "테이블"],
  watch: ["Watch", "관전"],
  desk: ["Desk", "심판석"],
  result: ["Result", "결과"],
  noShow: ["No-show", "불참"],
  forfeits: [(name) => `${name} forfeits`, (name) => `${name} 몰수패`],
  forfeitHint: [
    (name) => `${name} loses this table, and stays in the tournament unless you withdraw them.`,
    (name) => `${name}: 이 경기만 몰수패가 되고, 기권 처리하지 않으면 대회에는 남습니다.`,
  ],
});

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const tournament = await Tournament.open(id, { asPublic: false });
  if (!tournament.view.staff) {
    return fill(
      main,
      notice(text.denied, text.howIn, linkButton(words.publicPage, `/t/${id}`, "primary")),
    );
  }
  const warnings = html("div", { class: "stack" });
  const showWarnings = listIn(warnings, warningLine);
  tournament.follow(() => showWarnings(tournament.report.warnings));

  const views = {
    players: [text.players, entrantsView(tournament)],
    proposal: [text.proposal, proposalView(tournament)],
    tables: [text.tables, roundsView(tournament, (card) => staffCard(tournament, card))],
    standings: [words.standings, standingsView(tournament)],
    bracket: [words.bracket, bracketView(tournament)],
    notices: [words.notices, noticesView(tournament)],
  };
  const actions = [screensButton(tournament), isOrganizer() && settingsButton(tournament)];
  main.className = "page stack tournament run";
  fill(
    main,
    await heading(tournament, actions),
    nextStep(tournament),
    warnings,
    hallControls(tournament),
    tabs(tournament, views, () => fittingView(tournament)),
    html("div", { class: "row end" }, exportButton(tournament, "quiet")),
  );
}

/** @param {Tournament} tournament */
function fittingView({ report, round }) {
  if (report.proposal) return "proposal";
  if (!round) return "players";
  return report.next_step === "done" ? "standings" : "tables";
}

/** @param {Tournament} tournament @param {import("./table-cards.js").Card} card */
function staffCard(tournament, card) {
  const { key, matchId, state } = card;
  const desk = () => openDesk({ matchId, tournamentId: tournament.id });
  const actions = [
    matchId && linkButton(text.watch, `/m/${matchId}`, "quiet"),
    matchId && state !== "done" && button(text.desk, desk, "quiet"),
    button(text.result, () => offerCorrection(tournament, key), "quiet"),
    card.sides.some(({ missing }) => missing) &&
      button(text.noShow, () => offerForfeit(tournament, card), "quiet"),
  ];
  return tableCard(card, { actions });
}

/** @param {Tournament} tournament @param {import("./table-cards.js").Card} card */
function offerForfeit(tournament, { key, number, sides }) {
  const choice = ({ id, label }) => ({
    label: text.forfeits(label),
    hint: text.forfeitHint(label),
    reason: "optional",
    work: (reason) => tournament.direct({ forfeit: { table: key, entrant: id } }, reason),
  });
  const title = `${words.table(number)} · ${text.noShow}`;
  return askWhich(title, null, sides.filter(({ missing }) => missing).map(choice));
}
