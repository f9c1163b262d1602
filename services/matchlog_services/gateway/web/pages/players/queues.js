// The two ways into a queue: say what to play, or join those who wait already.

import { call } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { catalogue } from "../../lib/language.js";
import { poll } from "../../lib/time.js";
import {
  button,
  coverArt,
  field,
  input,
  menu,
  menuOptions,
  numberChoices,
  oneAtATime,
  submitButton,
} from "../../parts/controls.js";
import { moreOptions, optionsForm } from "../../parts/options-form.js";

/** @typedef {import("../../lib/games.js").Game} Game */
/** @typedef {(request: object) => Promise<void>} Enter Takes an EnterQueueRequest. */

const REFRESH_MS = 2000;
const LONGEST_VALUE = 20;

const { queues: text, common } = catalogue;

/** @param {Map<string, Game>} games @param {Enter} enter */
export function queueForm(games, enter) {
  const all = [...games.values()].sort(
    (one, other) => one.info.cooperative - other.info.cooperative,
  );
  const game = menu(all.map(({ info, title }) => ({ value: info.name, label: title })));
  const [players, party] = [menu([]), menu([])];
  const withBots = input({ type: "checkbox" });
  const optionFields = html("div", { class: "stack" });
  let options;

  function showGame() {
    const chosen = games.get(game.value);
    const { minPlayers, maxPlayers, defaultPlayers } = chosen.info;
    fill(players, menuOptions(numberChoices(minPlayers, maxPlayers), defaultPlayers));
    showParty();
    options = optionsForm(chosen);
    fill(optionFields, options.main, moreOptions(options.more));
  }

  function showParty() {
    const sizes = numberChoices(1, Number(players.value), (size) => text.friends(size - 1));
    fill(party, menuOptions(sizes, Number(party.value)));
  }

  game.addEventListener("change", showGame);
  players.addEventListener("change", showParty);
  showGame();
  const onsubmit = oneAtATime(async () => {
    const optionsJson = JSON.stringify(await options.read());
    const queue = { game: game.value, players: Number(players.value), optionsJson };
    await enter({ queue, partySize: Number(party.value), withBots: withBots.checked });
  });
  return html(
    "form",
    { class: "stack queue-form", onsubmit },
    field(text.game, game),
    html("div", { class: "row" }, field(common.playerCount, players), field(text.party, party)),
    optionFields,
    field(text.withBots, withBots),
    submitButton(common.findMatch),
  );
}

/** @param {Map<string, Game>} games @param {Enter} enter */
export function queueList(games, enter) {
  const element = html("ul", { class: "list queue-list" });
  let drawn = "";

  /** @param {any} length A QueueLength. */
  function row({ queue, people, bots }) {
    const game = games.get(queue.game);
    const who = [people && text.people(people), bots && text.bots(bots)].filter(Boolean);
    const facts = html("small", {}, [...who, ...optionFacts(game, queue)].join(" · "));
    return html(
      "li",
      {},
      coverArt(game),
      html("div", { class: "list-words" }, html("strong", {}, queueName(game, queue)), facts),
      button(people ? common.join : text.joinBots, () => enter({ queue, withBots: !people })),
    );
  }

  poll(REFRESH_MS, async () => {
    if (drawn && (document.hidden || !element.isConnected)) return;
    const { queues } = await call("PlayersService/ListQueues");
    if (JSON.stringify(queues) === drawn) return;
    drawn = JSON.stringify(queues);
    const rows = queues.filter(({ queue }) => games.has(queue.game)).map(row);
    fill(element, rows.length ? rows : html("li", { class: "soft" }, text.nobody));
  });
  return element;
}

/** @param {Game} game @param {any} queue */
export const queueName = (game, { players }) => `${game.title} · ${text.seats(players)}`;

/** The options that are not the usual ones. @param {Game} game @param {any} queue */
export function optionFacts(game, { optionsJson }) {
  const { properties = {} } = JSON.parse(game.info.optionsSchemaJson);
  const wording = game.optionWords(game.language);
  return Object.entries(JSON.parse(optionsJson)).flatMap(([name, value]) => {
    if (JSON.stringify(value) === JSON.stringify(properties[name]?.default)) return [];
    const { label = name, choices } = wording[name] ?? {};
    const written = typeof value === "string" ? value : JSON.stringify(value);
    const isFile = game.info.fileOptions.includes(name) && written.length > LONGEST_VALUE;
    const named = choices?.find((choice) => choice.value === value)?.label;
    return `${label}: ${named ?? (isFile ? text.ownFile : written)}`;
  });
}
