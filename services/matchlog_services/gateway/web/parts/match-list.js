// Lists of matches that keep themselves up to date.

import { call } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { whyVoided } from "../lib/event-words.js";
import { catalogue, language } from "../lib/language.js";
import { holdsSeat } from "../lib/seating.js";
import { durationWords, poll } from "../lib/time.js";
import { coverArt } from "./controls.js";

const REFRESH_MS = 2000;

const { matchList: text, common } = catalogue;

export const LIVE = ["STAGE_WAITING", "STAGE_PLAYING"];
export const FINISHED = ["STAGE_OVER"];

/**
 * @param {object} list
 * @param {Map<string, import("../lib/games.js").Game>} list.games
 * @param {object} list.search A ListMatchesRequest.
 * @param {string} list.empty What to say if there is none.
 * @param {(match: any) => import("../lib/dom.js").Child} list.actions
 */
export function matchList({ games, search, empty, actions }) {
  const element = html("ul", { class: "list" });
  let drawn = "";
  poll(REFRESH_MS, async () => {
    if (document.hidden && drawn) return;
    const { matches } = await call("ReplayService/ListMatches", search);
    if (JSON.stringify(matches) === drawn) return; // Drawing again would take the focus away.
    drawn = JSON.stringify(matches);
    const known = matches.filter((match) => games.has(match.game));
    known.sort((one, other) => holdsSeat(other) - holdsSeat(one));
    const rows = known.map((match) => row(games.get(match.game), match, actions(match)));
    fill(element, rows.length ? rows : html("li", { class: "soft" }, empty));
  });
  return element;
}

/** @param {any} match */
export function playersOf(match) {
  return catalogue.list(match.seats.map(seatName).filter(Boolean)) || text.nobody;
}

/** Who has a seat, or else whom it is kept for. @param {any} seat A SeatInfo. @returns {string} */
export function seatName({ person, plan }) {
  const { name, bot } = person ?? plan?.person ?? { name: plan?.botName ?? "" };
  return bot ? text.bot(name) : name;
}

/** @param {import("../lib/games.js").Game} game @param {any} match @param {any} actions */
function row(game, match, actions) {
  const facts = [game.title, ...statusWords(match), startTime(match)];
  const summary = [html("strong", {}, playersOf(match)), html("small", {}, facts.join(" · "))];
  return html(
    "li",
    { "data-match": match.matchId },
    coverArt(game),
    html("div", { class: "list-words" }, summary),
    actions,
  );
}

/** @param {any} match @returns {string[]} */
function statusWords({ result, voided, seats, broadcastDelayMs }) {
  if (voided) return [common.voided, whyVoided(voided).replace(/\.$/, "")].filter(Boolean);
  if (result?.won !== undefined) return [result.won ? text.won : text.lost];
  if (result) {
    const first = seats.filter((_, seat) => result.places[seat] === 1);
    const names = catalogue.list(first.map(seatName));
    return [first.length === seats.length ? text.draw : text.winner(names)];
  }
  const empty = seats.filter(({ person, plan }) => !person && !plan?.bot);
  const kept = empty.filter(({ plan }) => plan?.person).length;
  const free = empty.length - kept;
  const delay = broadcastDelayMs && text.delay(durationWords(broadcastDelayMs));
  return [free && text.free(free), kept && text.kept(kept), delay].filter(Boolean);
}

/** @param {any} match */
function startTime({ createdMs }) {
  const date = new Date(Number(createdMs));
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}
