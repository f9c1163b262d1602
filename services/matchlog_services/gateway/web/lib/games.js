import { genericBoard } from "../parts/generic-board.js";
import { ApiError, call } from "./api.js";
import { catalogue, language, loadTemplates } from "./language.js";
import { loadStyles } from "./styles.js";

/**
 * A game's GameInfo and its board's module, with the language to pass to that module.
 * @typedef {import("./board-contract.js").BoardModule &
 *   {info: any, language: string, title: string, tagline: string}} Game
 */

/** The contract promises a board one of these, and one without catalogues may fail on any other. */
const BOARD_LANGUAGES = ["en", "ko"];
const boardLanguage = BOARD_LANGUAGES.includes(language) ? language : "en";

/** @type {Promise<any> | undefined} */
let catalog;
/** @type {Map<string, Promise<Game>>} */
const loaded = new Map();

/** @returns {Promise<any[]>} */
async function gameInfos() {
  catalog ??= call("MatchmakingService/ListGames");
  return (await catalog).games;
}

/** @param {string} name @returns {Promise<Game>} */
export async function loadGame(name) {
  const info = (await gameInfos()).find((one) => one.name === name);
  if (!info) throw new ApiError({ code: "NOT_FOUND", message: catalogue.errors.noGame(name) });
  if (!loaded.has(name)) loaded.set(name, withBoard(info));
  return loaded.get(name);
}

/** @returns {Promise<Map<string, Game>>} Every game, by name. */
export async function loadGames() {
  const games = await Promise.all((await gameInfos()).map(({ name }) => loadGame(name)));
  return new Map(games.map((game) => [game.info.name, game]));
}

/** @param {any} info @returns {Promise<Game>} */
async function withBoard(info) {
  const folder = `/games/${info.name}`;
  // One game's broken board must not take the lobby down with it.
  const [own] = await Promise.all([
    import(`${folder}/board.js`).catch(reportError),
    loadTemplates(`${folder}/locales/${language}/server.json`),
  ]);
  if (own?.mount) await loadStyles(`${folder}/board.css`);
  const board = { ...genericBoard(info), ...own };
  return { ...board, ...board.about(boardLanguage), info, language: boardLanguage };
}
