// The leaderboard of each competitive game.

import { call } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { loadGames } from "../../lib/games.js";
import { isMe, me } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { linkButton, panel } from "../../parts/controls.js";
import { setTitle } from "../../parts/messages.js";
import { personName, provisionalTag } from "./people.js";

const text = translate({
  title: ["Leaderboard", "순위표"],
  counted: [
    "Matches between people count. Bots, forks and co-operative games do not.",
    "사람끼리 겨룬 게임만 반영됩니다. 봇이 있거나 분기했거나 협력하는 게임은 제외됩니다.",
  ],
  rank: ["Rank", "순위"],
  player: ["Player", "플레이어"],
  rating: ["Rating", "레이팅"],
  matches: ["Matches", "게임 수"],
  you: ["you", "나"],
  total: [(count) => `${count} rated players`, (count) => `레이팅 보유 ${count}명`],
  nobody: ["Nobody has a rating yet.", "아직 레이팅이 있는 사람이 없습니다."],
  find: ["Find a match", "상대 찾기"],
});

/** @param {HTMLElement} main */
export async function render(main) {
  const competitive = [...(await loadGames()).values()].filter(({ info }) => !info.cooperative);
  const personId = me.person?.personId;
  const own = personId && (await call("PlayersService/GetProfile", { personId }));
  const boards = await Promise.all(competitive.map((game) => board(game, own?.ratings ?? [])));
  setTitle(text.title);
  main.className = "page stack leaderboards";
  const heading = [html("h1", {}, text.title), html("p", { class: "soft" }, text.counted)];
  fill(main, html("div", {}, heading), boards);
}

/** @param {import("../../lib/games.js").Game} game @param {any[]} ownRatings */
async function board({ info, title }, ownRatings) {
  const request = { game: info.name };
  const { ratings, ratedPlayers } = await call("PlayersService/GetLeaderboard", request);
  if (!ratedPlayers) {
    const find = html("div", {}, linkButton(text.find, "/find", "primary"));
    return panel(title, html("p", { class: "soft" }, text.nobody), find);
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
  const you = isMe(person) && html("span", { class: "tag" }, text.you);
  return html(
    "tr",
    { class: isMe(person) && "own" },
    html("td", {}, rank),
    html("th", { scope: "row" }, html("div", { class: "row" }, link, you, provisionalTag(rating))),
    html("td", {}, html("strong", {}, points)),
    html("td", {}, matches),
  );
}
