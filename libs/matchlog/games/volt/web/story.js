// Effects and refusals as sentences. A catalogue that has none leaves the server's English.

import { revealedProgram } from "./dice.js";
import { words } from "./words.js";

/**
 * An effect's or a refusal's values, as the catalogue's sentences take them.
 * @param {Record<string, any>} values
 * @param {string[]} names
 */
function inWords(values, names) {
  const seats = Object.keys(values).filter((field) => field.endsWith("seat"));
  return {
    ...values,
    ...Object.fromEntries(seats.map((field) => [field, words.player(names[values[field]])])),
    space: `${values.x},${values.y}`,
    dice: values.first_die && revealedProgram(values).map(words.die),
  };
}

/** @type {import("/static/lib/board-contract.js").BoardModule["eventWords"]} */
export function eventWords({ code, values, words: english }, names) {
  if (code === "drafted") return "";
  const sentence = words.effect(code, inWords(values, names));
  return sentence ?? ("seat" in values ? english : english[0].toUpperCase() + english.slice(1));
}

/** @type {import("/static/lib/board-contract.js").BoardModule["refusalWords"]} */
export function refusalWords(code, values, names) {
  return words.refusal(code, inWords(values, names)) ?? null;
}
