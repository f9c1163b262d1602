// The leaderboard of each competitive game.

import { call } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { loadGames } from "../../lib/games.js";
import { isMe, me } from "../../lib/identity.js";
import { catalogue } from "../../lib/language.js";
import { hint, linkButton, panel } from "../../parts/controls.js";
import { setTitle } from "../../parts/messages.js";
import { personName, provisionalTag } from "./people.js";

const { ratings: text, common } = catalogue;

/** @param {HTMLElement} main */
export async function render(main) {
  const competitive = [...(await loadGames()).values()].filter(({ info }) => !info.cooperative);
  const personId = me.person?.personId;
  const own = personId && (await call("PlayersService/GetProfile", { personId }));
  const boards = await Promise.all(competitive.map((game) => board(game, own?.ratings ?? [])));
  setTitle(text.title);
  main.className = "page stack leaderboards";
  const heading = [html("h1", {}, text.title), hint(text.counted)];
  fill(main, html("div", {}, heading), boards);
}

/** @param {import("../../lib/games.js").Game} game @param {any[]} ownRatings */
async function board({ info, title }, ownRatings) {
  const request = { game: info.name };
  const { ratings, ratedPlayers } = await call("PlayersService/GetLeaderboard", request);
  if (!ratedPlayers) {
    const find = html("div", {}, linkButton(common.findMatch, "/find", "primary"));
    return panel(title, hint(text.nobody), find);
  }
  if (!ratings.some(({ person }) => isMe(person))) {
    ratings.push(...ownRatings.filter(({ game }) => game === info.name));
  }
  const columns = [text.rank, text.player, text.rating, text.matches];
  const head = html(
    "tr",
    {},
    columns.map((label) => html("th", { scope: "col" }, label)),
  );
  const parts = [html("thead", {}, head), html("tbody", {}, ratings.map(row))];
  const table = html("table", { class: "leaderboard", "aria-label": title }, parts);
  return panel(title, table, html("small", {}, text.total(ratedPlayers)));
}

/** @param {any} rating */
function row(rating) {
  const { person, rank, points, matches } = rating;
  const link = html("a", { href: `/p/${person.personId}` }, personName(person));
  const you = isMe(person) && html("span", { class: "tag" }, common.you);
  return html(
    "tr",
    { class: isMe(person) && "own" },
    html("td", {}, rank),
    html("th", { scope: "row" }, html("div", { class: "row" }, link, you, provisionalTag(rating))),
    html("td", {}, html("strong", {}, points)),
    html("td", {}, matches),
  );
}
