// Where cells are drawn. A spot is a view's [x, y, mall]; points and boxes are in cells.

/** @typedef {[x: number, y: number, mall: number]} Spot */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** A cell's side, in the drawing's units. */
export const CELL = 32;
/** A tile's side, in cells. */
export const TILE = 4;
/** @type {Record<string, [number, number]>} Clockwise. */
export const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

const GAP_BETWEEN_MALLS = 2.5;

/** @param {Spot} spot In the notation of actions. */
export function written([x, y, mall]) {
  return mall ? `${x},${y},${mall}` : `${x},${y}`;
}

/**
 * @param {Spot} spot
 * @param {string} direction
 * @returns {Spot}
 */
export function stepped([x, y, mall], direction, distance = 1) {
  const [east, south] = STEPS[direction];
  return [x + east * distance, y + south * distance, mall];
}

/**
 * The side of its tile on which a door cell lies, given its place within the tile.
 * @param {number} x
 * @param {number} y
 */
export function doorSide(x, y) {
  if (y === 0) return "north";
  if (y === TILE - 1) return "south";
  return x === 0 ? "west" : "east";
}

/**
 * @param {any[]} tiles
 * @param {Spot} spot
 */
export function tileAt(tiles, [x, y, mall]) {
  const spans = (start, value) => value >= start && value < start + TILE;
  return tiles.find(({ at }) => at[2] === mall && spans(at[0], x) && spans(at[1], y));
}

/**
 * @param {Point[]} points
 * @param {number} margin
 * @returns {Box}
 */
export function boxAround(points, margin) {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  return {
    left: Math.min(...xs) - margin,
    top: Math.min(...ys) - margin,
    right: Math.max(...xs) + margin,
    bottom: Math.max(...ys) + margin,
  };
}

/** Lays the malls on one plane, with the second to the right of the first, or below it. */
export class FloorPlan {
  /**
   * @param {any[]} tiles
   * @param {boolean} stacked
   */
  constructor(tiles, stacked) {
    this.tiles = tiles;
    const middle = ({ at }) => ({ x: at[0] + TILE / 2, y: at[1] + TILE / 2 });
    const [first, second] = [0, 1].map((mall) =>
      boxAround(tiles.filter(({ at }) => at[2] === mall).map(middle), TILE / 2),
    );
    this.shifts = [{ x: 0, y: 0 }];
    if (Number.isFinite(second.left)) {
      this.shifts.push(
        stacked
          ? { x: first.left - second.left, y: first.bottom + GAP_BETWEEN_MALLS - second.top }
          : { x: first.right + GAP_BETWEEN_MALLS - second.left, y: first.top - second.top },
      );
    }
    const middles = tiles.map(({ at }) => this.centre([at[0] + 1.5, at[1] + 1.5, at[2]]));
    // One more cell all round leaves room for the buttons beyond the doors.
    this.box = boxAround(middles, TILE / 2 + 1);
  }

  /**
   * @param {Spot} spot
   * @returns {Point}
   */
  centre([x, y, mall]) {
    return { x: x + 0.5 + this.shifts[mall].x, y: y + 0.5 + this.shifts[mall].y };
  }

  /**
   * @param {Point} point
   * @returns {Spot | undefined} Nothing where no tile lies.
   */
  spotAt({ x, y }) {
    return this.shifts
      .map((shift, mall) => [Math.floor(x - shift.x), Math.floor(y - shift.y), mall])
      .find((spot) => tileAt(this.tiles, spot));
  }
}
