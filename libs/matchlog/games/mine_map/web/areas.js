// The areas of the table. A `data-spot` marks where flights.js finds a thing.

import { html } from "/static/lib/dom.js";
import { emblem, GEM_NAMES, gem, symbol } from "./art.js";
import { bonusFace, money, supportCard, thing } from "./pieces.js";
import { supportName, supportText, words } from "./words.js";

const CARD_COUNT = 30;

/** @typedef {import("./pieces.js").Scene} Scene */

/** @type {(name: string, label: string, ...children: any[]) => HTMLElement} */
const area = (name, label, ...children) =>
  html("div", { class: `mine-map-${name}`, role: "group", "aria-label": label }, children);

/** @type {(text: string) => HTMLElement} */
const gap = (text) => html("div", { class: "mine-map-gap" }, text);

/** @param {Scene} scene */
export function row(scene) {
  const { view } = scene;
  /** @type {any[]} */
  const slots = view.row;
  const cards = slots.map((slot, index) =>
    slot ? rowCard(scene, slot) : gap(view.blocked.includes(index) ? words.blocked : words.open),
  );
  return area("row", words.row, cards);
}

/** @type {(scene: Scene, slot: {card: number, gems: string[]}) => HTMLElement} */
function rowCard(scene, { card, gems }) {
  const seam = gems.map((name, index) =>
    thing(
      scene,
      { key: `gem ${card} ${name}`, id: `gem ${card} ${index}` },
      { class: "mine-map-gem", "aria-label": words.gemOn(words.gemNames[name], card) },
      gem(name),
    ),
  );
  return html(
    "div",
    { class: "mine-map-card", "data-spot": `card ${card}` },
    html("div", { class: "mine-map-seam" }, seam.length ? seam : words.emptied),
    thing(scene, { key: `card ${card}` }, { class: "mine-map-bonus" }, bonusFace(card)),
  );
}

/** @param {Scene} scene */
export function market(scene) {
  const { view } = scene;
  return area(
    "market",
    words.market,
    view.market.map((/** @type {any} */ card) =>
      card ? supportCard(scene, card) : gap(words.open),
    ),
    thing(
      scene,
      { key: "refresh" },
      { class: "mine-map-refresh", "data-spot": "support deck" },
      symbol("refresh"),
      words.refresh,
    ),
    view.pinned.map((/** @type {any} */ card) => supportCard(scene, card, words.pinned)),
  );
}

/**
 * @param {Scene} scene
 * @param {string[]} lastMoves What each seat last did, in words.
 */
export function hands(scene, lastMoves) {
  const seats = scene.names.map((_, seat) => hand(scene, seat, lastMoves[seat]));
  return area("hands", words.hands, seats);
}

/** @type {(scene: Scene, seat: number, lastMove?: string) => HTMLElement} */
function hand(scene, seat, lastMove) {
  const { view, names } = scene;
  const held = view.seats[seat];
  const marks = [seat === view.decider && "deciding", seat === scene.seat && "own"];
  return html(
    "div",
    { class: ["mine-map-hand", ...marks.filter(Boolean)].join(" "), "data-spot": `seat ${seat}` },
    thing(
      scene,
      { key: `seat ${seat}` },
      { class: "mine-map-owner" },
      emblem(seat),
      html("bdi", {}, names[seat]),
      money(held.money),
    ),
    html(
      "div",
      { class: "mine-map-purse" },
      GEM_NAMES.map((name) => heldGems(scene, seat, name)),
    ),
    html(
      "div",
      { class: "mine-map-owned" },
      held.support.map((/** @type {any} */ card) => ownedCard(scene, card)),
    ),
    html("p", {}, lastMove),
  );
}

