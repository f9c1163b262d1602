// The staff's page, from the roster to the final standings.

import { fill, html } from "../../../lib/dom.js";
import { isOrganizer } from "../../../lib/identity.js";
import { linkButton } from "../../../parts/controls.js";
import { notice } from "../../../parts/messages.js";
import { Tournament } from "../data/tournament.js";
import { bracketView } from "../parts/bracket.js";
import { exportButton } from "../parts/exports.js";
import { heading, tabs } from "../parts/layout.js";
import { noticesView, warningLine } from "../parts/notices.js";
import { syncList } from "../parts/redraw.js";
import { roundsView } from "../parts/rounds.js";
import { standingsView } from "../parts/standings.js";
import { words } from "../parts/words.js";
import { currentAnnouncement } from "./announcing.js";
import { entrantsView } from "./entrants.js";
import { eventControls, screensButton, settingsButton } from "./event-controls.js";
import { proposalView } from "./proposal.js";
import { stepBox } from "./step-box.js";
import { staffCard } from "./table-actions.js";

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
    stepBox(tournament),
    warnings,
    eventControls(tournament),
    currentAnnouncement(tournament),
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
