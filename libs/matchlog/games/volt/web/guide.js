// How to play, in four pictures.

import { html, svg } from "/static/lib/dom.js";
import { at, burst, dieFace, label, laser, pointer, robot, scene, token } from "./art.js";
import { words } from "./words.js";

/** @type {(x: number, numeral: string, kind: string, value: number, bearing: number) => SVGElement} */
const panel = (x, numeral, kind, value, bearing) =>
  at(
    x,
    70,
    at(0, -62, label(numeral, 40, "#fff")),
    svg("g", { transform: "scale(0.66)" }, dieFace({ kind, value, direction: "" }, bearing)),
  );

const arrow = (/** @type {number} */ x, y = 100) => at(x, y, pointer("move", 2, "#7db4ff"));

const PICTURES = [
  () => scene(["...1", "S.4."], at(0, 100, robot(0)), arrow(100), at(200, 100, token())),
  () =>
    scene(
      ["....", "...."],
      panel(20, "I", "move", 3, 0),
      panel(150, "II", "fire", 1, 1),
      panel(280, "III", "move", 2, 2),
    ),
  () => scene(["....", "...O"], at(0, 100, robot(0)), arrow(100), at(200, 100, robot(1))),
  () =>
    scene(
      [".O..", "...."],
      laser([0, 0], [300, 0]),
      at(268, 0, burst()),
      at(0, 0, robot(2)),
      at(300, 0, robot(3)),
    ),
];

export function howToPlay() {
  const steps = words.guide.map(([heading, text], index) =>
    html("section", {}, PICTURES[index](), html("h2", {}, heading), html("p", {}, text)),
  );
  return html("div", { class: "volt-guide" }, steps);
}
