// The arena is drawn turned, with the viewer's side nearest. Spaces and directions in views and
// actions never turn, so everything that reaches the screen passes through here.

/** @typedef {[number, number]} Space */

export const DIRECTIONS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/** One step for each bearing: the eighths of a turn, clockwise from straight up the screen. */
export const STEPS = DIRECTIONS.map((name) => [
  Number(name.includes("E")) - Number(name.includes("W")),
  Number(name.includes("S")) - Number(name.includes("N")),
]);

/** @type {Record<string, string>} */
const SIDES = { south: "S", east: "E", north: "N", west: "W" };
const DOWN = 4;

export class Compass {
  /**
   * @param {string[]} board
   * @param {string} nearSide
   */
  constructor(board, nearSide) {
    this.board = board;
    this.eighths = (DOWN - DIRECTIONS.indexOf(SIDES[nearSide]) + 8) % 8;
    this.sideways = this.eighths % 4 !== 0;
    this.columns = this.sideways ? board.length : board[0].length;
    this.rows = this.sideways ? board[0].length : board.length;
  }

  /**
   * @param {Space} space
   * @returns {Space} Its column and row on the screen.
   */
  cell([x, y]) {
    const [right, bottom] = [this.columns - 1, this.rows - 1];
    if (this.eighths === 2) return [right - y, x];
    if (this.eighths === 4) return [right - x, bottom - y];
    if (this.eighths === 6) return [y, bottom - x];
    return [x, y];
  }

  /** @param {string} direction */
  bearing(direction) {
    return (DIRECTIONS.indexOf(direction) + this.eighths) % 8;
  }

  /** @param {string} side */
  bearingOfSide(side) {
    return this.bearing(SIDES[side]);
  }

  /** @param {number} bearing */
  direction(bearing) {
    return DIRECTIONS[(bearing - this.eighths + 8) % 8];
  }

  /**
   * The cell so many steps on, or the last one before the edge.
   * @param {Space} cell
   * @param {number} bearing
   * @param {number} steps
   * @returns {Space}
   */
  reach([column, row], bearing, steps) {
    const [across, down] = [column + STEPS[bearing][0], row + STEPS[bearing][1]];
    const inside = across >= 0 && across < this.columns && down >= 0 && down < this.rows;
    return steps > 0 && inside ? this.reach([across, down], bearing, steps - 1) : [column, row];
  }
}
