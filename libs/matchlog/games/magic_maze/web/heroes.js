// The four heroes. Each has a colour, a symbol and an outline of its own.

import { svg } from "/static/lib/dom.js";
import { glyph } from "./icons.js";

export const OUTLINE = "#232136";

/** @typedef {{symbol: string, fill: string, deep: string, ink: string, trim: string[]}} Look */

/** @type {Record<string, Look>} In the order of a view's heroes. `trim` is a path and its fill. */
export const HEROES = {
  yellow: {
    symbol: "sword",
    fill: "#fbd130",
    deep: "#8f6c00",
    ink: OUTLINE,
    trim: ["M-11-4c-7-3-8-10-5-15 1 5 4 7 10 8zM11-4c7-3 8-10 5-15-1 5-4 7-10 8z", "#fffaf0"],
  },
  purple: {
    symbol: "potion",
    fill: "#8b4be0",
    deep: "#6428b4",
    ink: "#ffffff",
    trim: ["M-16-7l8-5C-5-20 0-25 9-24c-3 3-2 7-1 12l8 5z", "#5a23a6"],
  },
  green: {
    symbol: "bow",
    fill: "#1f9d55",
    deep: "#12703a",
    ink: "#ffffff",
    trim: ["M-11 5c-6-2-8-8-9-16l11 5zM11 5c6-2 8-8 9-16L9-6z", "#a9e8b4"],
  },
  orange: {
    symbol: "axe",
    fill: "#fb8324",
    deep: "#b04a00",
    ink: OUTLINE,
    trim: ["M-13-1c-4 7-3 12-1 16l4-1 3 6 3-2 4 4 4-4 3 2 3-6 4 1c2-4 3-9-1-16z", "#9a4312"],
  },
};

export const COLOURS = Object.keys(HEROES);

/**
 * A hero's piece, centred on the origin and a little larger than a cell.
 * @param {string} colour
 */
export function drawHero(colour) {
  const { symbol, fill, ink, trim } = HEROES[colour];
  const outlined = { stroke: OUTLINE, "stroke-width": 1.5, "stroke-linejoin": "round" };
  return svg(
    "g",
    {},
    svg("circle", { cy: 3, r: 15, fill: OUTLINE, opacity: 0.35 }),
    svg("path", { d: trim[0], fill: trim[1], ...outlined }),
    svg("circle", { r: 13.5, fill: "#ffffff", ...outlined }),
    svg("circle", { r: 11.2, fill }),
    glyph(symbol, 16.5, ink),
  );
}
