import { html } from "../../../lib/dom.js";
import { clockWords } from "../../../lib/time.js";
import { setText } from "./redraw.js";
import { words } from "./words.js";

/** @typedef {{startsAtMs: number, endsAtMs: number | null, pausedAtMs: number | null}} Times */

const REDRAW_MS = 250;
const LOW_MS = 60_000;

const text = words.roundClock;

/**
 * Counts down to a round's start and then to its end; with no limit, it counts up.
 * @param {() => Times | null} times Null while no round is in play.
 * @param {() => number} now
 */
export function roundClock(times, now) {
  const [caption, digits] = [html("small"), html("strong")];
  const element = html("div", { class: "round-clock", role: "timer" }, caption, digits);

  function draw() {
    const shown = times();
    element.hidden = !shown;
    if (!shown) return;
    const [state, ms] = reading(shown, shown.pausedAtMs ?? now());
    element.dataset.state = shown.pausedAtMs === null ? state : "paused";
    element.classList.toggle("low", state === "up" || (state === "running" && ms <= LOW_MS));
    setText(caption, text[element.dataset.state]);
    setText(digits, clockWords(ms));
  }

  draw();
  setInterval(draw, REDRAW_MS);
  return element;
}

/** @param {Times} times @param {number} nowMs @returns {[string, number]} */
function reading({ startsAtMs, endsAtMs }, nowMs) {
  if (nowMs < startsAtMs) return ["countdown", startsAtMs - nowMs];
  if (endsAtMs === null) return ["open", nowMs - startsAtMs];
  return [nowMs < endsAtMs ? "running" : "up", endsAtMs - nowMs];
}

/** @param {import("../data/tournament.js").Tournament} tournament */
export function tournamentClock(tournament) {
  function times() {
    const { rounds, paused_at_ms: pausedAtMs } = tournament.report;
    const round = rounds.findLast(({ done }) => !done);
    return round
      ? { startsAtMs: round.starts_at_ms, endsAtMs: round.ends_at_ms, pausedAtMs }
      : null;
  }
  return roundClock(times, () => tournament.now());
}
