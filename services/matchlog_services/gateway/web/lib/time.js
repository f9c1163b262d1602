import { catalogue } from "./language.js";

const text = catalogue.time;

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((done) => setTimeout(done, ms));
}

/**
 * Does some work now, and again after each pause, until it returns true.
 * @param {number} pauseMs
 * @param {() => Promise<boolean | void>} work
 */
export async function poll(pauseMs, work) {
  while (!(await work())) await sleep(pauseMs);
}

/** As a clock shows it: "4:07", or "1:04:07". @param {number} ms */
export function clockWords(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (count) => `${count}`.padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** As a sentence has it: "2 min 30 s". @param {number} ms */
export function durationWords(ms) {
  const total = Math.round(ms / 1000);
  const [minutes, seconds] = [Math.floor(total / 60), total % 60];
  const parts = [minutes && text.minutes(minutes), (seconds || !minutes) && text.seconds(seconds)];
  return parts.filter(Boolean).join(" ");
}
