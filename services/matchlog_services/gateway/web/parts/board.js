// A game's board in its box. It is mounted with the first update that has a view.

import { fill, html } from "../lib/dom.js";
import { voidedLabel } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { hint } from "./controls.js";

const text = catalogue.board;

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
  let animation = Promise.resolve();
  let shownInsight = "[]";
  return {
    element,
    /** @param {import("../lib/updates.js").Update} update @param {number} speed */
    async show(update, speed) {
      // A board shows how the game itself ended, which is not the last word on a voided match.
      element.dataset.voided = update.voided && update.view ? voidedLabel(update.voided) : "";
      if (update.progress !== null) fill(element, hiddenBoard(update.progress));
      if (!update.view) return;
      if (!board) element.replaceChildren();
      const animated = board !== null && !document.hidden;
      // The log's release comes right after the last move, and must not cut its animation short.
      if (animated && speed && update.events[0]?.code === "match/released") return animation;
      board ??= game.mount(element, { seat: null, act, language: game.language, options, ...host });
      animation = board.show(update, animated ? speed : 0);
      await animation;
    },
    /** @param {{updateNumber: number, seatViewsJson: string[]} | undefined} insight */
    showInsight(insight) {
      const json = `[${insight?.seatViewsJson ?? ""}]`;
      if (!board || json === shownInsight) return;
      shownInsight = json;
      board.showInsight?.(json === "[]" ? null : JSON.parse(json));
    },
    destroy() {
      board?.destroy();
      board = null;
      element.replaceChildren();
    },
  };
}

/** @param {number} percent */
function hiddenBoard(percent) {
  const words = [html("h2", {}, text.progress(percent)), hint(text.hidden)];
  return html("div", { class: "hidden-board panel stack" }, words);
}
