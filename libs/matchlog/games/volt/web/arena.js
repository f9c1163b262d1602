// The arena on the screen: its floor, tokens, robots, and what is laid over them.

import { fill, svg } from "/static/lib/dom.js";
import { at, bolt, CELL, label, robot, SEAT_COLOURS, star, tile, token } from "./art.js";
import { STEPS } from "./compass.js";
import { PANELS } from "./dice.js";
import { words } from "./words.js";

/** @typedef {import("./compass.js").Space} Space */

const WALL = 44;
const MARGIN = CELL / 2 + WALL;

/** @type {(cell: number[]) => number[]} */
const centre = (cell) => cell.map((index) => CELL * index);

export class Arena {
  #tokens = svg("g");
  #plans = svg("g", { "aria-hidden": "true" });
  #starts = svg("g");
  #offered = "";
  /** Holds what an animation draws for a moment. */
  effects = svg("g", { "aria-hidden": "true", class: "volt-effects" });

  /**
   * @param {any} view
   * @param {import("./compass.js").Compass} compass
   * @param {number | null} ownSeat
   */
  constructor(view, compass, ownSeat) {
    this.compass = compass;
    /** @type {SVGElement[]} */
    this.robots = view.seats.map((/** @type {any} */ _, /** @type {number} */ seat) =>
      svg(
        "g",
        { class: "volt-robot", role: "img" },
        svg("circle", { r: 47, class: seat === ownSeat ? "volt-halo own" : "volt-halo" }),
        robot(seat),
        svg("g"),
      ),
    );
    const [width, height] = [compass.columns, compass.rows].map((n) => CELL * n + 2 * WALL);
    this.element = svg(
      "svg",
      {
        class: "volt-arena",
        viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
        role: "group",
        "aria-label": words.arena,
      },
      svg(
        "g",
        { "aria-hidden": "true" },
        svg("rect", { x: -MARGIN, y: -MARGIN, width, height, rx: 28, fill: "#131a29" }),
        this.#floor(view),
        this.#walls(view),
      ),
      [this.#tokens, this.#plans, this.robots, this.effects, this.#starts],
    );
  }

  /** @param {Space} space */
  point(space) {
    return centre(this.compass.cell(space));
  }

  /**
   * @param {any} view
   * @param {string[]} names
   */
  draw(view, names) {
    this.drawTokens(view.tokens);
    this.robots.forEach((element, seat) => {
      const { at: space, damage } = view.seats[seat];
      this.put(seat, space);
      this.dent(seat, damage);
      element.setAttribute("aria-label", words.robot(names[seat], space, damage));
    });
  }

  /**
   * @param {number} seat
   * @param {Space | null} space
   */
  put(seat, space) {
    const { style } = this.robots[seat];
    style.visibility = space ? "visible" : "hidden";
    if (space) style.translate = `${this.point(space).join("px ")}px`;
  }

  /**
   * @param {number} seat
   * @param {number} damage
   */
  dent(seat, damage) {
    const marks = Array.from({ length: damage }, (_, index) =>
      svg(
        "g",
        { transform: `translate(${36 - 27 * index} 36) scale(0.26)` },
        svg("circle", { r: 58, fill: "#cf2f3a", stroke: "#fff", "stroke-width": 8 }),
        bolt("#fff"),
      ),
    );
    fill(/** @type {Element} */ (this.robots[seat].lastElementChild), marks);
  }

  /** @param {number[]} tokens */
  drawTokens(tokens) {
    const piles = [...new Set(tokens)].map((number) => {
      const y = this.compass.board.findIndex((row) => row.includes(`${number}`));
      const [left, top] = this.point([this.compass.board[y].indexOf(`${number}`), y]);
      const count = tokens.filter((other) => other === number).length;
      // The tally stays in sight when a robot stands on the pile.
      const mark = count > 1 ? label(`×${count}`, 20, "#131a29") : star(5, 12, 5, "#131a29");
      const tally = [svg("circle", { r: count > 1 ? 19 : 15, fill: "#ffd23f" }), mark];
      return svg(
        "g",
        { role: "img", "aria-label": words.tokens(count, number) },
        at(left, top, token(), at(-34, -34, tally)),
      );
    });
    fill(this.#tokens, piles);
  }

  /**
   * Traces where programs point, as if nothing were in the way.
   * @param {{seat: number, from: Space, program: import("./dice.js").Program}[]} plans
   */
  drawPlans(plans) {
    const traces = plans.map(({ seat, from, program }) => {
      let cell = this.compass.cell(from);
      const legs = program.map((die, panel) => {
        if (!die) return null;
        const [start, bearing] = [cell, this.compass.bearing(die.direction)];
        const end = this.compass.reach(start, bearing, die.kind === "move" ? die.value : Infinity);
        if (die.kind === "move") cell = end;
        return leg(die.kind, centre(start), centre(end), bearing, panel);
      });
      // Each leg starts under the numeral of the one before.
      return svg("g", { color: SEAT_COLOURS[seat] }, legs.reverse());
    });
    fill(this.#plans, traces);
  }

  /**
   * @param {string[]} actions Each a `place x,y`.
   * @param {(action: string) => void} act
   */
  offerStarts(actions, act) {
    // Redrawing the same targets would lose the focus, or a tap that has begun.
    if (this.#offered === actions.join()) return;
    this.#offered = actions.join();
    const targets = actions.map((action) => {
      const space = /** @type {Space} */ (action.split(" ")[1].split(",").map(Number));
      return svg(
        "g",
        {
          class: "volt-start",
          transform: `translate(${this.point(space)})`,
          role: "button",
          tabindex: 0,
          "aria-label": words.enterAt(space),
          onclick: () => act(action),
          onkeydown: (/** @type {KeyboardEvent} */ event) => {
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            act(action);
          },
        },
        svg("rect", { x: -46, y: -46, width: 92, height: 92, rx: 10 }),
        svg("path", { d: "M-18 0H18M0-18V18" }),
      );
    });
    fill(this.#starts, targets);
  }

  /** @param {any} view */
  #floor({ board, seats }) {
    /** @type {(x: number, y: number) => string} */
    const sideOf = (x, y) => {
      if (y === 0) return "north";
      if (y === board.length - 1) return "south";
      return x === 0 ? "west" : "east";
    };
    const sides = seats.map((/** @type {any} */ seat) => seat.side);
    return this.compass.board.map((row, y) =>
      [...row].map((mark, x) => {
        const [left, top] = this.point([x, y]);
        const colour = SEAT_COLOURS[sides.indexOf(sideOf(x, y))];
        return at(left, top, tile(mark, (x + y) % 2 === 1, colour));
      }),
    );
  }

  /** Each seat's light, the coordinates that the story uses, and a needle that points north. */
  #walls(/** @type {any} */ { seats }) {
    const { compass } = this;
    const [right, bottom] = centre([compass.columns - 1, compass.rows - 1]);
    const rim = MARGIN - 4;
    const middle = MARGIN - WALL / 2 - 3;
    const edges = [
      `M0 ${-rim}H${right}`,
      `M${right + rim} 0V${bottom}`,
      `M0 ${bottom + rim}H${right}`,
      `M${-rim} 0V${bottom}`,
    ];
    const lights = seats.map((/** @type {any} */ { side }, /** @type {number} */ seat) =>
      svg("path", {
        d: edges[compass.bearingOfSide(side) / 2],
        class: "volt-light",
        stroke: SEAT_COLOURS[seat],
      }),
    );
    /** @type {(index: number, point: number[], alongTop: boolean) => SVGElement} */
    const numeral = (index, [left, top], alongTop) =>
      at(alongTop ? left : -middle, alongTop ? -middle : top, label(index, 21, "#8493ad"));
    return [
      lights,
      [...compass.board[0]].map((_, x) => numeral(x, this.point([x, 0]), !compass.sideways)),
      compass.board.map((_, y) => numeral(y, this.point([0, y]), compass.sideways)),
      svg(
        "g",
        { transform: `translate(${-middle + 5} ${-middle + 5})` },
        svg("path", {
          d: "M0-23 9-13H-9Z",
          fill: "#ff5964",
          transform: `rotate(${45 * compass.bearing("N")})`,
        }),
        label(words.north, 20, "#e9edf2"),
      ),
    ];
  }
}

/**
 * One die of a plan: a line, and its panel's numeral near the end.
 * @param {string} kind
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} bearing
 * @param {number} panel
 */
function leg(kind, from, to, bearing, panel) {
  const overshoot = kind === "fire" ? CELL / 2 : 0;
  const [x, y] = to.map((unit, axis) => unit + overshoot * STEPS[bearing][axis]);
  return svg(
    "g",
    { class: `volt-leg ${kind}` },
    svg("path", { d: `M${from}L${x} ${y}` }),
    at(x, y, svg("circle", { r: 20 }), label(PANELS[panel], 21, "#fff")),
  );
}
