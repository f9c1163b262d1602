// Says whose move it is and what is being asked, and offers what cannot be tapped on the table.

import { html } from "/static/lib/dom.js";
import { emblem, symbol } from "./art.js";
import { FREE_ABILITIES, read } from "./choice.js";
import { bonusFace, supportCard, thing } from "./pieces.js";
import { questionWords, words } from "./words.js";

/** @typedef {import("./pieces.js").Scene} Scene */

/** @param {Scene} scene */
export function headline({ view, names, choice }) {
  if (view.phase === "over") return words.result(view.ending, view.map.length);
  const [own, name] = [choice.actions.length > 0, names[view.decider]];
  if (!view.pending.length) return own ? words.yourTurn : words.turnOf(name);
  const question = questionWords(view, names);
  return own ? question : `${words.decides(name)}: ${question}`;
}

/** The line under the headline: what to tap next, or else the bonus that is asking. */
export function hint(/** @type {Scene} */ scene) {
  const { view, choice, next } = scene;
  const [kind] = [...next].map((key) => key.split(" ")[0]);
  const last = choice.taps.at(-1)?.key.split(" ")[0];
  if (last && kind === "card") return last === "gem" ? words.tapDestination : words.tapBonus;
  if (last && kind) return choice.ready.length ? words.tapSecond : words.tapGem;
  if (last) return "";
  const source = view.pending.at(-1)?.source;
  if (Number.isInteger(source)) return `${words.card(source)}: ${words.bonuses[source]}`;
  if (!kind) return "";
  if (source) return words.tapLit;
  return freeAbilities(scene).length ? words.freeHint : words.turnHint;
}

/** The owned support cards whose free abilities are on offer. */
function freeAbilities(/** @type {Scene} */ { view, next }) {
  const offered = (/** @type {string} */ name) =>
    next.has(`support ${name}`) && !(name in view.costs);
  return view.pending.length ? [] : Object.values(FREE_ABILITIES).filter(offered);
}

/**
 * @param {Scene} scene
 * @param {{action: () => string} | null} split
 * @param {{send: (action: string) => void, cancel: () => void}} hands
 */
export function buttons(scene, split, { send, cancel }) {
  const { choice } = scene;
  /** @type {(id: string, text: string, onclick: () => void, primary?: boolean) => HTMLElement} */
  const button = (id, text, onclick, primary = false) =>
    html("button", { class: primary ? "button primary" : "button", "data-id": id, onclick }, text);
  // Selling one ruby of two or the other comes to the same, so such a pair has one button.
  const endings = new Map(choice.ready.map((action) => [finishWords(scene, action), action]));
  return [
    freeAbilities(scene).map((name) =>
      thing(
        scene,
        { key: `support ${name}`, id: `free ${name}` },
        { class: "mine-map-chip" },
        symbol(name),
        words.free[name],
      ),
    ),
    split && button("split", words.confirm, () => send(split.action()), true),
    [...endings].map(([text, action]) =>
      button(action, text, () => send(action), action !== "skip"),
    ),
    choice.taps.length > 0 && button("cancel", words.cancel, cancel),
  ];
}

/** The label that distinguishes an action from others that the same taps lead to. */
function finishWords(/** @type {Scene} */ { view }, /** @type {string} */ action) {
  const { verb, parts } = read(action);
  if (verb === "skip") return words.skip;
  if (verb === "destroy") return words.destroy;
  if (verb !== "dig" && verb !== "sell") return words.confirm;
  const sold =
    verb === "sell" ? parts.flat() : parts.flatMap(([, name, sell]) => (sell ? name : []));
  if (!sold.length) return words.keep;
  const amount = sold.reduce((sum, name) => sum + view.sale_prices[name], 0);
  const what = sold.length > 1 ? words.both : words.gemNames[sold[0]];
  return (verb === "sell" ? words.sell : words.digAndSell)(what, amount);
}

/** The seats on offer, and the cards on offer whose text is not in sight on the table. */
export function tray(/** @type {Scene} */ scene) {
  const { view, names, next } = scene;
  /** @type {any[]} */
  const unseen = [
    ...view.support_deck,
    ...(view.pending.length ? view.seats.flatMap((/** @type {any} */ seat) => seat.support) : []),
  ];
  const offers = [...next].flatMap((key) => {
    const [kind, name] = key.split(" ");
    const [what, number] = [{ key, id: `tray ${key}` }, Number(name)];
    if (kind === "seat") {
      return thing(
        scene,
        what,
        { class: "mine-map-owner" },
        emblem(number),
        html("bdi", {}, names[number]),
      );
    }
    if (kind === "card" && !view.row.some((/** @type {any} */ slot) => slot?.card === number)) {
      return thing(scene, what, { class: "mine-map-bonus" }, bonusFace(number));
    }
    const card = kind === "support" && unseen.find((support) => support.name === name);
    return card ? supportCard(scene, card) : [];
  });
  return offers.length > 0 && html("div", { class: "mine-map-tray" }, offers);
}
