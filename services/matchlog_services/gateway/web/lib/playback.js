// The pace at which past updates are played.

import { sleep } from "./time.js";

/** Long thoughts are cut short, and moves that came in a rush are spread out. */
const [LEAST_GAP_MS, MOST_GAP_MS] = [250, 1200];

/**
 * Waits for the next update's turn.
 * @param {{matchTimeMs: number}} shown
 * @param {{matchTimeMs: number}} next
 * @param {number} speed
 */
export function pauseBetween(shown, next, speed) {
  const gapMs = next.matchTimeMs - shown.matchTimeMs;
  return sleep(Math.min(Math.max(gapMs, LEAST_GAP_MS), MOST_GAP_MS) / speed);
}

/** @param {import("./games.js").Game} game @param {import("./updates.js").Update} update */
export function isKeyMoment(game, { events }) {
  return events.some((event) => !event.code.startsWith("match/") && game.isKeyMoment(event));
}
