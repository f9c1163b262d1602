// Shows what an update's events did, by flying pieces over a table that is already up to date.

import { html } from "/static/lib/dom.js";
import { coin, gem, symbol } from "./art.js";

const FLIGHT_MS = 620;
const STAGGER_MS = 170;
const LONGEST_WAIT_MS = 1400;

/** @typedef {{art: Element, from: string, to: string}} Flight */

/** @type {(amount: number) => Element} */
const coins = (amount) => html("span", { class: "mine-map-money" }, coin(), amount);
/** @type {(card: number) => Element} */
const numeral = (card) => html("b", { class: "mine-map-number" }, card);

/**
 * @param {import("/static/lib/board-contract.js").GameEvent} event
 * @returns {Flight[]}
 */
function flightsOf({ code, values }) {
  const [seat, card, support] = ["seat", "card", "support"].map((key) => `${key} ${values[key]}`);
  /** @type {(art: Element, from: string, to: string) => Flight[]} */
  const fly = (art, from, to) => [{ art, from, to }];
  /** @type {Record<string, [string, string]>} */
  const gemRoutes = {
    "gem-laid": ["bag", card],
    "gem-dug": [card, seat],
    "gem-drawn": ["bag", seat],
    "gem-moved": [card, `card ${values.to_card}`],
    "gem-destroyed": [card, "rubble"],
    "gem-crushed": ["bag", "rubble"],
    "gem-returned": [card, "bag"],
    "gem-handed-in": [seat, "bag"],
  };
  if (code in gemRoutes) return fly(gem(values.gem), ...gemRoutes[code]);
  switch (code) {
    case "gem-sold":
      return [...fly(gem(values.gem), seat, "bag"), ...fly(coins(values.amount), "bag", seat)];
    case "card-dealt":
      return fly(numeral(values.card), "deck", card);
    case "card-placed":
      return fly(numeral(values.card), card, `map ${values.card}`);
    case "card-placed-from-deck":
      return fly(numeral(values.card), "deck", `map ${values.card}`);
    case "support-bought":
    case "support-taken":
      return fly(symbol(values.support), support, seat);
    case "support-dealt":
    case "support-pinned":
      return fly(symbol(values.support), "support deck", support);
    case "support-returned":
      return fly(symbol(values.support), seat, "support deck");
    case "money-gained":
    case "interest-paid":
      return fly(coins(values.amount), "bag", seat);
    case "storehouse-emptied":
      return fly(coins(values.amount), "support storehouse", seat);
    case "money-paid":
      return fly(coins(values.amount), seat, "bag");
    default:
      return [];
  }
}

/**
 * The centre of each spot, in the table's own pixels, which an overlay scales.
 * @param {HTMLElement} table
 * @returns {Map<string, string>} Values for the `translate` property.
 */
export function spots(table) {
  const frame = table.getBoundingClientRect();
  const scale = frame.width / table.offsetWidth || 1;
  const found = new Map();
  for (const element of table.querySelectorAll("[data-spot]")) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + width / 2 - frame.left, top + height / 2 - frame.top];
    found.set(element.getAttribute("data-spot"), `${x / scale}px ${y / scale}px`);
  }
  return found;
}

/**
 * @param {HTMLElement} table
 * @param {HTMLElement} sky The layer that pieces fly in.
 * @param {Map<string, string>} before The spots as they were before the update.
 * @param {import("/static/lib/board-contract.js").GameEvent[]} events
 * @param {number} speed
 */
export async function flyAll(table, sky, before, events, speed) {
  const after = spots(table);
  const flights = events.flatMap(flightsOf);
  const staggerMs = Math.min(STAGGER_MS, LONGEST_WAIT_MS / flights.length);
  const landings = flights.map(async ({ art, from, to }, index) => {
    const [start, end] = [before.get(from) ?? after.get(from), after.get(to) ?? before.get(to)];
    if (!start || !end) return;
    const timing = { duration: FLIGHT_MS / speed, delay: (index * staggerMs) / speed };
    const piece = html("span", {}, art);
    sky.append(piece);
    const frames = { translate: [start, end], scale: [1, 1.3, 0.9], opacity: [1, 1, 1, 1, 0.3] };
    const flight = piece.animate(frames, { ...timing, easing: "ease-in-out" });
    if (to.startsWith("map ")) {
      const covered = { backgroundColor: "var(--mine-map-paper)" };
      table.querySelector(`[data-spot="${to}"]`)?.animate([covered, { ...covered, offset: 0.7 }], {
        ...timing,
        duration: 1.4 * timing.duration,
        fill: "backwards",
      });
    }
    await new Promise((resolve) => {
      flight.onfinish = flight.oncancel = resolve;
    });
    piece.remove();
  });
  await Promise.all(landings);
}
