// A round's tables as cards: who plays, how far they are, and how it ended.

import { html } from "../../../lib/dom.js";
import { icon } from "../../../parts/icons.js";
import { progressMeter } from "./progress.js";
import { cardClock, ownTimes } from "./round-clock.js";
import { formatNumber, words } from "./words.js";

/**
 * @typedef {ReturnType<typeof describeTable>} Card
 * @typedef {Card["sides"][number]} Side
 * @typedef {{id: string, label: string, requested: boolean}} Bye
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 */

const text = words.tableCard;

/** @param {Tournament} tournament @param {any} round @param {any} table */
export function describeTable(tournament, round, table) {
  const isVoid = table.state === "void";
  const match = table.matches.findLast(
    ({ match_id, state }) => match_id && (isVoid || state !== "cancelled"),
  );
  const live = !table.done && tournament.view.liveTables.find((one) => one.match === match?.key);
  const missing = live ? live.players.filter((_, seat) => !live.info.seats[seat]?.person) : [];
  const { bestOf, cutBestOf } = tournament.settings;
  const isSeries = ((round.knockout && cutBestOf) || bestOf) > 1 && Boolean(table.key) && !isVoid;
  const isTeam = table.members.length > 0;
  const standIn = (id) => (id in table.stand_ins ? table.stand_ins[id] || text.standIn : "");
  const seatHolder = (id) => standIn(id) || tournament.label(id);
  return {
    key: table.key,
    number: table.number,
    title: table.title,
    state: table.key ? table.state : "proposed",
    done: table.done || isVoid,
    times: table.key && !isVoid ? ownTimes(tournament.report, round, table) : null,
    now: () => tournament.now(),
    matchId: match?.match_id ?? "",
    sealed: round.sealed && !round.boards_public,
    corrected:
      !isVoid && table.matches.some(({ corrected, state }) => corrected && state === "over"),
    members: table.members.map(seatHolder),
    away: isTeam ? missing.map(seatHolder) : [],
    sides: table.entrants.map((id, index) => ({
      id,
      label: standIn(id) ? text.playsFor(standIn(id), tournament.label(id)) : tournament.label(id),
      outcome: isVoid ? "" : outcomeWords(table, index),
      leads: !isVoid && table.places[index] === 1 && !table.absent.includes(id),
      forfeited: table.absent.includes(id),
      series: isSeries ? formatNumber(table.series[index] ?? 0) : "",
      missing: !table.absent.includes(id) && (isTeam ? missing.length > 0 : missing.includes(id)),
    })),
  };
}

/** A table's state, in the same word and colour on every page. @param {string} state */
export function stateLabel(state) {
  return html(
    "span",
    { class: "table-state", "data-state": state },
    state === "called" && icon("warning"),
    words.tableStates[state],
  );
}

/** @param {any} table @param {number} index */
function outcomeWords({ entrants, absent, places }, index) {
  const place = places[index];
  if (absent.includes(entrants[index])) return text.forfeit;
  if (!place) return "";
  if (entrants.length !== 2) return text.place(place);
  if (places[0] === places[1]) return text.drew;
  return place === 1 ? text.won : text.lost;
}

/**
 * @param {Card} card
 * @param {object} [extras]
 * @param {(side: Side) => import("../../../lib/dom.js").Child} [extras.name] In place of the name.
 * @param {import("../../../lib/dom.js").Child} [extras.actions]
 */
export function tableCard(card, { name = nameOf, actions } = {}) {
  const { state, members, away } = card;
  const head = html(
    "div",
    { class: "card-head" },
    html("h3", {}, words.table(card.number), card.title && ` · ${card.title}`),
    card.times && cardClock(card.times, card.now),
    state in words.tableStates && stateLabel(state),
  );
  const side = (one) =>
    html(
      "li",
      { class: one.leads ? "side leads" : "side" },
      name(one),
      one.missing && !away.length && html("small", { class: "missing" }, text.missing),
      one.outcome && html("span", { class: "outcome" }, one.outcome),
      one.series && html("b", { class: "series", title: text.series }, one.series),
    );
  return html(
    "article",
    // An annulled table's number may have gone to the table that replaced it.
    { class: "table-card", "data-state": state, "data-table": state !== "void" && card.number },
    head,
    html("ul", {}, card.sides.map(side)),
    members.length > 0 && html("small", { class: "soft" }, members.join(", ")),
    away.length > 0 && html("small", { class: "missing" }, text.away(away.join(", "))),
    card.corrected && html("small", { class: "soft by-ruling" }, text.corrected),
    card.sealed && state === "playing" && progressMeter(card.matchId),
    actions && html("div", { class: "card-actions" }, actions),
  );
}

/** @param {{label: string}} side */
export const nameOf = ({ label }) => html("bdi", { class: "side-name" }, label);

/**
 * @param {Bye[]} byes
 * @param {(side: any) => import("../../../lib/dom.js").Child} [name]
 */
export function byeCard(byes, name = nameOf) {
  const requested = () => html("span", { class: "outcome" }, text.requested);
  const sides = byes.map((one) =>
    html("li", { class: "side" }, name(one), one.requested && requested()),
  );
  const head = html("div", { class: "card-head" }, html("h3", {}, words.bye));
  return html("article", { class: "table-card", "data-state": "bye" }, head, html("ul", {}, sides));
}

/**
 * A round's cards, then its byes as one item, and last any tables that were annulled.
 * @param {Tournament} tournament
 * @param {any} round
 * @returns {(Card | {byes: Bye[]})[]}
 */
export function describeRound(tournament, round) {
  const cards = (tables) => tables.map((table) => describeTable(tournament, round, table));
  const byes = round.byes.map((id) => {
    return { id, label: tournament.label(id), requested: round.requested_byes.includes(id) };
  });
  return [...cards(round.tables), ...(byes.length ? [{ byes }] : []), ...cards(round.annulled)];
}
