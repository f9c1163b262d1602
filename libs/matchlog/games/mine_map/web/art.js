// Mine Map's pieces, each drawn in a square of 24 units.

import { svg } from "/static/lib/dom.js";

const ROUNDED = { "stroke-linecap": "round", "stroke-linejoin": "round" };

/** A cushion, a crystal, a brilliant and a drop. @type {Record<string, Record<string, string>>} */
const GEMS = {
  ruby: {
    outline: "M7 3.5h10l4.5 4.5v8L17 20.5H7L2.5 16V8z",
    table: "M9 7.5h6l2 2v5l-2 2H9l-2-2v-5z",
    facets:
      "M7 3.5l2 4M17 3.5l-2 4M21.5 8 17 9.5M21.5 16 17 14.5M17 20.5l-2-4M7 20.5l2-4M2.5 16 7 14.5M2.5 8 7 9.5",
    colour: "#d92645",
    light: "#ff7d8e",
    dark: "#6e0b1e",
  },
  amethyst: {
    outline: "M12 1l6 6v10l-6 6-6-6V7z",
    table: "M12 1l2.3 7v8L12 23l-2.3-7V8z",
    facets: "M6 7l3.7 1h4.6L18 7M6 17l3.7-1h4.6l3.7 1",
    colour: "#8d4be0",
    light: "#cba4ff",
    dark: "#3c1670",
  },
  diamond: {
    outline: "M6 4h12l5 6-11 12L1 10z",
    table: "M12 4l4 6-4 12-4-12z",
    facets: "M1 10h22M6 4l2 6M18 4l-2 6",
    colour: "#d5e0ea",
    light: "#ffffff",
    dark: "#4a5a6c",
  },
  aquamarine: {
    outline: "M12 1c4 5 8 9 8 14a8 8 0 0 1-16 0c0-5 4-9 8-14z",
    table: "M12 8l4 7-4 4-4-4z",
    facets: "M12 1v7M20 15h-4M4 15h4M12 19v4",
    colour: "#1b9fd8",
    light: "#96e6ff",
    dark: "#0a4466",
  },
};

export const GEM_NAMES = Object.keys(GEMS);

/** @type {Record<string, string>} */
const SYMBOLS = {
  "super-pickaxe": "M4 21 16 8M7 4c6-1 14 6 14 13-3-6-8-11-14-13zM4 9v4M2 11h4",
  doppelganger: "M9 5a3 3 0 1 0 .1 0M3 20c0-8 12-8 12 0zM15 4a3 3 0 0 1 1 6M17 13c3 1 4 4 4 7h-3",
  peddler: "M2 21 20 3M15 8c-5 3-5 10 1 10s6-7-1-10zM14 13h4",
  "gem-breaker": "M10 5H6l-4 5 8 10 1-6-3-3zM15 5h3l4 5-8 10 1-6-2-3z",
  jeweller: "M12 10a6 6 0 1 0 .1 0M9 2h6l2 3-5 5-5-5z",
  "black-market":
    "M2 11h20M6 11l2-7h8l2 7M7 15a2.5 2.5 0 1 0 .1 0M17 15a2.5 2.5 0 1 0 .1 0M10 17h4",
  "card-hunter": "M3 3h9l9 9-9 9-9-9zM8 8h.1M10 14l4-4",
  interest: "M5 19 19 5M7 4a3 3 0 1 0 .1 0M17 14a3 3 0 1 0 .1 0",
  cartographer: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  "wild-card": "M5 2h14v20H5zM12 7l1.3 3.7L16 12l-2.7 1.3L12 17l-1.3-3.7L8 12l2.7-1.3z",
  storehouse: "M3 21V9l9-6 9 6v12zM8 21v-9h8v9M8 12l8 9M16 12l-8 9",
  "double-bonus": "M4 11a8 8 0 0 1 15-3M20 3v5h-5M20 13a8 8 0 0 1-15 3M4 21v-5h5",
  thief: "M2 8c7-2 13-2 20 0 0 10-7 10-10 6-3 4-10 4-10-6zM6 11l3 1M18 11l-3 1",
  "nimble-hands": "M8 13V5M12 11V3M16 11V5M20 9v6c0 9-12 9-14 2l-3-4",
  refresh: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  deck: "M4 7h12v15H4zM8 7V3h12v15h-4",
  bag: "M9 8 7 3h10l-2 5c8 6 7 13-3 13S1 14 9 8zM9 8h6",
};

/** A pickaxe, a lantern, a cart and a shovel, each with its colour. */
const SEATS = [
  ["M5 20 16 8M7 4c6-1 14 6 14 13-3-6-8-11-14-13z", "#b4500f"],
  ["M9 6c0-5 6-5 6 0M8 6h8l2 13H6zM5 21h14M12 11v4", "#1c7a4a"],
  ["M3 9h18l-3 8H6zM7 9c2-6 8-6 10 0M8 20.5h.1M16 20.5h.1", "#2c5fc4"],
  ["M9 2h6M12 2v10M7 12h10v5l-5 5-5-5z", "#a3307f"],
];

/** @type {(...children: any[]) => SVGElement} */
const icon = (...children) =>
  svg("svg", { viewBox: "0 0 24 24", class: "mine-map-icon", "aria-hidden": "true" }, children);

/** @type {(d: string, stroke: string, more?: object) => SVGElement} */
const stroked = (d, stroke, more = {}) =>
  svg("path", { d, stroke, fill: "none", "stroke-width": 1.8, ...ROUNDED, ...more });

/** A gem's shapes, for use inside a larger picture. */
export function gemShapes(/** @type {string} */ name) {
  const { outline, table, facets, colour, light, dark } = GEMS[name];
  return [
    svg("path", { d: outline, fill: colour }),
    svg("path", { d: table, fill: light }),
    stroked(table + facets, dark, { "stroke-width": 0.6, opacity: 0.55 }),
    stroked(outline, dark, { "stroke-width": 1.1 }),
  ];
}

export const gem = (/** @type {string} */ name) => icon(gemShapes(name));

/** That of a support card, or of the bag, a deck or a refresh. */
export const symbol = (/** @type {string} */ name) => icon(stroked(SYMBOLS[name], "currentColor"));

export function coin() {
  return icon(
    svg("circle", { cx: 12, cy: 12, r: 10.5, fill: "#f3bd35", stroke: "#8a5d00" }),
    svg("circle", { cx: 12, cy: 12, r: 7.5, fill: "#ffd966" }),
    svg("path", { d: "M9.5 9.5h5v5h-5z", fill: "#8a5d00" }),
  );
}

/** @param {number} seat */
export function emblem(seat) {
  const [d, colour] = SEATS[seat];
  return icon(
    svg("circle", { cx: 12, cy: 12, r: 12, fill: colour }),
    stroked(d, "#fff", { transform: "translate(4 4) scale(0.667)", "stroke-width": 2.4 }),
  );
}
