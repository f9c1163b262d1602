// A player's ratings and matches and, on one's own page, a sign-in link for another device.

import { call } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { loadGames } from "../../lib/games.js";
import { isMe, me } from "../../lib/identity.js";
import { catalogue } from "../../lib/language.js";
import { hasFreeSeat, holdsSeat } from "../../lib/seating.js";
import { deviceStore } from "../../lib/storage.js";
import { button, coverArt, hint, linkButton, panel } from "../../parts/controls.js";
import { FINISHED, LIVE, matchList } from "../../parts/match-list.js";
import { notice, setTitle, showDialog } from "../../parts/messages.js";
import { shareCard } from "../../parts/share.js";
import { personName, provisionalTag } from "./people.js";

const PAGE_SIZE = 20;

const { profile: text, common } = catalogue;

/** @param {HTMLElement} main @param {string} [personId] */
export async function render(main, personId = me.person?.personId) {
  if (!personId) return fill(main, notice(text.stranger));
  const pageToken = new URLSearchParams(location.search).get("before") ?? "";
  const past = { personId, stages: FINISHED, pageSize: PAGE_SIZE, pageToken };
  const [games, { person, ratings }, { nextPageToken }] = await Promise.all([
    loadGames(),
    call("PlayersService/GetProfile", { personId }),
    call("ReplayService/ListMatches", past),
  ]);
  const live = matchList({
    games,
    search: { personId, stages: LIVE },
    empty: text.noneLive,
    actions: tableLink,
  });
  const finished = matchList({
    games,
    search: past,
    empty: common.noneFinished,
    actions: ({ matchId }) => linkButton(common.replay, `/replay/${matchId}`),
  });
  const older = nextPageToken ? linkButton(text.older, `?before=${nextPageToken}`) : null;
  const cards = ratings.map((rating) => ratingCard(games.get(rating.game), rating));
  const unrated = hint(person.bot ? text.botsUnrated : text.unrated);
  setTitle(person.name);
  main.className = "page stack";
  fill(
    main,
    html(
      "div",
      { class: "profile-head row" },
      html("h1", {}, personName(person)),
      isMe(person) && button(text.move, showSignInLink),
    ),
    cards.length ? html("div", { class: "rating-cards" }, cards) : unrated,
    html(
      "div",
      { class: "columns" },
      panel(text.live, live),
      panel(text.finished, finished, older),
    ),
  );
}

/** @param {any} match */
function tableLink(match) {
  const href = `/m/${match.matchId}`;
  const own = holdsSeat(match) || hasFreeSeat(match);
  return own ? linkButton(text.play, href, "primary") : linkButton(common.watch, href);
}

/** @param {import("../../lib/games.js").Game | undefined} game @param {any} rating */
function ratingCard(game, rating) {
  const points = html("strong", { class: "rating-points" }, rating.points);
  return html(
    "a",
    { class: "rating-card panel", href: "/ratings" },
    game && coverArt(game),
    html(
      "div",
      {},
      html("h2", {}, game?.title ?? rating.game),
      html("div", { class: "row" }, points, provisionalTag(rating)),
      html("small", { class: "soft" }, text.standing(rating.rank, rating.matches)),
    ),
  );
}

async function showSignInLink() {
  const card = await shareCard(`/login#${deviceStore.get("token")}`);
  showDialog(text.move, html("div", { class: "stack" }, html("p", {}, text.moveHow), card));
}
