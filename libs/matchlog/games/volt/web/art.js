// Volt's pieces. Each is drawn about the origin, in a space that is CELL units wide.

import { svg } from "/static/lib/dom.js";

export const CELL = 100;
export const SEAT_COLOURS = ["#ff9442", "#3fdc9b", "#bb94ff", "#ff8fc7"];
/** @type {Record<string, string>} */
export const DIE_COLOURS = { move: "#1f66d6", fire: "#cf2f3a" };
const GOLD = "#ffd23f";
const NIGHT = "#0d1320";
const STEEL = "#9aa8bf";

/** @type {(d: string, fill: string, more?: object) => SVGElement} */
const path = (d, fill, more = {}) => svg("path", { d, fill, ...more });
/** @type {(cx: number, cy: number, r: number, fill: string, more?: object) => SVGElement} */
const disc = (cx, cy, r, fill, more = {}) => svg("circle", { cx, cy, r, fill, ...more });
/** @type {(x: number, y: number, w: number, h: number, rx: number, fill: string) => SVGElement} */
const slab = (x, y, width, height, rx, fill) => svg("rect", { x, y, width, height, rx, fill });
/** @type {(d: string, stroke: string, width: number) => SVGElement} */
const line = (d, stroke, width) =>
  path(d, "none", {
    stroke,
    "stroke-width": width,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  });

/**
 * @param {string | number} text
 * @param {number} size
 * @param {string} fill
 * @param {object} [more]
 */
export function label(text, size, fill, more = {}) {
  const type = { "font-size": size, "font-weight": 800, "text-anchor": "middle", dy: "0.36em" };
  return svg("text", { ...type, fill, ...more }, text);
}

/** @type {(x: number, y: number, ...children: any[]) => SVGElement} */
export const at = (x, y, ...children) => svg("g", { transform: `translate(${x} ${y})` }, children);

/** A picture of one piece, which the words beside it explain. */
export function icon(/** @type {any[]} */ ...children) {
  return svg("svg", { viewBox: "-50 -50 100 100", "aria-hidden": "true" }, children);
}

const UNLINED = { stroke: "none" };
const SHINE = { opacity: 0.4, ...UNLINED };

/** A ball, a box, a wedge and a kite. @type {((colour: string) => SVGElement[])[]} */
const BODIES = [
  (colour) => [
    line("M0-30V-41", STEEL, 4),
    disc(0, -42, 5, colour),
    slab(-45, -8, 90, 24, 10, STEEL),
    disc(0, 3, 35, colour),
    path("M-27-8A29 29 0 0 1 4-26 42 42 0 0 0-27-8", "#fff", SHINE),
    disc(0, 2, 17, NIGHT),
    disc(0, 2, 9, "#fff", UNLINED),
    disc(2, 3, 4, NIGHT, UNLINED),
    line("M-9 28H9", NIGHT, 4),
  ],
  (colour) => [
    slab(-44, -18, 88, 56, 8, STEEL),
    line("M-44-4H44M-44 10H44M-44 24H44", NIGHT, 3),
    slab(-11, -42, 22, 14, 3, STEEL),
    slab(-31, -32, 62, 64, 7, colour),
    path("M-25-27H25V-22H-25Z", "#fff", SHINE),
    slab(-22, -15, 44, 20, 5, NIGHT),
    path("M-16-10H-5V0H-16ZM5-10H16V0H5Z", "#fff", UNLINED),
    line("M-12 15V22M0 15V22M12 15V22", NIGHT, 4),
  ],
  (colour) => [
    disc(-24, 32, 10, STEEL),
    disc(24, 32, 10, STEEL),
    path("M0-44 44 30H-44Z", colour),
    path("M0-34-33 24-26 24 2-28Z", "#fff", SHINE),
    path("M-14-3H14L21 14H-21Z", NIGHT),
    path("M-12 1-3 6-3 10-14 10ZM12 1 3 6 3 10 14 10Z", "#fff", UNLINED),
  ],
  (colour) => [
    line("M-14-14-33-33M14-14 33-33M-14 14-33 33M14 14 33 33", STEEL, 7),
    path("M0-45 43 0 0 45-43 0Z", colour),
    path("M0-36-34 0-27 0 3-32Z", "#fff", SHINE),
    slab(-22, -9, 44, 18, 9, NIGHT),
    ...[-12, 0, 12].map((x) => disc(x, 0, 4.5, "#fff", UNLINED)),
    line("M-6 21H6", NIGHT, 4),
  ],
];

/** @param {number} seat */
export function robot(seat) {
  const outline = { stroke: NIGHT, "stroke-width": 3.5, "stroke-linejoin": "round" };
  return svg("g", outline, BODIES[seat](SEAT_COLOURS[seat]));
}

/**
 * @param {number} points
 * @param {number} outer
 * @param {number} inner
 * @param {string} fill
 */
