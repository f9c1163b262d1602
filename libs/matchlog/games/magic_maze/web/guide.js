// The game before it is played: its cover, and how to play.

import { html, svg } from "/static/lib/dom.js";
import { CELL } from "./geometry.js";
import { COLOURS, drawHero } from "./heroes.js";
import { drawHourglass } from "./hourglass.js";
import { glyph, picture } from "./icons.js";
import { drawSpace, moved, square } from "./spaces.js";
import { drawTile } from "./tile.js";
import { words } from "./words.js";

/** A corner of a mall, as a view would give it. */
const SAMPLE_MALL = [
  {
    id: "1",
    at: [0, 0, 0],
    cells: "##VgEp##Eo......##....Ey##EgTi##",
    level_walls: "##?#" + "#..#" + "#..#" + "#..#" + "#?##",
    upright_walls: "#####" + "?...#" + "##..." + "#####",
    escalators: [],
  },
  {
    id: "6",
    at: [4, 1, 0],
    cells: "Iy..Eo##......##Vp####Xg##Eg....",
    level_walls: "##?#" + "#..#" + ".###" + "###." + "#?##",
    upright_walls: "#.###" + "...##" + "#####" + "##..#",
    escalators: [
      [
        [6, 2, 0],
        [6, 4, 0],
      ],
    ],
  },
].map((tile) => ({ ...tile, turn: 0, used: [] }));

/** @type {import("/static/lib/board-contract.js").BoardModule["cover"]} */
export function cover() {
  const hourglass = drawHourglass();
  hourglass.pour(0.55);
  const places = [
    [1, 1],
    [2, 2],
    [4, 2],
    [5, 1],
  ];
  const mall = svg(
    "g",
    { transform: "translate(6 32) rotate(-7) scale(1.05)" },
    SAMPLE_MALL.map((tile) => moved(tile.at[0] * CELL, tile.at[1] * CELL, drawTile(tile))),
    places.map(([x, y], place) =>
      moved((x + 0.5) * CELL, (y + 0.5) * CELL, scaled(1.25, drawHero(COLOURS[place]))),
    ),
  );
  return svg(
    "svg",
    { viewBox: "0 0 320 200", "aria-hidden": "true" },
    svg("rect", { width: 320, height: 200, fill: "#3b2a6b" }),
    svg("circle", { cx: 150, cy: 100, r: 135, fill: "#4c3888" }),
    mall,
    svg("circle", { cx: 272, cy: 56, r: 50, fill: "#2a1d52" }),
    svg("g", { transform: "translate(272 56) rotate(14) scale(0.8)" }, hourglass.art),
  );
}

const onFloor = (code) => [square(44, { rx: 6, fill: "#faf3e3" }), scaled(1.25, drawSpace(code))];
const onTile = (name) => [square(44, { rx: 6, fill: "#414876" }), glyph(name, 28, "#ffffff")];

/** For each step of the guide. */
const PICTURES = [
  () => COLOURS.map((colour) => [onFloor(".."), scaled(0.9, drawHero(colour))]),
  () => ["north", "east", "escalator", "vortex"].map(onTile),
  () => ["Ey", "Eg", "Vp", "Vo"].map(onFloor),
  () => ["Iy", "Ip", "Xg", "Xo"].map(onFloor),
  () => [onFloor("Ti"), onTile("timer")],
  () => ["silence", "stare", "pawn"].map(onTile),
];

/** @type {import("/static/lib/board-contract.js").BoardModule["howToPlay"]} */
export function howToPlay() {
  const steps = words.guide.map(([heading, text], index) => {
    const pictures = html(
      "div",
      {},
      PICTURES[index]().map((art) => picture(48, art)),
    );
    return html("section", {}, pictures, html("h2", {}, heading), html("p", {}, text));
  });
  return html("div", { class: "magic-maze-guide" }, steps);
}

function scaled(factor, art) {
  return svg("g", { transform: `scale(${factor})` }, art);
}
