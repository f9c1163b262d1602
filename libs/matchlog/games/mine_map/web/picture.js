// The picture that the 30 map cards make: the village, and the mine below it. A card is 100 wide.

import { svg } from "/static/lib/dom.js";
import { gemShapes } from "./art.js";

const TUNNEL = "#2a1c17";
const TIMBER = "#c48a4a";
const IRON = "#8e99a6";

/** @type {(d: string, fill: string, opacity?: number) => SVGElement} */
const shape = (d, fill, opacity = 1) => svg("path", { d, fill, opacity });
/** @type {(d: string, stroke: string, width: number) => SVGElement} */
const line = (d, stroke, width) =>
  svg("path", {
    d,
    stroke,
    fill: "none",
    "stroke-width": width,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  });
/** @type {(cx: number, cy: number, r: number, fill: string, opacity?: number) => SVGElement} */
const disc = (cx, cy, r, fill, opacity = 1) => svg("circle", { cx, cy, r, fill, opacity });
/** @type {(x: number, y: number, children: any[], scale?: number, turn?: number) => SVGElement} */
const at = (x, y, children, scale = 1, turn = 0) =>
  svg("g", { transform: `translate(${x} ${y}) scale(${scale}) rotate(${turn})` }, children);

/** @type {(name: string, x: number, y: number, scale: number, turn?: number) => SVGElement} */
const jewel = (name, x, y, scale, turn = 0) =>
  at(x, y, [at(-12, -12, gemShapes(name))], scale, turn);

/** @type {(name: string, x: number, y: number) => SVGElement[]} */
const vein = (name, x, y) => [
  disc(x, y, 30, "#fff", 0.07),
  jewel(name, x - 17, y + 7, 0.75, -25),
  jewel(name, x + 17, y + 8, 0.65, 30),
  jewel(name, x, y - 3, 1.15, 5),
];

const pine = () => [
  line("M0 0V-8", "#5b3a22", 4),
  shape("M-14-7 -6-20H-10L0-38 10-20H6L14-7Z", "#2c7450"),
];
const cloud = () => [line("M-22 0H24M-6-9H8", "#fff", 17)];
const prop = () => [line("M-17 18V-16M17 18V-16M-21-16H21", TIMBER, 5)];
const lamp = () => [
  disc(0, 8, 26, "#ffd36b", 0.14),
  disc(0, 8, 14, "#ffd36b", 0.22),
  line("M0-6V2", IRON, 2),
  disc(0, 7, 5, "#ffe9a3"),
];
const house = (/** @type {string} */ roof) => [
  shape("M-17 0V-22H17V0Z", "#fbeed3"),
  shape("M-23-21 0-39 23-21Z", roof),
  shape("M-11 0V-14H-3V0ZM3-15H11V-7H3Z", "#6b4428"),
];
const cart = (/** @type {string} */ load) => [
  jewel(load, -8, -24, 0.7, -15),
  jewel(load, 8, -25, 0.75, 20),
  shape("M-22-22H22L16-4H-16Z", IRON),
  line("M-22-22H22", "#c9d2db", 3),
  [-10, 10].map((x) => [disc(x, -3, 5.5, "#c9d2db"), disc(x, -3, 2, TUNNEL)]),
];
const miner = (/** @type {string} */ coat) => [
  line("M-3 0V-8M4 0V-8", "#7c8aa0", 4),
  line("M0-12V-17", coat, 12),
  disc(0, -27, 6, "#f3c9a0"),
  shape("M-8-28A8 8 0 0 1 8-28Z", "#ffcf33"),
  line("M4-16 19-28", TIMBER, 3),
  line("M12-33Q21-31 23-21", "#dbe2ea", 3),
];

