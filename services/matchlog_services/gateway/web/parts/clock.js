import { html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { clockWords } from "../lib/time.js";
import { icon } from "./icons.js";

const LOW_MS = 10_000;
const REDRAW_MS = 100;

const text = catalogue.clock;

/**
 * Counts down to an update's deadline, and is hidden while there is none.
 * @param {() => number} now The match time.
 * @param {() => void} [onLow] Called as the time left becomes short.
 */
export function countdown(now, onLow) {
  const digits = html("span");
  const attributes = { class: "clock", role: "timer", "aria-label": text.left, hidden: true };
  const element = html("div", attributes, icon("clock"), digits);
  /** @type {number | null} */
  let deadlineMs = null;

  function draw() {
    const leftMs = deadlineMs === null ? Infinity : deadlineMs - now();
    const low = leftMs <= LOW_MS;
    if (low !== element.classList.contains("low")) {
      element.classList.toggle("low", low);
      element.firstChild.replaceWith(icon(low ? "warning" : "clock"));
      if (low) onLow?.();
    }
    element.hidden = deadlineMs === null;
    const words = element.hidden ? "" : clockWords(leftMs);
    if (digits.textContent !== words) digits.textContent = words;
  }

  const timer = setInterval(draw, REDRAW_MS);
  return {
    element,
    /** @param {import("../lib/updates.js").Update} update */
    show(update) {
      deadlineMs = update.deadlineMs;
      draw();
    },
    destroy: () => clearInterval(timer),
  };
}
