// A game's board in its box. It is mounted with the first update that has a view.

import { html } from "../lib/dom.js";
import { language } from "../lib/language.js";

/**
 * @param {import("../lib/games.js").Game} game
 * @param {any} match
 * @param {Pick<import("../lib/board-contract.js").Host, "mode" | "now"> &
 *   Partial<import("../lib/board-contract.js").Host>} host
 */
export function boardBox(game, match, host) {
  const element = html("div", { class: "board-root" });
  const options = JSON.parse(match.optionsJson);
  const act = async () => ({ accepted: false, reason: "" });
  /** @type {import("../lib/board-contract.js").Board | null} */
  let board = null;
  let atRest = Promise.resolve();
  return {
    element,
    /** @param {import("../lib/updates.js").Update} update @param {number} speed */
    async show(update, speed) {
      if (!update.view) return;
      const animated = board !== null && !document.hidden;
      // The release follows the end at once, and must not cut the last move short.
      if (animated && speed && update.events[0]?.code === "match/released") return atRest;
      board ??= game.mount(element, { seat: null, act, language, options, ...host });
      atRest = board.show(update, animated ? speed : 0);
      await atRest;
    },
    /** @param {{updateNumber: number, seatViewsJson: string[]} | undefined} insight */
    showInsight(insight) {
      const views = insight?.seatViewsJson.map((view) => JSON.parse(view));
      board?.showInsight?.(views?.length ? views : null);
    },
    destroy() {
      board?.destroy();
      board = null;
      element.replaceChildren();
    },
  };
}