function surface() {
  return [
    shape("M0 0H600V160H0Z", "#a9dcf0"),
    disc(548, 42, 36, "#fff3b8", 0.5),
    disc(548, 42, 23, "#ffd84d"),
    shape("M0 110 60 48 120 96 170 60 250 120 430 100 480 56 560 116 600 90V160H0Z", "#8db4cf"),
    shape("M250 140 370 12 420 70 445 52 530 140Z", "#6c86a3"),
    shape("M370 12 402 49 382 44 370 58 356 44 335 49Z", "#fff"),
    [at(52, 26, cloud(), 0.9), at(165, 34, cloud(), 0.7), at(462, 24, cloud(), 0.6)],
    shape("M0 128Q90 108 190 128T400 126 600 120V170H0Z", "#69b05c"),
    [
      at(40, 136, house("#c8503c")),
      at(96, 132, house("#3d7ca6"), 0.85),
      at(152, 138, house("#c8503c")),
    ],
    [345, 385, 452, 490, 545, 578].map((x, index) => at(x, 140, pine(), 1 + (index % 3) * 0.2)),
  ];
}

function rock() {
  const pebbles = Array.from({ length: 70 }, (_, index) =>
    disc((index * 227) % 600, 165 + ((index * 131) % 330), 2 + (index % 3), "#000", 0.13),
  );
  return [
    shape("M0 146Q150 138 300 146T600 144V500H0Z", "#b27c4b"),
    shape("M0 226Q120 200 280 228T600 214V500H0Z", "#93603d"),
    shape("M0 306Q170 330 330 304T600 316V500H0Z", "#6f4a3b"),
    shape("M0 404Q140 380 300 402T600 390V500H0Z", "#4b3842"),
    pebbles,
  ];
}

function workings() {
  const galleries =
    "M250 150V440H380M250 196H500M250 262H60M250 340H440L500 286H548M250 362H150L100 430";
  const rungs = Array.from({ length: 26 }, (_, index) => `M241 ${144 + 12 * index}h18`).join("");
  return [
    line(galleries, TUNNEL, 42),
    shape("M330 470Q322 402 400 392T540 384 584 470 450 488 330 470Z", "#1d1730"),
    shape("M16 448Q20 396 90 398T186 452 100 488 16 448Z", "#14243a"),
    shape("M16 452H186Q178 488 100 488T16 452Z", "#2796c9"),
    line("M44 464h26M96 474h34M138 462h20", "#a5e6ff", 3),
    line("M274 215H500M60 281H226M274 359H440", IRON, 3),
    line(`M241 140V452M259 140V452${rungs}`, TIMBER, 3),
    line("M222 142 242 72H258L278 142M229 118H271M235 95H265M229 118 265 95", "#6b4428", 5),
    line("M250 46a16 16 0 1 0 .1 0M250 46V140M234 62H266", "#39424e", 3),
    [at(320, 196, prop()), at(440, 196, prop()), at(180, 262, prop()), at(320, 340, prop())],
    [at(400, 181, lamp()), at(120, 247, lamp()), at(372, 325, lamp()), at(170, 347, lamp())],
    [at(525, 271, lamp()), at(300, 425, lamp())],
    [at(368, 213, cart("ruby")), at(135, 279, cart("amethyst")), at(408, 357, cart("diamond"))],
    [at(484, 214, miner("#d9603b")), at(78, 280, miner("#3fae7a")), at(345, 460, miner("#5b8def"))],
  ];
}

function treasure() {
  return [
    [vein("ruby", 552, 186), vein("ruby", 56, 186), vein("amethyst", 148, 188)],
    [vein("amethyst", 44, 340), vein("diamond", 352, 266), vein("ruby", 440, 256)],
    [vein("diamond", 556, 344), jewel("diamond", 552, 288, 1.1, 15)],
    [jewel("aquamarine", 60, 434, 1.3, -12), jewel("aquamarine", 146, 438, 1.1, 14)],
    [disc(462, 440, 62, "#b98cff", 0.14), disc(462, 440, 40, "#e2ccff", 0.18)],
    [jewel("amethyst", 414, 456, 2, -24), jewel("amethyst", 508, 454, 2.2, 22)],
    [jewel("diamond", 462, 444, 2.9), jewel("ruby", 552, 458, 1.4, 12)],
    [jewel("aquamarine", 382, 468, 1.1, -10), jewel("aquamarine", 548, 416, 0.9, 160)],
  ];
}

/** @param {string} [viewBox] The part to show. */
export function picture(viewBox = "0 0 600 500") {
  const frame = { viewBox, class: "mine-map-picture", "aria-hidden": "true" };
  return svg("svg", frame, surface(), rock(), workings(), treasure());
}

export function cover() {
  return picture("0 10 600 375");
}