/** @type {(scene: Scene, seat: number, name: string) => HTMLElement} */
function heldGems(scene, seat, name) {
  const { view, choice } = scene;
  const count = view.seats[seat].gems.filter((/** @type {string} */ held) => held === name).length;
  const key = seat === scene.seat ? `hand ${name}` : "";
  // One pile stands for all its gems: it is tapped again for a second, while that is possible.
  const taken = scene.next.has(key) ? choice.taps.filter((tap) => tap.key === key).length : 0;
  return thing(
    scene,
    { key, id: `${key} ${taken}` },
    {
      class: `mine-map-pile${count ? "" : " none"}${taken ? " taken" : ""}`,
      "aria-label": `${words.gemNames[name]}: ${count}`,
    },
    gem(name),
    count > 0 && count,
  );
}

/** @type {(scene: Scene, card: {name: string, price: number, text: string}) => HTMLElement} */
function ownedCard(scene, card) {
  const { view } = scene;
  const name = supportName(card.name);
  const resting = card.name === "double-bonus" && view.repeat_round > view.round;
  return thing(
    scene,
    { key: `support ${card.name}`, text: `${name}: ${supportText(card)}` },
    { class: "mine-map-chip", "data-spot": `support ${card.name}` },
    symbol(card.name),
    view.spent.includes(card.name) ? html("s", {}, name) : name,
    card.name === "storehouse" && money(view.storehouse),
    resting && html("small", {}, words.readyIn(view.repeat_round)),
  );
}

/**
 * @param {Scene} scene
 * @param {SVGElement} picture It lies under the cards, and shows through those that are placed.
 */
export function map(scene, picture) {
  const { view } = scene;
  const numbers = (/** @type {any[]} */ cards) => cards.map((slot) => slot?.card);
  const [placed, inRow] = [numbers(view.map), numbers(view.row)];
  const cells = Array.from({ length: CARD_COUNT }, (_, index) => {
    const card = index + 1;
    const state = placed.includes(card) ? "placed" : inRow.includes(card) ? "in-row" : "in-deck";
    return thing(
      scene,
      { key: `card ${card}`, text: `${words.card(card)}: ${words.bonuses[card]}` },
      {
        class: `mine-map-cell ${state}`,
        "data-spot": `map ${card}`,
        "aria-label": state === "placed" ? words.card(card) : words.unplaced(card),
      },
      html("span", {}, card),
    );
  });
  return area(
    "map",
    words.map,
    html("p", {}, words.map, html("b", {}, `${placed.length} / ${CARD_COUNT}`)),
    html("div", { class: "mine-map-sheet" }, picture, cells),
    supply(scene),
  );
}

/** @param {Scene} scene */
function supply(scene) {
  const { view, names } = scene;
  const total = (/** @type {Record<string, number>} */ counts) =>
    Object.values(counts).reduce((sum, count) => sum + count);
  /** @type {(spot: string, drawn: string, label: string, count: number) => HTMLElement} */
  const stock = (spot, drawn, label, count) =>
    html("span", { "data-spot": spot }, symbol(drawn), label, html("b", {}, count));
  const prices = GEM_NAMES.map((name) => {
    const price = view.gem_prices[name];
    const label = `${words.gemNames[name]}: ${words.money(price)}`;
    return html("b", { role: "img", "aria-label": label, title: label }, gem(name), price);
  });
  const owed = view.extra_turns.map((/** @type {number} */ seat) => names[seat]);
  const notices = [
    view.last_turns !== null && words.lastTurns(view.last_turns),
    owed.length > 0 && words.extraTurns(owed),
    view.half_price && words.halfPrice,
    view.shared_doppelganger && words.sharedDoppelganger,
  ].filter((notice) => notice && view.phase !== "over");
  return html(
    "div",
    { class: "mine-map-supply" },
    html(
      "div",
      {},
      stock("deck", "deck", words.deck, view.deck.length),
      stock("bag", "bag", words.bag, total(view.bag)),
      stock("rubble", "gem-breaker", words.destroyed, total(view.destroyed)),
    ),
    html("div", {}, words.prices, prices),
    notices.length > 0 &&
      html(
        "ul",
        {},
        notices.map((notice) => html("li", {}, notice)),
      ),
  );
}
