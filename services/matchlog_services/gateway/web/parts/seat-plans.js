// Chooses who is to take each seat: oneself, anyone, or a bot of some level.

import { fill, html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { field, menu } from "./controls.js";

export const [ME, ANYONE] = [":me", ":anyone"];

const { seatPlans: text, botLevels } = catalogue;

/**
 * @param {any} info The game's GameInfo.
 * @param {string[]} takers For each seat ME, ANYONE or a bot's level.
 * @param {(seat: number) => string} [labelOf]
 */
export function seatPlans(info, takers, labelOf = text.seat) {
  const element = html("div", { class: "seat-plans" });
  const choices = [
    { value: ME, label: text.me },
    { value: ANYONE, label: text.anyone },
    ...info.botLevels.map((level) => ({
      value: level,
      label: text.bot(botLevels[level] ?? level),
    })),
  ];
  /** @type {HTMLSelectElement[]} */
  let menus = [];

  /** @param {Event} event */
  function onchange({ target }) {
    if (target.value !== ME) return;
    for (const other of menus) if (other !== target && other.value === ME) other.value = ANYONE;
  }

  /** @param {string[]} chosen */
  function draw(chosen) {
    menus = chosen.map((taker) => menu(choices, taker, { onchange }));
    fill(
      element,
      menus.map((one, seat) => field(labelOf(seat), one)),
    );
  }

  draw(takers);
  return {
    element,
    /** @param {number} count */
    resize(count) {
      const last = menus.at(-1).value;
      const added = last === ME ? ANYONE : last;
      draw(Array.from({ length: count }, (_, seat) => menus[seat]?.value ?? added));
    },
    /** @returns {{seats: {bot: string}[], own: number | null}} */
    read() {
      const own = menus.findIndex(({ value }) => value === ME);
      const seats = menus.map(({ value }) => ({ bot: [ME, ANYONE].includes(value) ? "" : value }));
      return { seats, own: own < 0 ? null : own };
    },
  };
}
