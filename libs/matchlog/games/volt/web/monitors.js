// Each seat's monitor: points, damage, starting number and dice.

import { html, svg } from "/static/lib/dom.js";
import { bolt, dieFace, icon, robot, star } from "./art.js";
import { PANELS } from "./dice.js";
import { words } from "./words.js";

const FATAL_DAMAGE = 3;

/**
 * @typedef {object} Monitor
 * @property {number} seat
 * @property {string} name
 * @property {any} view
 * @property {string} status
 * @property {import("./dice.js").Program} program
 * @property {string} caption Says which program it is.
 * @property {boolean} past Whether the program is that of a round gone by.
 * @property {number | null} running The panel whose die is running, if it is this seat's.
 */

/**
 * @param {Monitor} shown
 * @param {import("./compass.js").Compass} compass
 */
export function monitor(shown, compass) {
  const { points, damage, number, locked } = shown.view.seats[shown.seat];
  const dents = Array.from({ length: FATAL_DAMAGE }, (_, index) =>
    html(
      "span",
      { class: index < damage ? "volt-dent taken" : "volt-dent" },
      icon(bolt("inherit")),
    ),
  );
  const dice = shown.program.map((die, panel) => {
    const bearing = die ? compass.bearing(die.direction) : 0;
    return html(
      "span",
      {
        class: `volt-slot${panel === shown.running ? " running" : ""}`,
        role: "img",
        "aria-label": `${words.panel(PANELS[panel])}: ${words.die(die)}`,
      },
      die ? svg("svg", { viewBox: "-90 -48 180 96" }, dieFace(die, bearing)) : PANELS[panel],
    );
  });
  return html(
    "li",
    { class: `volt-monitor${locked ? " locked" : ""}${shown.past ? " past" : ""}` },
    html(
      "span",
      { class: "volt-portrait" },
      icon(robot(shown.seat)),
      number && html("b", { role: "img", "aria-label": words.number(number) }, number),
    ),
    html(
      "span",
      { class: "volt-who" },
      html("bdi", {}, shown.name),
      html("span", { class: "volt-state" }, shown.status),
    ),
    html(
      "span",
      { class: "volt-score" },
      html(
        "span",
        { role: "img", "aria-label": words.points(points) },
        icon(star(5, 48, 22, "#e8a512")),
        `${points}/${shown.view.points_to_win}`,
      ),
      html("span", { role: "img", "aria-label": words.damage(damage) }, dents),
    ),
    html("span", { class: "volt-caption" }, shown.caption),
    html("span", { class: "volt-dice" }, dice),
  );
}
