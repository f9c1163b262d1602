// The list of tournaments, and the dialog that creates one.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { fill, html } from "../../../lib/dom.js";
import { loadGames } from "../../../lib/games.js";
import { isOrganizer } from "../../../lib/identity.js";
import { language } from "../../../lib/language.js";
import { button, field, linkButton, menu } from "../../../parts/controls.js";
import { ask, setTitle } from "../../../parts/messages.js";
import { optionsForm } from "../../../parts/options-form.js";
import { liveQuery } from "../data/live-query.js";
import { listArbiters, settingsForm } from "../organizer/settings-form.js";
import { syncList } from "../parts/redraw.js";
import { words } from "../parts/words.js";

/** @typedef {Map<string, import("../../../lib/games.js").Game>} Games */

const text = words.list;

/** @param {HTMLElement} main */
export async function render(main) {
  const games = await loadGames();
  const list = html("ul", { class: "list panel", hidden: true });
  const empty = html(
    "p",
    { class: "panel soft", hidden: true },
    text.none,
    " ",
    !isOrganizer() && text.howTo,
  );
  const show = syncList(list, (summary) => line(games, summary));
  const create = isOrganizer() && button(text.create, () => offerCreating(games), "primary");
  setTitle(words.tournaments);
  main.className = "page stack tournaments";
  fill(
    main,
    html("div", { class: "row spread" }, html("h1", {}, words.tournaments), create),
    empty,
    list,
  );
  liveQuery(
    "ListTournaments",
    () => ({}),
    ({ tournaments }) => {
      show(tournaments);
      list.hidden = !tournaments.length;
      empty.hidden = !list.hidden;
    },
  );
}

/** @param {Games} games @param {any} summary */
function line(games, summary) {
  const [game, path] = [games.get(summary.game), `/t/${summary.tournamentId}`];
  const underWay = summary.format === "duplicate" ? words.deal : words.round;
  const facts = [
    summary.finished
      ? words.finished
      : summary.rounds
        ? underWay(summary.rounds)
        : words.notStarted,
    game?.title ?? summary.game,
    words.formats[summary.format],
    words.players(summary.players),
    new Date(Number(summary.createdMs)).toLocaleDateString(language, { dateStyle: "medium" }),
  ];
  const name = html("a", { href: path }, summary.name);
  return html(
    "li",
    {},
    html("div", { class: "cover", "aria-hidden": "true" }, game?.cover()),
    html("div", { class: "list-words" }, name, html("small", {}, facts.join(" · "))),
    summary.entered && linkButton(words.mine, `${path}/me`, "primary"),
    isOrganizer() && linkButton(text.run, `${path}/run`),
  );
}

/** @param {Games} games */
async function offerCreating(games) {
  const arbiters = await listArbiters();
  const choices = [...games].map(([value, { title }]) => ({ value, label: title }));
  const competitive = choices.find(({ value }) => !games.get(value).info.cooperative);
  const game = menu(choices, competitive?.value, { onchange: adapt });
  const rest = html("div", { class: "stack" });
  let settings;
  let options;

  function adapt() {
    const chosen = games.get(game.value);
    settings = settingsForm(chosen.info, arbiters, { name: settings?.read().name });
    options = optionsForm(chosen);
    fill(
      rest,
      settings.main,
      settings.more(html("h3", {}, text.options), options.main, options.more),
    );
  }

  async function create() {
    const optionsJson = JSON.stringify(await options.read());
    const request = {
      requestId: newRequestId(),
      settings: { ...settings.read(), game: game.value, optionsJson },
    };
    const { tournament } = await call("TournamentService/CreateTournament", request);
    location.assign(`/t/${tournament.tournamentId}/run`);
  }

  adapt();
  const content = [field(text.game, game), rest];
  await ask({ title: text.create, content, confirm: text.confirm, work: create });
}
