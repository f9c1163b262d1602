// The board's words in the page's language.

import { loadCatalogue } from "/static/lib/language.js";

/** @type {typeof import("./locales/en/board.js").default} */
export const words = await loadCatalogue("board", "/games/volt");

/**
 * @param {any} view
 * @param {number} seat
 * @returns {keyof typeof words.states}
 */
export function seatState(view, seat) {
  if (view.seats[seat].resigned) return "resigned";
  if (view.phase === "program") return view.seats[seat].locked ? "locked" : "programming";
  return view.placing_seat === seat ? "placing" : "idle";
}
