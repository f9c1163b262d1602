// The games, and the matches that are live or just finished.

import { fill, html } from "../lib/dom.js";
import { loadGames } from "../lib/games.js";
import { catalogue } from "../lib/language.js";
import { hasFreeSeat, holdsSeat } from "../lib/seating.js";
import { coverArt, hint, linkButton, panel } from "../parts/controls.js";
import { invitationNotice } from "../parts/invitation.js";
import { FINISHED, LIVE, matchList } from "../parts/match-list.js";
import { startButtons } from "../parts/new-match.js";

const { lobby: text, common } = catalogue;

/** @param {HTMLElement} main */
export async function render(main) {
  const [games, uninvited] = await Promise.all([loadGames(), invitationNotice()]);
  const live = matchList({
    games,
    search: { stages: LIVE, pageSize: 50 },
    empty: common.noneLive,
    actions: tableLink,
  });
  const finished = matchList({
    games,
    search: { stages: FINISHED, pageSize: 10 },
    empty: common.noneFinished,
    actions: ({ matchId }) => linkButton(common.replay, `/replay/${matchId}`),
  });
  const cards = [...games.values()].map((game) => gameCard(game, !uninvited));
  main.className = "page stack";
  fill(
    main,
    html("div", {}, html("h1", {}, text.title), hint(text.promise)),
    uninvited,
    html("div", { class: "game-cards" }, cards),
    html("div", { class: "columns" }, panel(text.live, live), panel(common.justFinished, finished)),
  );
}

/** @param {any} match */
function tableLink(match) {
  const href = `/m/${match.matchId}`;
  if (holdsSeat(match)) return linkButton(text.back, href, "primary");
  return linkButton(hasFreeSeat(match) ? common.join : common.watch, href);
}

/** @param {import("../lib/games.js").Game} game @param {boolean} mayStart */
function gameCard(game, mayStart) {
  const { name, minPlayers, maxPlayers, cooperative } = game.info;
  const facts = html(
    "div",
    { class: "row" },
    html("span", { class: "tag" }, text.players(minPlayers, maxPlayers)),
    cooperative && html("span", { class: "tag" }, text.cooperative),
  );
  const how = html("a", { href: `/how/${name}` }, common.howToPlay);
  return html(
    "article",
    { class: "game-card", "data-game": name },
    coverArt(game),
    html(
      "div",
      { class: "game-card-words stack" },
      html("div", { class: "game-card-head" }, html("h2", {}, game.title), how),
      facts,
      hint(game.tagline),
      mayStart && html("div", { class: "row" }, startButtons(game)),
    ),
  );
}
