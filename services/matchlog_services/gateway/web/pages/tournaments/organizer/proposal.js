// The proposed pairings. The organizer swaps two entrants by clicking one and then the other.

import { html } from "../../../lib/dom.js";
import { isOrganizer } from "../../../lib/identity.js";
import { warningLine } from "../parts/notices.js";
import { syncList } from "../parts/redraw.js";
import { byeCard, describeRound, nameOf, tableCard } from "../parts/table-cards.js";
import { words } from "../parts/words.js";

const text = words.proposal;

/** @param {import("../data/tournament.js").Tournament} tournament */
export function proposalView(tournament) {
  const maySwap = isOrganizer() && !tournament.duplicate;
  const [warnings, grid] = [html("div", { class: "stack" }), html("div", { class: "table-grid" })];
  let first = "";

  /** @param {string} id */
  async function choose(id) {
    const swap = { first, second: id };
    first = first ? "" : id;
    show();
    if (swap.first && swap.first !== id) await tournament.direct({ swap });
  }

  /** @param {{id: string, label: string}} side */
  function swapButton({ id, label }) {
    const state = { "aria-pressed": `${id === first}`, onclick: () => choose(id) };
    return html("button", { type: "button", class: "side-name swap", ...state }, label);
  }

  const name = maySwap ? swapButton : nameOf;
  const showWarnings = syncList(warnings, warningLine);
  const showCards = syncList(grid, ({ item }) =>
    item.byes ? byeCard(item.byes, name) : tableCard(item, { name }),
  );

  function show() {
    const { proposal } = tournament.report;
    const holdsFirst = (item) => (item.byes ?? item.sides).some(({ id }) => id === first);
    const items = describeRound(tournament, proposal);
    if (!items.some(holdsFirst)) first = "";
    showWarnings(proposal.warnings);
    showCards(items.map((item) => ({ item, chosen: holdsFirst(item) && first })));
  }

  const hint = maySwap && html("p", { class: "soft" }, text.hint);
  return {
    element: html("div", { class: "stack proposal" }, warnings, hint, grid),
    wanted: () => Boolean(tournament.report.proposal),
    show,
  };
}
