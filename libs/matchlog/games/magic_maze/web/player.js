// A player's unfinished input, such as the picked hero. It is sent only once it makes an action.

import { written } from "./geometry.js";
import { offersOnMall, readOffers } from "./offers.js";

/** @typedef {import("./offers.js").Offer} Offer */

const MOST_KEYS_AHEAD = 6;

export class Player {
  /** @type {string | null} A hero's colour. */
  picked = null;
  /** Whether the next tap on the mall points at a cell. */
  pointing = false;
  /** @type {Offer[]} */
  offers = [];
  #view;
  /** @type {{kind: string, far: boolean, hero: string | null}[]} Keys that wait their turn. */
  #intents = [];
  /** The action that a key sent, until it has been answered and its update has come. */
  #underWay = null;
  #act;
  #changed;

  /**
   * @param {import("/static/lib/board-contract.js").Host["act"]} act
   * @param {() => void} changed Called when the player, not an update, changes what is shown.
   */
  constructor(act, changed) {
    [this.#act, this.#changed] = [act, changed];
  }

  get offersOnMall() {
    return this.pointing ? [] : offersOnMall(this.offers, this.picked);
  }

  /** @param {import("/static/lib/board-contract.js").Update} update */
  see(update) {
    this.#view = update.view;
    this.offers = readOffers(update);
    if (!this.#canPick(this.picked) || update.view.discards_due) this.picked = null;
    this.pointing &&= update.view.channels.includes("point");
    this.#proceed();
  }

  /** @param {string | null} colour */
  pick(colour) {
    this.picked = this.#canPick(colour) ? colour : null;
    this.pointing = false;
    this.#changed();
  }

  togglePointing() {
    this.pointing = !this.pointing;
    this.picked = null;
    this.#changed();
  }

  /**
   * @param {string} [hero] The hero under the finger.
   * @param {import("./geometry.js").Spot} [spot] The cell under it.
   */
  tap(hero, spot) {
    if (!this.pointing) this.pick(hero ?? null);
    else if (spot) {
      this.#act(`point ${written(spot)}`);
      this.togglePointing();
    }
  }

  /**
   * Takes the offer that a key stands for. Keys come faster than answers, and each action names
   * the cell that its hero starts from, so a key waits until the one before it has had its effect.
   * @param {string} kind
   * @param {boolean} far The longest move rather than the shortest.
   */
  intend(kind, far) {
    if (this.#intents.length < MOST_KEYS_AHEAD)
      this.#intents.push({ kind, far, hero: this.picked });
    this.#proceed();
  }

  #proceed() {
    if (this.#underWay && !this.#settle()) return;
    while (this.#intents.length && !this.#underWay) {
      const { kind, far, hero } = this.#intents.shift();
      const fitting = this.offers.filter((offer) => offer.kind === kind);
      const own = fitting.filter((offer) => offer.hero === hero);
      const offer = own.at(far ? -1 : 0) ?? fitting.find((one) => !one.hero || kind === "explore");
      if (offer) this.#send(offer);
    }
  }

  async #send(offer) {
    const underWay = { offer, before: this.#bearingOn(offer), accepted: false };
    this.#underWay = underWay;
    underWay.accepted = (await this.#act(offer.action)).accepted;
    if (!underWay.accepted) [this.#underWay, this.#intents] = [null, []];
    this.#proceed();
  }

  /** Ends the wait if it can. Keys that were meant for a hero who is now elsewhere are dropped. */
  #settle() {
    const { offer, before, accepted } = this.#underWay;
    this.#underWay.shown ||= this.#bearingOn(offer) !== before;
    if (!accepted || !this.#underWay.shown) return false;
    const isJourney = offer.hero && offer.kind !== "explore";
    if (isJourney && this.#bearingOn(offer) !== `${offer.spot}`) this.#intents = [];
    this.#underWay = null;
    return true;
  }

  /** The part of the view that an offer is sure to change. */
  #bearingOn({ kind, hero }) {
    const { heroes, tiles, pile, phase, stolen } = this.#view;
    if (kind === "explore") return `${tiles.map(({ id }) => id)}`;
    if (hero) return `${heroes.find(({ colour }) => colour === hero).at}`;
    return JSON.stringify([pile, phase, stolen]);
  }

  #canPick(colour) {
    return (
      !this.#view?.sheet && this.#view?.heroes.some((one) => one.colour === colour && !one.out)
    );
  }
}
