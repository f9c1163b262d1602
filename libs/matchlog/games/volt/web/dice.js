// Dice, as views hold them and as actions write them.

import { DIRECTIONS } from "./compass.js";

/** @typedef {{kind: string, direction: string, value: number}} Die */
/** @typedef {(Die | null)[]} Program One die or none for each panel. */

export const PANELS = ["I", "II", "III"];
export const KINDS = ["move", "fire"];
export const VALUES = [1, 2, 3, 4, 5, 6];
const DICE_OF_A_KIND = 2;

/**
 * @param {string} kind
 * @param {string | null} direction
 */
export function mayPoint(kind, direction) {
  return kind === "fire" || direction === null || DIRECTIONS.indexOf(direction) % 2 === 0;
}

/**
 * The kinds of die that the other panels leave for one.
 * @param {Program} program
 * @param {number} panel
 */
export function spareKinds(program, panel) {
  const others = program.filter((_, index) => index !== panel);
  return KINDS.filter((kind) => others.filter((die) => die?.kind === kind).length < DICE_OF_A_KIND);
}

/**
 * Another client may have sent a faulty panel. It would not run, so it is shown empty.
 * @param {Die[][]} panels
 * @returns {Program}
 */
export function programOf(panels) {
  return panels.map(([die, extra]) =>
    die && !extra && mayPoint(die.kind, die.direction) ? die : null,
  );
}

/** @param {Program} program */
export function writeProgram(program) {
  return program.map((die) => (die ? `${die.kind} ${die.direction} ${die.value}` : "-")).join(", ");
}

/**
 * @param {Record<string, any>} values Those of a `revealed` event.
 * @returns {Program}
 */
export function revealedProgram(values) {
  return [values.first_die, values.second_die, values.third_die].map((text) => {
    const [kind, direction, value] = text.split(" ");
    return direction ? { kind, direction, value: Number(value) } : null;
  });
}
