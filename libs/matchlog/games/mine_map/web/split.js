// Divides money with a slider for each seat. Whatever is dragged, the split stays a legal one.

import { html } from "/static/lib/dom.js";
import { emblem } from "./art.js";

const PREFIX = "choose split ";

/** @type {(splits: number[][], cost: (share: number, seat: number) => number) => number[]} */
function cheapest(splits, cost) {
  const costs = splits.map((split) =>
    split.reduce((sum, share, seat) => sum + cost(share, seat), 0),
  );
  return splits[costs.indexOf(Math.min(...costs))];
}

/**
 * @param {string[]} actions The legal ones.
 * @param {string[]} names
 * @returns {{element: HTMLElement, action: () => string} | null} Null if none is a split.
 */
export function splitter(actions, names) {
  const splits = actions
    .filter((action) => action.startsWith(PREFIX))
    .map((action) => action.slice(PREFIX.length).split(" ").map(Number));
  if (!splits.length) return null;
  let chosen = cheapest(splits, (share) => share ** 2);
  const total = chosen.reduce((sum, share) => sum + share);
  /** Least recently set first, which is the order in which shares are adjusted to fit. */
  let touched = names.map((_, seat) => seat);

  /** @type {(seat: number, share: number) => void} */
  const set = (seat, share) => {
    touched = [...touched.filter((other) => other !== seat), seat];
    const wanted = chosen.with(seat, share);
    const weight = (/** @type {number} */ other) => (2 * total) ** touched.indexOf(other);
    chosen = cheapest(splits, (given, other) => Math.abs(given - wanted[other]) * weight(other));
    paint();
  };
  const rows = names.map((name, seat) => {
    const slider = /** @type {HTMLInputElement} */ (
      html("input", { type: "range", min: 0, max: total, "aria-label": name })
    );
    slider.addEventListener("input", () => set(seat, slider.valueAsNumber));
    slider.dataset.id = `share ${seat}`;
    const amount = html("b");
    const element = html("div", {}, emblem(seat), html("bdi", {}, name), slider, amount);
    return { slider, amount, element };
  });
  const paint = () => {
    for (const [seat, { slider, amount }] of rows.entries()) {
      slider.valueAsNumber = chosen[seat];
      amount.textContent = `${chosen[seat]}`;
    }
  };
  paint();
  return {
    element: html(
      "div",
      { class: "mine-map-split" },
      rows.map((row) => row.element),
    ),
    action: () => PREFIX + chosen.join(" "),
  };
}
