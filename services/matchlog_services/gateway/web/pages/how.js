// One game's short guide.

import { fill, html } from "../lib/dom.js";
import { loadGame } from "../lib/games.js";
import { coverArt, hint } from "../parts/controls.js";
import { setTitle } from "../parts/messages.js";
import { startButtons } from "../parts/new-match.js";

/** @param {HTMLElement} main @param {string} name */
export async function render(main, name) {
  const game = await loadGame(name);
  const intro = html(
    "div",
    { class: "stack" },
    html("h1", {}, game.title),
    hint(game.tagline),
    html("div", { class: "row" }, startButtons(game)),
  );
  setTitle(game.title);
  main.className = "page stack how";
  fill(
    main,
    html("div", { class: "how-head" }, coverArt(game), intro),
    html("div", { class: "panel" }, game.howToPlay(game.language)),
  );
}