export function star(points, outer, inner, fill) {
  const corners = Array.from({ length: 2 * points }, (_, index) => {
    const [angle, radius] = [(index * Math.PI) / points, index % 2 ? inner : outer];
    return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
  });
  return path(`M${corners.join(" ")}Z`, fill);
}

export function token() {
  return svg(
    "g",
    {},
    disc(0, 4, 31, "#9a6a00"),
    disc(0, 0, 31, GOLD),
    disc(0, 0, 25, "#f0a91c"),
    star(5, 21, 9, "#fff8dc"),
  );
}

export function bolt(fill = "#ff5964") {
  return path("M12-46-28 8H-4L-12 46 28-10H4Z", fill);
}

export function burst() {
  return svg("g", {}, star(9, 62, 30, "#ff5a36"), star(7, 42, 20, GOLD), disc(0, 0, 13, "#fff"));
}

/**
 * An open arrow for a move, and a dart with a broken tail for a shot.
 * @param {string} kind
 * @param {number} bearing
 */
export function pointer(kind, bearing, colour = "currentColor") {
  const parts =
    kind === "move"
      ? line("M0 28V-26M-22-6 0-28 22-6", colour, 12)
      : [line("M0 36V33M0 17V-4", colour, 10), path("M0-42 19-2 0-9-19-2Z", colour)];
  return svg("g", { transform: `rotate(${45 * bearing})` }, parts);
}

/**
 * A die, twice as wide as a space.
 * @param {import("./dice.js").Die} die
 * @param {number} bearing
 */
export function dieFace({ kind, value }, bearing) {
  return svg(
    "g",
    {},
    slab(-90, -48, 180, 96, kind === "move" ? 16 : 48, DIE_COLOURS[kind]),
    at(-34, 0, pointer(kind, bearing, "#fff")),
    at(38, 0, label(value, 68, "#fff")),
  );
}

/**
 * @param {string} mark As in a view's board.
 * @param {boolean} shaded
 * @param {string} [colour] That of the seat whose start space this is.
 */
export function tile(mark, shaded, colour = "#56637c") {
  const floor = slab(-48, -48, 96, 96, 7, shaded ? "#27324a" : "#2d3953");
  if (mark === "O") {
    const hazard = { stroke: "#d9a514", "stroke-width": 7, pathLength: 24, "stroke-dasharray": 1 };
    const depths = ["#222b40", "#141a2a", "#090c15", "#000"];
    const shaft = depths.map((fill, depth) => disc(0, 3 * depth, 39 - 6 * depth, fill));
    return [floor, disc(0, 0, 46, NIGHT), shaft, disc(0, 0, 42, "none", hazard)];
  }
  if (mark === "S") {
    const corners = "M-36-18V-36H-18M18-36H36V-18M36 18V36H18M-18 36H-36V18";
    return [floor, line(corners, colour, 5), disc(0, 0, 6, colour, { opacity: 0.7 })];
  }
  if (mark === "W") return [floor, star(8, 28, 20, "#465472"), disc(0, 0, 10, "#27324a")];
  if (mark === ".") return [floor, line("M-38-38h0M38-38h0M-38 38h0M38 38h0", "#3d4b69", 5)];
  const ring = { stroke: "#b99a3e", "stroke-width": 3 };
  return [floor, disc(0, 0, 36, "#212a3e", ring), label(mark, 38, "#d9bd66")];
}

/**
 * @param {number[]} from
 * @param {number[]} to
 */
export function laser(from, to) {
  const d = `M${from}L${to}`;
  return svg("g", {}, line(d, "#ff334455", 28), line(d, "#ff4655", 12), line(d, "#fff", 4));
}

/**
 * A patch of arena, for the cover and the guide.
 * @param {string[]} rows
 * @param {...any} pieces Placed with the first space's centre as the origin.
 */
export function scene(rows, ...pieces) {
  const [width, height] = [CELL * rows[0].length, CELL * rows.length];
  const tiles = rows.map((row, y) =>
    [...row].map((mark, x) => at(CELL * x, CELL * y, tile(mark, (x + y) % 2 === 1))),
  );
  const frame = { viewBox: `-50 -50 ${width} ${height}`, "aria-hidden": "true" };
  return svg("svg", frame, slab(-50, -50, width, height, 0, "#161d2e"), tiles, pieces);
}

export function cover() {
  /** @type {(x: number, y: number, seat: number) => SVGElement} */
  const large = (x, y, seat) => at(x, y, svg("g", { transform: "scale(1.7)" }, robot(seat)));
  return scene(
    ["S..1..O.", "..O.....", "....3..S", "S.......", "..5..O.."],
    at(400, 200, token()),
    at(300, 0, token()),
    laser([100, 300], [540, 110]),
    at(520, 118, burst()),
    large(110, 290, 0),
    large(600, 100, 1),
    large(90, 60, 2),
    large(620, 340, 3),
  );
}
