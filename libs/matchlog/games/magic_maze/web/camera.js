// Which part of the mall is on the screen. It frames what it is given until the player takes over.

import { boxAround } from "./geometry.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Box} Box */

const CELL_PX = { least: 6, most: 120, mostUnasked: 68 };
const DRAG_THRESHOLD_PX = 7;
const WHEEL_PX_TO_DOUBLE = 350;
const WHEEL_LINE_PX = 30;

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export class Camera {
  /** Whether the player has panned or zoomed. */
  steered = false;
  width = 0;
  height = 0;
  /** The point in the middle of the screen, and the size of a cell. */
  #shot = { x: 2, y: 2, cellPx: CELL_PX.mostUnasked };
  #goal = this.#shot;
  /** @type {Box} */
  #limits = boxAround([this.#shot], 0);
  #frame = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  get cellPx() {
    return this.#shot.cellPx;
  }

  /** Whether it is gliding to a new position. */
  get moving() {
    return this.#shot !== this.#goal;
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.#shot.x) * this.cellPx + this.width / 2,
      y: (y - this.#shot.y) * this.cellPx + this.height / 2,
    };
  }

  /** @param {Point} pixel */
  toWorld({ x, y }) {
    return {
      x: (x - this.width / 2) / this.cellPx + this.#shot.x,
      y: (y - this.height / 2) / this.cellPx + this.#shot.y,
    };
  }

  /**
   * Frames the whole mall; but if a cell would then be too small to tap, the close-up.
   * @param {Box} whole
   * @param {{box: Box, cellPx: number} | null} closeUp
   * @param {number} durationMs
   */
  follow(whole, closeUp, durationMs) {
    this.#limits = whole;
    const overview = this.#fitting(whole);
    if (this.steered) this.#changed();
    else if (!closeUp || overview.cellPx >= closeUp.cellPx) this.#glide(overview, durationMs);
    else this.#glide(this.#including(closeUp.box, closeUp.cellPx), durationMs);
  }

  /**
   * Pans as little as will bring a box onto the screen.
   * @param {Box} box
   * @param {number} durationMs
   */
  reveal(box, durationMs) {
    this.#glide(this.#including(box, this.#goal.cellPx), durationMs);
  }

  /**
   * Drags the mall by so many pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, cellPx } = this.#shot;
    this.#steer({ x: x - right / cellPx, y: y - down / cellPx, cellPx });
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] What is under it stays there.
   */
  zoom(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const anchor = this.toWorld(pixel);
    const cellPx = clamp(this.cellPx * factor, CELL_PX.least, CELL_PX.most);
    const x = anchor.x - (pixel.x - this.width / 2) / cellPx;
    this.#steer({ x, y: anchor.y - (pixel.y - this.height / 2) / cellPx, cellPx });
  }

  stop() {
    cancelAnimationFrame(this.#frame);
  }

  #steer({ x, y, cellPx }) {
    const { left, top, right, bottom } = this.#limits;
    this.steered = true;
    this.#glide({ x: clamp(x, left, right), y: clamp(y, top, bottom), cellPx }, 0);
  }

  #fitting({ left, top, right, bottom }) {
    const snug = Math.min(this.width / (right - left), this.height / (bottom - top));
    const cellPx = clamp(snug, 1, CELL_PX.mostUnasked);
    return { x: (left + right) / 2, y: (top + bottom) / 2, cellPx };
  }

  #including({ left, top, right, bottom }, cellPx) {
    const nearest = (now, from, to, pixels) => {
      const reach = pixels / cellPx / 2;
      return to - from > 2 * reach ? (from + to) / 2 : clamp(now, to - reach, from + reach);
    };
    const x = nearest(this.#goal.x, left, right, this.width);
    return { x, y: nearest(this.#goal.y, top, bottom, this.height), cellPx };
  }

  #glide(goal, durationMs) {
    const parts = Object.keys(goal);
    if (durationMs && parts.every((part) => goal[part] === this.#goal[part])) {
      this.#changed();
      return;
    }
    this.stop();
    this.#goal = goal;
    const [from, startMs] = [this.#shot, performance.now()];
    const advance = () => {
      const done = durationMs ? (performance.now() - startMs) / durationMs : 1;
      const eased = 1 - (1 - done) ** 3;
      const between = (part) => [part, from[part] + (goal[part] - from[part]) * eased];
      this.#shot = done < 1 ? Object.fromEntries(parts.map(between)) : goal;
      if (done < 1) this.#frame = requestAnimationFrame(advance);
      this.#changed();
    };
    advance();
  }
}

/**
 * Lets dragging, pinching and the wheel steer a camera. A drag is never also a click.
 * @param {Camera} camera
 * @param {HTMLElement} element
 */
export function steerByPointer(camera, element) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let dragged = false;

  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (event.button === 0) pointers.set(event.pointerId, pixelOf(event, element));
    dragged = pointers.size > 1;
  });
  element.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), pixelOf(event, element)];
    if (!before || !event.buttons) return;
    if (!dragged && distance(before, now) < DRAG_THRESHOLD_PX) return;
    dragged = true;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pixel) => pixel !== now);
    if (other) camera.zoom((distance(now, other) || 1) / (distance(before, other) || 1), other);
    // Zooming about the still finger has already moved the mall along the line between the fingers.
    else camera.pan(now.x - before.x, now.y - before.y);
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    element.addEventListener(ending, (event) => pointers.delete(event.pointerId));
  }
  // A click made by the keyboard has no detail, and is never the end of a drag.
  element.addEventListener("click", (event) => dragged && event.detail && event.stopPropagation(), {
    capture: true,
  });
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PX : 1);
      camera.zoom(2 ** (-pixels / WHEEL_PX_TO_DOUBLE), pixelOf(event, element));
    },
    { passive: false },
  );
}

/**
 * @param {MouseEvent} event
 * @param {HTMLElement} element
 * @returns {Point}
 */
export function pixelOf(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/**
 * @param {Point} one
 * @param {Point} other
 */
export function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
