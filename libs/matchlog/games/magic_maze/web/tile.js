// Draws one tile of a view, with its top left corner at the origin.

import { svg } from "/static/lib/dom.js";
import { CELL, doorSide, STEPS, TILE } from "./geometry.js";
import { OUTLINE } from "./heroes.js";
import { drawOutOfOrder, drawShop, drawSpace, moved, square } from "./spaces.js";

const SIDE = CELL * TILE;
const SHOP = "##";
const FLOORS = { plain: ["#faf3e3", "#f1e7d0"], watched: ["#fdf0b0", "#f7e48f"] };
const SIDES = Object.keys(STEPS);

/**
 * @param {any} tile
 * @param {{stolen?: boolean, timersWatched?: boolean, unlaid?: boolean}} [state]
 */
export function drawTile(tile, state = {}) {
  const cells = tile.cells.match(/../g).map((code, index) => ({
    code,
    x: index % TILE,
    y: Math.floor(index / TILE),
  }));
  const codeAt = (x, y) => cells.find((cell) => cell.x === x && cell.y === y)?.code;
  const floors = cells.some(({ code }) => code === "Ca") ? FLOORS.watched : FLOORS.plain;
  const inCell = ({ x, y }, ...art) => moved((x + 0.5) * CELL, (y + 0.5) * CELL, art);

  const floor = ({ code, x, y }) => {
    if (code !== SHOP) return (x + y) % 2 === 1 && square(CELL, { fill: floors[1] });
    const front = Object.values(STEPS).findIndex(
      ([east, south]) => (codeAt(x + east, y + south) ?? SHOP) !== SHOP,
    );
    const seed = Number.parseInt(tile.id, 10) * 5 + x * 7 + y * 11;
    return [square(CELL + 0.4, { fill: "#5a6a92" }), drawShop(seed, front)];
  };

  return svg(
    "g",
    {},
    // Drawn slightly too large, or a seam shows in the doorway between two tiles.
    moved(SIDE / 2, SIDE / 2, square(SIDE + 1, { fill: floors[0], class: "magic-maze-floor" })),
    cells.map((cell) => inCell(cell, floor(cell))),
    drawWalls(tile, codeAt),
    tile.escalators.map((ends) => drawEscalator(tile, ends)),
    cells.map((cell) => inCell(cell, drawMarks(tile, cell, state))),
  );
}

/**
 * A tile as a picture of its own.
 * @param {any} tile
 */
export function tilePicture(tile) {
  const viewBox = `-3 -3 ${SIDE + 6} ${SIDE + 6}`;
  return svg("svg", { viewBox, "aria-hidden": "true" }, drawTile(tile, { unlaid: true }));
}

/** What lies on a cell. Spaces that can do nothing any more fade, so that the rest stand out. */
function drawMarks(tile, { code, x, y }, { stolen, timersWatched, unlaid }) {
  const faded = (opacity) => svg("g", { opacity }, drawSpace(code));
  if (tile.used.some((spot) => spot[0] === tile.at[0] + x && spot[1] === tile.at[1] + y)) {
    return [faded(0.35), drawOutOfOrder()];
  }
  if (code === "^^") return chevron(tile.turn, 0, unlaid ? OUTLINE : "#d8cbab");
  if (code[0] === "E" && !unlaid) {
    const side = doorSide(x, y);
    if (wallOf(tile, x, y, side) !== "?") return null;
    return [drawSpace(code), chevron(SIDES.indexOf(side), -22, "#767d99")];
  }
  if (code === "Ti" && timersWatched) {
    return [faded(0.45), svg("g", { transform: "translate(5 5) scale(0.7)" }, drawSpace("Ca"))];
  }
  return stolen && "VI".includes(code[0]) ? faded(0.22) : drawSpace(code);
}

function chevron(quarterTurns, y, stroke) {
  return svg("path", {
    d: `M-6 ${y + 2.5}l6-5 6 5`,
    transform: `rotate(${quarterTurns * 90})`,
    fill: "none",
    stroke,
    "stroke-width": 3,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  });
}

function wallOf(tile, x, y, side) {
  return side === "north" || side === "south"
    ? tile.level_walls[(y + (side === "south")) * TILE + x]
    : tile.upright_walls[y * (TILE + 1) + x + (side === "east")];
}

function drawWalls(tile, codeAt) {
  const paths = { "#": "", o: "", "?": "", ".": "" };
  const add = (wall, codes, line) => {
    const shops = codes.filter((code) => code === SHOP).length;
    if (shops < 2) paths[shops ? "#" : wall] += line;
  };
  for (let line = 0; line <= TILE; line++) {
    for (let along = 0; along < TILE; along++) {
      const [across, start] = [line * CELL, along * CELL];
      const [above, below] = [codeAt(along, line - 1), codeAt(along, line)];
      const [left, right] = [codeAt(line - 1, along), codeAt(line, along)];
      add(wallOf(tile, along, line, "north"), [above, below], `M${start} ${across}h${CELL}`);
      add(wallOf(tile, line, along, "west"), [left, right], `M${across} ${start}v${CELL}`);
    }
  }
  const stroke = (d, colour, width, more) =>
    d && svg("path", { d, stroke: colour, "stroke-width": width, fill: "none", ...more });
  const gapped = { "stroke-dasharray": "10 12 10 0" };
  return [
    stroke(paths["?"], "#8b90a3", 1.5, { "stroke-dasharray": "3 3" }),
    stroke(paths.o, "#7a3300", 6.5, gapped),
    stroke(paths.o, "#fb8324", 4.5, gapped),
    stroke(paths["#"], "#2d3150", 4, { "stroke-linecap": "round" }),
  ];
}

function drawEscalator(tile, ends) {
  const [from, to] = ends.map(([x, y]) => [x - tile.at[0] + 0.5, y - tile.at[1] + 0.5]);
  const [east, south] = [(to[0] - from[0]) * CELL, (to[1] - from[1]) * CELL];
  const angle = (Math.atan2(south, east) * 180) / Math.PI;
  const belt = { d: `M3 0H${Math.hypot(east, south) - 3}`, "stroke-linecap": "round" };
  const steps = { ...belt, "stroke-linecap": "butt", "stroke-dasharray": "1.3 3" };
  return svg(
    "g",
    { transform: `translate(${from[0] * CELL} ${from[1] * CELL}) rotate(${angle})` },
    svg("path", { ...belt, stroke: "#2d3150", "stroke-width": 14 }),
    svg("path", { ...belt, stroke: "#c3dbe6", "stroke-width": 10.5 }),
    svg("path", { ...steps, stroke: "#58748c", "stroke-width": 8 }),
  );
}
