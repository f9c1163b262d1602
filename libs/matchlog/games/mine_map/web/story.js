// Effects and refusals as sentences. A catalogue that has none leaves the server's English.

import { supportName, words } from "./words.js";

/** The table shows these, and as lines they would bury what the players did. */
const OMITTED = ["turn-began", "gem-laid"];

/**
 * An effect's or a refusal's values, as the catalogue's sentences take them.
 * @param {Record<string, any>} values
 * @param {string[]} names
 */
function inWords(values, names) {
  return {
    ...values,
    seat: words.player(names[values.seat]),
    chosen_seat: words.player(names[values.chosen_seat]),
    gem: words.gemNames[values.gem],
    support: values.support && supportName(values.support),
    bonus: words.bonuses[values.card],
  };
}

/** @type {import("/static/lib/board-contract.js").BoardModule["eventWords"]} */
export function eventWords({ code, values, words: english }, names) {
  if (OMITTED.includes(code)) return "";
  return words.effect(code, inWords(values, names)) ?? english;
}

/** @type {import("/static/lib/board-contract.js").BoardModule["refusalWords"]} */
export function refusalWords(code, values, names) {
  return words.refusal(code, inWords(values, names)) ?? null;
}
