// Mine Map for the pages: a BoardModule, as /static/lib/board-contract.js describes it.

import { emblem } from "./art.js";
import { Table } from "./table.js";
import { words } from "./words.js";

export { howToPlay } from "./guide.js";
export { cover } from "./picture.js";
export { eventWords, refusalWords } from "./story.js";

/** @typedef {import("/static/lib/board-contract.js").BoardModule} BoardModule */

/** @type {BoardModule["mount"]} */
export const mount = (root, host) => new Table(root, host);

/** @type {BoardModule["about"]} */
export const about = () => ({ title: words.title, tagline: words.tagline });

/** @type {BoardModule["optionWords"]} */
export function optionWords() {
  const { options, seconds, noClock } = words;
  const clocks = [30, 60, 120].map((value) => ({ value, label: seconds(value) }));
  return {
    refill: {
      label: options.refill,
      main: true,
      choices: [
        { value: "players", label: options.players },
        { value: "one", label: options.one },
      ],
    },
    turn_seconds: {
      label: options.turn_seconds,
      main: true,
      choices: [{ value: null, label: noClock }, ...clocks],
    },
    max_rounds: { label: options.max_rounds },
    prices: { label: options.prices },
    without: { label: options.without },
  };
}

/** @type {BoardModule["isKeyMoment"]} */
export function isKeyMoment({ code }) {
  return ["support-bought", "card-placed-from-deck", "deck-emptied", "match-ended"].includes(code);
}

/** @type {BoardModule["seatBadge"]} */
export function seatBadge({ view }, seat) {
  const { money, gems } = view.seats[seat];
  const parts = [words.money(money), words.gems(gems.length)];
  const status = parts.map((part) => part.replace(" ", "\u00a0")).join(" · ");
  return { icon: emblem(seat), status, awaited: view.decider === seat };
}

/** @type {BoardModule["resultWords"]} */
export const resultWords = ({ view }) => words.result(view.ending, view.map.length);
