// The staff's page, from the roster to the final standings.

import { fill, html } from "../../../lib/dom.js";
import { isOrganizer } from "../../../lib/identity.js";
import { button, linkButton } from "../../../parts/controls.js";
import { notice } from "../../../parts/messages.js";
import { askChoice } from "../arbiters/choices.js";
import { offerRuling } from "../arbiters/rulings.js";
import { Tournament } from "../data/tournament.js";
import { bracketView } from "../parts/bracket.js";
import { exportButton } from "../parts/exports.js";
import { heading, tabs } from "../parts/layout.js";
import { noticesView, warningLine } from "../parts/notices.js";
import { syncList } from "../parts/redraw.js";
import { roundsView } from "../parts/rounds.js";
import { standingsView } from "../parts/standings.js";
import { tableCard } from "../parts/table-cards.js";
import { words } from "../parts/words.js";
import { offerCorrection } from "./corrections.js";
import { entrantsView } from "./entrants.js";
import { eventControls, screensButton, settingsButton } from "./event-controls.js";
import { nextStep } from "./next-step.js";
import { proposalView } from "./proposal.js";

const text = words.run;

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
  const showWarnings = syncList(warnings, warningLine);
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
    eventControls(tournament),
    tabs(tournament, views, () => suggestedView(tournament)),
    html("div", { class: "row end" }, exportButton(tournament, "quiet")),
  );
}

/** @param {Tournament} tournament */
function suggestedView({ report, round }) {
  if (report.proposal) return "proposal";
  if (!round) return "players";
  return report.next_step === "done" ? "standings" : "tables";
}

/** @param {Tournament} tournament @param {import("../parts/table-cards.js").Card} card */
function staffCard(tournament, card) {
  const { key, matchId, state } = card;
  const desk = () => offerRuling({ matchId, tournamentId: tournament.id });
  const actions = [
    matchId && linkButton(words.watch, `/m/${matchId}`, "quiet"),
    matchId && state !== "done" && button(text.desk, desk, "quiet"),
    button(text.result, () => offerCorrection(tournament, key), "quiet"),
    card.sides.some(({ missing }) => missing) &&
      button(text.noShow, () => offerForfeit(tournament, card), "quiet"),
  ];
  return tableCard(card, { actions });
}

/** @param {Tournament} tournament @param {import("../parts/table-cards.js").Card} card */
function offerForfeit(tournament, { key, number, sides }) {
  const choice = ({ id, label }) => ({
    label: text.forfeits(label),
    hint: text.forfeitHint(label),
    reason: "optional",
    work: (reason) => tournament.direct({ forfeit: { table: key, entrant: id } }, reason),
  });
  const title = `${words.table(number)} · ${text.noShow}`;
  return askChoice(title, null, sides.filter(({ missing }) => missing).map(choice));
}
