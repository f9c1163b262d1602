// Volt for the pages: a BoardModule, as /static/lib/board-contract.js describes it.

import { icon, robot } from "./art.js";
import { Table } from "./table.js";
import { seatState, words } from "./words.js";

export { cover } from "./art.js";
export { howToPlay } from "./guide.js";
export { eventWords, refusalWords } from "./story.js";

/** @typedef {import("/static/lib/board-contract.js").BoardModule} BoardModule */

const KEY_MOMENTS = new Set(["scored", "token-taken", "fell", "resigned", "won"]);

/** @type {BoardModule["mount"]} */
export function mount(root, host) {
  /** @type {Table | null} */
  let table = null;
  /** @type {any[] | null} */
  let insight = null;
  return {
    show(update, speed) {
      if (!table) {
        table = new Table(host, update);
        table.showInsight(insight);
        root.append(table.element);
      }
      return table.show(update, speed);
    },
    showInsight(seatViews) {
      insight = seatViews;
      table?.showInsight(seatViews);
    },
    destroy: () => table?.destroy(),
  };
}

/** @type {BoardModule["about"]} */
export const about = () => ({ title: words.title, tagline: words.tagline });

/** @type {BoardModule["optionWords"]} */
export function optionWords() {
  const { options, clock } = words;
  const clocks = (/** @type {number[]} */ ...seconds) =>
    seconds.map((value) => ({ value, label: clock(value) }));
  return {
    points_to_win: { label: options.points_to_win, main: true },
    program_seconds: {
      label: options.program_seconds,
      main: true,
      choices: clocks(30, 60, 120, 0),
    },
    place_seconds: { label: options.place_seconds, choices: clocks(10, 20, 60, 0) },
    max_rounds: { label: options.max_rounds },
    board: { label: options.board },
  };
}

/** @type {BoardModule["isKeyMoment"]} */
export function isKeyMoment(event) {
  return KEY_MOMENTS.has(event.code);
}

/** @type {BoardModule["seatBadge"]} */
export function seatBadge({ view }, seat) {
  const state = seatState(view, seat);
  const awaited = state === "placing" || state === "programming";
  const parts = [words.points(view.seats[seat].points), awaited ? "" : words.states[state]];
  return { icon: icon(robot(seat)), status: parts.filter(Boolean).join(" · "), awaited };
}

/** @type {BoardModule["resultWords"]} */
export function resultWords({ view, names }) {
  const winners = names.filter((_, seat) => view.places[seat] === 1);
  return words.result(winners, words.points(view.seats[view.places.indexOf(1)].points));
}
