// The art of one cell, centred on the origin: the marked spaces, and the shops.

import { svg } from "/static/lib/dom.js";
import { COLOURS, HEROES, OUTLINE } from "./heroes.js";
import { glyph } from "./icons.js";

const ROUND = { "stroke-linecap": "round", "stroke-linejoin": "round" };

/** @type {Record<string, (look: import("./heroes.js").Look) => SVGElement[]>} By a code's letter. */
const COLOURED = {
  E: ({ symbol, fill, deep }) => [
    svg("path", { d: "M5 5l6.5 6.5", stroke: deep, "stroke-width": 4.5, ...ROUND }),
    svg("circle", { cx: -2, cy: -2, r: 10.4, fill: deep }),
    svg("circle", { cx: -2, cy: -2, r: 8.2, fill: "#ffffff", stroke: fill, "stroke-width": 2.8 }),
    moved(-2, -2, glyph(symbol, 11, deep)),
  ],
  V: ({ symbol, fill, deep, ink }) => [
    ...[0, 60, 120, 180, 240, 300].map((angle) =>
      svg("path", {
        d: "M-7-2C-8-10-1-15 7-12.5 2-11.5 1-9 3-6z",
        transform: `rotate(${angle})`,
        fill,
        stroke: deep,
        "stroke-width": 0.6,
      }),
    ),
    svg("circle", { r: 7.4, fill }),
    glyph(symbol, 11, ink),
  ],
  I: ({ symbol, fill, deep, ink }) => [
    square(26, { rx: 3, fill, stroke: deep, "stroke-width": 1.2 }),
    square(21, { rx: 1.5, fill: "none", stroke: "#ffffff", "stroke-width": 1.2 }),
    glyph(symbol, 16, ink),
    svg("path", {
      d: "M11-17l1.7 4.3L17-11l-4.3 1.7L11-5 9.3-9.3 5-11l4.3-1.7z",
      fill: "#ffffff",
      stroke: deep,
      "stroke-width": 0.8,
    }),
  ],
  X: ({ symbol, fill, ink }) => [
    square(28, { rx: 3, fill: OUTLINE }),
    svg("path", { d: "M-12 12V-4a8 8 0 0 1 16 0v16z", fill }),
    moved(-4, 1, glyph(symbol, 13, ink)),
    svg("path", { d: "M6.5-4l5 5-5 5z", fill: "#ffffff", stroke: "#ffffff", ...ROUND }),
  ],
};

/** @type {Record<string, () => SVGElement[]>} */
const PLAIN = {
  Ti: () => [svg("circle", { r: 12.5, fill: "#d3302f" }), glyph("timer", 17, "#ffffff")],
  Ba: () => [
    svg("path", { d: "M-5 6h10l4 7H-9z", fill: "#5a3a22" }),
    svg("circle", { cy: -2.5, r: 10, fill: "#cdb6fa", stroke: "#6428b4", "stroke-width": 1.4 }),
    svg("path", {
      d: "M0-9l1.7 4.8L6.5-2.5 1.7-.8 0 4l-1.7-4.8-4.8-1.7 4.8-1.7z",
      fill: "#ffffff",
    }),
  ],
  Ca: () => [
    svg("path", {
      d: "M0-13 14 12h-28z",
      fill: "#fbd130",
      stroke: OUTLINE,
      "stroke-width": 1.6,
      ...ROUND,
    }),
    moved(0, 3.5, glyph("camera", 14, OUTLINE)),
  ],
};

const AWNINGS = ["#e58a9b", "#6fb7d6", "#7cc7b4", "#d9b382"];

/** What a shop has on its floor, each a few paths with their fills. */
const WARES = [
  [
    ["M-9-8h18v6H-9zM-9 2h18v6H-9z", "#46557a"],
    ["M-8-7h3v4h-3zM1-7h2v4H1zM-3 3h4v4h-4z", "#c795a8"],
    ["M-4-7h4v4h-4zM4-7h4v4H4zM-8 3h4v4h-4zM2 3h5v4H2z", "#8fb4d4"],
  ],
  [
    [
      "M0 0C-7-3-5-9 0-10 5-9 7-3 0 0 3-7 9-5 10 0 9 5 3 7 0 0 7 3 5 9 0 10-5 9-7 3 0 0-3 7-9 5-10 0-9-5-3-7 0 0z",
      "#6fa79b",
    ],
    ["M0-2.5a2.5 2.5 0 1 0 .01 0z", "#4a7d78"],
  ],
  [
    ["M-10-3h3v6h-3zM7-3h3v6H7zM-3-10h6v3h-6zM-3 7h6v3h-6z", "#46557a"],
    ["M0-6a6 6 0 1 0 .01 0z", "#a9b4cf"],
    ["M-2-3a1.7 1.7 0 1 0 .01 0zM2.5 0a1.3 1.3 0 1 0 .01 0z", "#6f7fa6"],
  ],
  [
    ["M-3-7l-7 4 2.5 4L-5 0v8H5V0l2.5 1L10-3 3-7C2-4-2-4-3-7z", "#a3a0cf"],
    ["M-5 2H5v2H-5z", "#7a7cb0"],
  ],
  [
    ["M0-9.5a9.5 9.5 0 1 0 .01 0z", "#8f9dc0"],
    ["M0-7.5a7.5 7.5 0 1 0 .01 0z", "#6aa3c9"],
    ["M0-2.5a2.5 2.5 0 1 0 .01 0z", "#bcd9ec"],
  ],
  [
    ["M-9-1h9v9h-9zM2 1h7v7H2zM-4-9h8v7h-8z", "#ab9a9c"],
    ["M-5.2-1h1.4v9h-1.4zM4.8 1h1.4v7H4.8zM-.7-9H.7v7H-.7z", "#75708f"],
  ],
];

/**
 * @param {string} code A cell's, as in a tile set.
 * @returns {SVGElement[]} Nothing for a corridor, an entry or a shop.
 */
export function drawSpace(code) {
  const colour = COLOURS.find((name) => name[0] === code[1]);
  return PLAIN[code]?.() ?? (colour ? COLOURED[code[0]](HEROES[colour]) : []);
}

/** The token on a space that no longer works. */
export function drawOutOfOrder() {
  return [svg("circle", { r: 9, fill: "#4b4a5c" }), glyph("no", 13, "#ffffff")];
}

/**
 * @param {number} seed Picks the wares and the awning.
 * @param {number} front The side with the awning, in quarter turns from north; negative for none.
 */
export function drawShop(seed, front) {
  const stripes = { d: "M-14-13h28", "stroke-width": 5 };
  const wares = WARES[seed % WARES.length].map(([d, fill]) => svg("path", { d, fill }));
  return [
    svg("g", { transform: "scale(0.9)" }, wares),
    front >= 0 &&
      svg(
        "g",
        { transform: `rotate(${front * 90})` },
        svg("path", { ...stripes, stroke: AWNINGS[seed % AWNINGS.length] }),
        svg("path", { ...stripes, stroke: "#e9e6f0", "stroke-dasharray": "0 4 4 0" }),
      ),
  ];
}

/**
 * @param {number} x
 * @param {number} y
 * @param {...import("/static/lib/dom.js").Child} art
 */
export function moved(x, y, ...art) {
  return svg("g", { transform: `translate(${x} ${y})` }, art);
}

/**
 * @param {number} side
 * @param {import("/static/lib/dom.js").Attributes} attributes
 */
export function square(side, attributes) {
  return svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, ...attributes });
}
