// The drawing of the mall: tiles that are laid and removed, and heroes that glide over them.

import { fill, svg } from "/static/lib/dom.js";
import { CELL, TILE } from "./geometry.js";
import { COLOURS, drawHero } from "./heroes.js";
import { glyph } from "./icons.js";
import { redrawer } from "./redraw.js";
import { moved } from "./spaces.js";
import { drawTile } from "./tile.js";

/** @typedef {import("./geometry.js").FloorPlan} FloorPlan */
/** @typedef {import("/static/lib/board-contract.js").GameEvent} GameEvent */

const JOURNEYS = ["moved", "rode", "warped"];
const SPARKS = ["flipped", "camera-destroyed", "ball-used", "warped"];
const POINTING_MS = 4000;
const LEGIBLE_HERO_PX = 28;

export class Mall {
  #tileLayer = svg("g");
  #markLayer = svg("g");
  /** @type {Map<string, {element: SVGElement, redraw: ReturnType<typeof redrawer>}>} */
  #tiles = new Map();
  #pieces = new Map(COLOURS.map((colour) => [colour, piece(colour)]));
  #world = svg("g", {}, this.#tileLayer, [...this.#pieces.values()], this.#markLayer);
  element = svg("svg", { class: "magic-maze-mall", "aria-hidden": "true" }, this.#world);

  /**
   * @param {any} view
   * @param {FloorPlan} plan
   * @param {GameEvent[]} events Those to animate.
   * @param {number} glideMs How long a glide takes.
   */
  show(view, plan, events, glideMs) {
    this.element.style.setProperty("--beat", `${glideMs}ms`);
    this.#showTiles(view, plan, glideMs);
    for (const { colour, at, out } of view.heroes) {
      const element = this.#pieces.get(colour);
      // A hero that has just left is nowhere, but is first seen walking to its exit.
      const journey = events.find(
        ({ code, values }) => JOURNEYS.includes(code) && values.hero === colour,
      );
      const spot = at ?? (journey && spotOf(journey));
      if (spot) place(element, plan.centre(spot));
      element.classList.toggle("magic-maze-gone", !at);
      element.classList.toggle("magic-maze-out", out);
      element.classList.toggle("magic-maze-laden", view.stolen);
      if (journey?.code === "warped") {
        element.lastChild.animate({ scale: [1, 0.3, 1], rotate: ["0deg", "360deg"] }, 2 * glideMs);
      }
    }
    if (events.length === 0 && glideMs === 0) fill(this.#markLayer);
    for (const event of events) {
      if (SPARKS.includes(event.code)) this.#spark(plan.centre(spotOf(event)), 3 * glideMs);
      if (event.code === "pointed") this.#pin(plan.centre(spotOf(event)));
    }
  }

  /** @param {string | null} picked A hero's colour. */
  highlight(picked) {
    for (const [colour, element] of this.#pieces) {
      element.classList.toggle("magic-maze-picked", colour === picked);
    }
  }

  /** @param {import("./camera.js").Camera} camera */
  project(camera) {
    const { x, y } = camera.toScreen({ x: 0, y: 0 });
    this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${camera.cellPx / CELL})`);
    // Seen from afar, the heroes grow beyond their cells so that they can still be found.
    const scale = Math.min(1.7, Math.max(1, LEGIBLE_HERO_PX / camera.cellPx));
    for (const element of this.#pieces.values()) element.style.setProperty("--piece-scale", scale);
  }

  #showTiles(view, plan, glideMs) {
    const keyOf = (tile) => `${tile.id}@${tile.at}`;
    const laid = new Set(view.tiles.map(keyOf));
    for (const [key, { element }] of this.#tiles) {
      if (laid.has(key)) continue;
      this.#tiles.delete(key);
      if (glideMs) element.animate({ opacity: 0 }, 2 * glideMs).onfinish = () => element.remove();
      else element.remove();
    }
    const state = { stolen: view.stolen, timersWatched: view.timers_watched };
    for (const tile of view.tiles) {
      const { element, redraw } = this.#tiles.get(keyOf(tile)) ?? this.#lay(keyOf(tile), glideMs);
      const corner = (-TILE * CELL) / 2;
      redraw([tile, state], () => moved(corner, corner, drawTile(tile, state)));
      place(element, plan.centre([tile.at[0] + 1.5, tile.at[1] + 1.5, tile.at[2]]));
      if (!element.parentNode) this.#tileLayer.append(element);
    }
  }

  #lay(key, glideMs) {
    const face = svg("g");
    const element = svg("g", { class: "magic-maze-tile" }, face);
    const dropping = { opacity: [0, 1], scale: [1.25, 1] };
    face.animate(dropping, { duration: 1.5 * glideMs, easing: "ease-out" });
    this.#tiles.set(key, { element, redraw: redrawer(face) });
    return this.#tiles.get(key);
  }

  #spark(point, durationMs) {
    const ring = svg("circle", { r: CELL / 2, class: "magic-maze-ring" });
    this.#mark(point, ring, { scale: [0.6, 2.6], opacity: [1, 0] }, durationMs);
  }

  #pin(point) {
    const ring = svg("circle", { r: CELL * 0.6, class: "magic-maze-ring" });
    const head = svg("circle", { r: 15, fill: "#d3302f", stroke: "#ffffff", "stroke-width": 2 });
    const pin = moved(0, -CELL, head, glyph("point", 20, "#ffffff"));
    const art = svg("g", { class: "magic-maze-pin" }, ring, pin);
    this.#mark(point, art, { opacity: [1, 1, 1, 1, 0] }, POINTING_MS);
  }

  #mark({ x, y }, art, keyframes, durationMs) {
    const mark = moved(x * CELL, y * CELL, art);
    this.#markLayer.append(mark);
    art.animate(keyframes, durationMs).onfinish = () => mark.remove();
  }
}

function piece(colour) {
  const sack = svg("circle", { r: 6.5, fill: "#232136" });
  return svg(
    "g",
    { class: "magic-maze-piece", "data-hero": colour },
    svg("circle", { r: 20, class: "magic-maze-halo" }),
    svg(
      "g",
      {},
      drawHero(colour),
      svg("g", { class: "magic-maze-loot" }, moved(11, 10, sack, glyph("loot", 9, "#fbd130"))),
    ),
  );
}

function place(element, { x, y }) {
  element.style.setProperty("transform", `translate(${x * CELL}px, ${y * CELL}px)`);
}

function spotOf({ values }) {
  return [values.x, values.y, values.mall];
}
