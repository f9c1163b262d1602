// A round's tables as cards: who plays, how far they are, and how it ended.

import { html } from "../../../lib/dom.js";
import { icon } from "../../../parts/icons.js";
import { progressMeter } from "./progress.js";
import { formatNumber, words } from "./words.js";

/**
 * @typedef {ReturnType<typeof describeTable>} Card
 * @typedef {Card["sides"][number]} Side
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 */

const text = words.tableCard;

/** @param {Tournament} tournament @param {any} round @param {any} table */
export function describeTable(tournament, round, table) {
  const match = table.matches.findLast(({ match_id, state }) => match_id && state !== "cancelled");
  const live = tournament.view.liveTables.find((one) => one.match === match?.key);
  const missing = live?.players.filter((_, seat) => !live.info.seats[seat]?.person) ?? [];
  const { bestOf, cutBestOf } = tournament.settings;
  const isSeries = ((round.knockout && cutBestOf) || bestOf) > 1 && Boolean(table.key);
  const isTeam = table.members.length > 0;
  return {
    key: table.key,
    number: table.number,
    title: table.title,
    state: table.key ? stateOf(tournament, table, match, live?.info) : "proposed",
    matchId: match?.match_id ?? "",
    sealed: round.sealed && !round.boards_public,
    corrected: table.matches.some(({ corrected }) => corrected),
    members: table.members.map((id) => tournament.label(id)),
    away: isTeam ? missing.map((id) => tournament.label(id)) : [],
    sides: table.entrants.map((id, index) => ({
      id,
      label: tournament.label(id),
      outcome: outcomeWords(table, index),
      leads: table.places[index] === 1,
      series: isSeries ? formatNumber(table.series[index] ?? 0) : "",
      missing: !table.absent.includes(id) && (isTeam ? missing.length > 0 : missing.includes(id)),
    })),
  };
}

/** @returns {keyof typeof words.tableStates} */
function stateOf(tournament, table, match, info) {
  if (table.done) return "done";
  if (info?.callingSeats.length) return "calling";
  if (tournament.paused) return "paused";
  if (info?.stage === "STAGE_WAITING" || match?.state !== "playing") return "waiting";
  return info?.held && tournament.now() > tournament.round.starts_at_ms ? "paused" : "playing";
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
    state in words.tableStates &&
      html(
        "span",
        { class: "card-state" },
        state === "calling" && icon("warning"),
        words.tableStates[state],
      ),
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
    { class: "table-card", "data-state": state, "data-table": card.number },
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
 * @param {{id: string, label: string}[]} byes
 * @param {(side: any) => import("../../../lib/dom.js").Child} [name]
 */
export function byeCard(byes, name = nameOf) {
  const sides = byes.map((one) => html("li", { class: "side" }, name(one)));
  const head = html("div", { class: "card-head" }, html("h3", {}, words.bye));
  return html("article", { class: "table-card", "data-state": "bye" }, head, html("ul", {}, sides));
}

/**
 * A round's cards, and then its byes as one item.
 * @param {Tournament} tournament
 * @param {any} round
 * @returns {(Card | {byes: {id: string, label: string}[]})[]}
 */
export function describeRound(tournament, round) {
  const cards = round.tables.map((table) => describeTable(tournament, round, table));
  const byes = round.byes.map((id) => ({ id, label: tournament.label(id) }));
  return byes.length ? [...cards, { byes }] : cards;
}
