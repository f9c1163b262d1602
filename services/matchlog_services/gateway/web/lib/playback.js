// Playing past updates: the pace, and the moments worth marking.

import { sleep } from "./time.js";

/** Long pauses for thought are cut short, and moves that came in a rush are spread out. */
const [MIN_GAP_MS, MAX_GAP_MS] = [250, 1200];

/**
 * Waits until the next update is due.
 * @param {{matchTimeMs: number}} shown
 * @param {{matchTimeMs: number}} next
 * @param {number} speed
 */
export function pauseBetween(shown, next, speed) {
  const gapMs = next.matchTimeMs - shown.matchTimeMs;
  return sleep(Math.min(Math.max(gapMs, MIN_GAP_MS), MAX_GAP_MS) / speed);
}

/** The nearest of some ascending numbers. @param {number[]} stops @param {number} at @param {1 | -1} direction */
export function nextStop(stops, at, direction) {
  return direction > 0 ? stops.find((one) => one > at) : stops.findLast((one) => one < at);
}

/** @param {import("./games.js").Game} game @param {import("./updates.js").Update} update */
export function isKeyMoment(game, { events }) {
  return events.some((event) => !event.code.startsWith("match/") && game.isKeyMoment(event));
}
