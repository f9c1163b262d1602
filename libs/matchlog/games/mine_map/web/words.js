// The board's words in the page's language, and those of its cards.

import { loadCatalogue } from "/static/lib/language.js";

/** @type {typeof import("./locales/en/board.js").default} */
export const words = await loadCatalogue("board", "/games/mine-map");

/** @type {(name: string) => string} */
export const supportName = (name) =>
  words.support(name)?.[0] ?? name[0].toUpperCase() + name.slice(1).replace("-", " ");

/** @type {(card: {name: string, text: string}) => string} */
export const supportText = ({ name, text }) => words.support(name)?.[1] ?? text;

/**
 * The open question, with players' names for seats' numbers.
 * @param {any} view
 * @param {string[]} names
 * @returns {string}
 */
export function questionWords(view, names) {
  const asking = view.pending.at(-1);
  const gem = view.row.find((/** @type {any} */ slot) => slot && slot.card === asking.card)
    ?.gems[0];
  /** @type {Record<string, any>} */
  const fields = {
    ...asking,
    seat: names[asking.seat],
    supportName: asking.support && supportName(asking.support),
    gem,
    gemName: words.gemNames[gem],
  };
  const template = words.questions[asking.source][asking.stage];
  return template.replace(/{(\w+)}/g, (_, field) => fields[field]);
}
