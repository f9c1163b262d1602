// The board's words in the page's language, and how their templates are filled in.

import { loadCatalogue } from "/static/lib/language.js";
import { written } from "./geometry.js";

/** @type {typeof import("./locales/en/board.js").default} */
export const words = await loadCatalogue("board", "/games/magic-maze");

/** @param {number} ms As minutes and seconds: 2:05. */
export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/**
 * @param {string} template With `{field}` for each value.
 * @param {Record<string, any>} values
 * @param {string[]} names
 */
function filled(template, values, names) {
  const term = (name) => words.terms[name];
  return template.replace(/\{(\w+)\}/g, (_, field) => {
    const value = values[field];
    if (field.endsWith("seat")) return names[value] || words.seat(value);
    if (field.endsWith("_ms")) return clock(value);
    if (["hero", "direction", "power", "gesture"].includes(field)) return term(value);
    if (field === "hand") return value.split(", ").map(term).join(", ");
    if (field === "distance") return words.cells(value);
    if (field === "flips") return words.flips(value);
    return field === "at" ? (value ?? written([values.x, values.y, values.mall])) : value;
  });
}

/** @type {(label: string, values?: Record<string, any>, names?: string[]) => string} */
export const say = (label, values = {}, names = []) => filled(words.labels[label], values, names);

/** @type {import("/static/lib/board-contract.js").BoardModule["eventWords"]} */
export function eventWords({ code, values, words: english }, names) {
  return code in words.effects ? filled(words.effects[code], values, names) : english;
}

/** @type {import("/static/lib/board-contract.js").BoardModule["refusalWords"]} */
export function refusalWords(code, values, names) {
  return code in words.refusals ? filled(words.refusals[code], values, names) : null;
}

/** @param {number | null} number Null for a user's own scenario. */
export function scenarioWords(number) {
  const [name, summary] = words.scenarios[number - 1] ?? words.ownScenario;
  return { title: number ? `${number}. ${name}` : name, summary };
}
