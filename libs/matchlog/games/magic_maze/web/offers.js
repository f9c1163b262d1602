// Reads the server's legal actions, and works out where on the mall each one is shown.

import { doorSide, stepped, tileAt, written } from "./geometry.js";

/** @typedef {import("./geometry.js").Spot} Spot */

/**
 * @typedef {object} Offer
 * @property {string} kind A power, or "conjure", "discard", "start", "steal" or "next".
 * @property {string} action What to send. A hero's says where the player saw that hero.
 * @property {string} [hero]
 * @property {Spot} [spot] Where its button goes.
 * @property {number} [distance]
 * @property {string} [tile]
 */

const DIRECTIONS = { N: "north", E: "east", S: "south", W: "west" };

/**
 * @param {import("/static/lib/board-contract.js").Update} update
 * @returns {Offer[]}
 */
export function readOffers({ legal, view }) {
  return legal.map(({ action }) => readOffer(action, view));
}

/**
 * The offers to show on the mall, one for each cell: the picked hero's journeys, and all that
 * needs no hero to be picked. The server lists the plainest way to a cell first.
 * @param {Offer[]} offers
 * @param {string | null} picked
 */
export function offersOnMall(offers, picked) {
  const shown = offers.filter(
    ({ kind, hero, spot }) => spot && (!hero || hero === picked || kind === "explore"),
  );
  return shown.filter((offer) => offer === shown.find(({ spot }) => `${spot}` === `${offer.spot}`));
}

function readOffer(action, view) {
  const [verb, subject, ...rest] = action.split(" ");
  if (verb === "discard") {
    const [x, y, mall] = view.tiles.find(({ id }) => id === subject).at;
    return { kind: verb, action, tile: subject, spot: [x + 1.5, y + 1.5, mall] };
  }
  if (subject === "at") return { kind: "conjure", action, spot: beyond(view, readSpot(rest[0])) };
  const at = view.heroes.find(({ colour }) => colour === subject)?.at;
  if (!at) return { kind: verb, action };
  const offer = { kind: verb, action: `${action} from ${written(at)}`, hero: subject };
  if (verb === "vortex") return { ...offer, spot: readSpot(rest[0]) };
  if (verb === "explore") return { ...offer, spot: beyond(view, at) };
  if (verb === "escalator") return { ...offer, spot: farEnd(view, at) };
  const [kind, distance] = [DIRECTIONS[rest[0]], Number(rest[1])];
  return { ...offer, kind, distance, spot: stepped(at, kind, distance) };
}

function readSpot(text) {
  const [x, y, mall = 0] = text.split(",").map(Number);
  return [x, y, mall];
}

function beyond(view, door) {
  const { at } = tileAt(view.tiles, door);
  return stepped(door, doorSide(door[0] - at[0], door[1] - at[1]));
}

function farEnd(view, spot) {
  const isHere = (end) => `${end}` === `${spot}`;
  const ends = tileAt(view.tiles, spot).escalators.find((pair) => pair.some(isHere));
  return ends.find((end) => !isHere(end));
}
