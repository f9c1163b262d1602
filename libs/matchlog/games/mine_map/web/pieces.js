// The cards and counters that the table and the prompt are made of.

import { html } from "/static/lib/dom.js";
import { coin, symbol } from "./art.js";
import { supportName, supportText, words } from "./words.js";

/**
 * All that a part of the table is drawn from.
 * @typedef {object} Scene
 * @property {any} view
 * @property {string[]} names
 * @property {number | null} seat The viewer's.
 * @property {import("./choice.js").Choice} choice
 * @property {Set<string>} next The choice's.
 * @property {(thing: Thing) => void} tap
 */

/**
 * @typedef {object} Thing
 * @property {string} key
 * @property {string} id
 * @property {string} [text] What it says, if there is no room to print that on it. A tap then
 *   shows the text, and never acts without being confirmed.
 */

/**
 * Something on the table: a button whenever a tap on it can mean anything.
 * @param {Scene} scene
 * @param {{key: string, id?: string, text?: string}} what
 * @param {Record<string, any>} attributes
 * @param {...any} children
 */
export function thing(scene, { key, id = key, text }, attributes, ...children) {
  const picked = scene.choice.has(id);
  const offered = !picked && scene.next.has(key);
  const tappable = text || scene.choice.paths.some(({ keys }) => keys.includes(key));
  if (!tappable) {
    return html("span", { ...attributes, role: attributes["aria-label"] && "img" }, children);
  }
  const button = {
    title: text,
    "data-id": id,
    "data-offered": offered && key,
    "aria-pressed": (picked || offered) && `${picked}`,
    onclick: () => scene.tap({ key, id, text }),
  };
  return html("button", { ...attributes, ...button }, children);
}

/** @type {(scene: Scene, amount: number) => HTMLElement} */
export function money(amount) {
  const named = { role: "img", "aria-label": words.money(amount) };
  return html("span", { class: "mine-map-money", ...named }, coin(), amount);
}

/** @type {(scene: Scene, card: number) => HTMLElement} */
export function bonusFace(card) {
  const number = html("b", { class: "mine-map-number" }, card);
  return html("span", { class: "mine-map-text" }, number, words.bonuses[card]);
}

/**
 * @param {Scene} scene
 * @param {{name: string, price: number, text: string}} card
 * @param {string} [tag]
 */
export function supportCard(scene, card, tag) {
  const { name, price } = card;
  const cost = scene.view.costs[name] ?? price;
  return thing(
    scene,
    { key: `support ${name}` },
    { class: "mine-map-support", "data-spot": `support ${name}` },
    html("b", {}, symbol(name), supportName(name)),
    html("span", { class: "mine-map-text" }, supportText(card)),
    html(
      "span",
      { class: "mine-map-cost" },
      tag && html("small", {}, tag),
      cost !== price && html("s", {}, price),
      money(cost),
    ),
  );
}
