// Two matches side by side, stepping together. A fork has entries of its own for seating its
// players, so the two are kept level by their steps of play, not by their entries' numbers.

import { fill, html } from "../lib/dom.js";
import { rerunWords, resultWords } from "../lib/event-words.js";
import { loadGame } from "../lib/games.js";
import { catalogue } from "../lib/language.js";
import { nextStop, pauseBetween } from "../lib/playback.js";
import { getMatch, listUpdates, seatNames } from "../lib/updates.js";
import { boardBox } from "../parts/board.js";
import { button, menu } from "../parts/controls.js";
import { addressOf, originWords } from "../parts/fork-family.js";
import { icon } from "../parts/icons.js";
import { notice, setTitle } from "../parts/messages.js";
import { parseSeat, viewChoices } from "../parts/seats.js";
import { storyLines } from "../parts/story.js";
import { timeline } from "../parts/timeline.js";

/** @typedef {import("../lib/updates.js").Update} Update */

/** The platform's events that can change a position. */
const POSITION_EVENTS = ["match/dealt", "match/ruled"];

const { compare: text, common } = catalogue;

/** @param {HTMLElement} main @param {...string} matchIds Two. */
export async function render(main, ...matchIds) {
  const matches = await Promise.all(matchIds.map(getMatch));
  const [first, second] = matches;
  const wanted = new URLSearchParams(location.search).get("seat");
  const open = matches.every(({ sealed }) => !sealed);
  const seat = open ? parseSeat(wanted, first) : null;
  const alike = first.game === second.game && first.seats.length === second.seats.length;
  const stepsIn = async ({ matchId }) => stepsOf(await listUpdates({ matchId, seat }));
  const [game, ...steps] = await Promise.all([
    loadGame(first.game),
    ...(alike ? matches.map(stepsIn) : [[]]),
  ]);
  if (steps.some((own) => !own.length)) return fill(main, notice(text.unlike, text.unlikeHint));

  setTitle(`${common.sideBySide} · ${game.title}`);
  const sides = matches.map((match, place) => side(game, match, steps[place], seat));
  // Another audience has other steps, so the page loads again.
  const onchange = ({ target: { value } }) =>
    location.assign(location.pathname + (value && `?seat=${value}`));
  const views =
    open &&
    menu(viewChoices(seatNames(steps[0].at(-1))), seat ?? "", {
      "aria-label": common.whoseView,
      onchange,
    });
  await new Comparison(main, game, sides, views).followAddress();
}

/** @param {Update[]} updates @returns {Update[]} Those in which the game moved on. */
function stepsOf(updates) {
  const moves = ({ code }) => !code.startsWith("match/") || POSITION_EVENTS.includes(code);
  return updates.filter(({ view, events }) => view && (!events.length || events.some(moves)));
}

/**
 * @param {import("../lib/games.js").Game} game
 * @param {any} match
 * @param {Update[]} steps
 * @param {number | null} seat
 */
function side(game, match, steps, seat) {
  let shown = null;
  const board = boardBox(game, match, { mode: "replay", seat, now: () => shown.matchTimeMs });
  const link = html("a", {}, originWords(match));
  const entry = html("span", { class: "soft" });
  const scrolls = { role: "group", "aria-label": text.happened, tabindex: 0 };
  const lines = html("div", { class: "compared-lines panel", ...scrolls });
  return {
    steps,
    element: html(
      "section",
      { class: "compared" },
      html("div", { class: "row" }, html("h2", {}, link), entry),
      lines,
      board.element,
      match.rerunStop && html("small", { class: "soft" }, rerunWords(match.rerunStop)),
    ),
    /** @param {number} step @param {number} speed */
    async show(step, speed) {
      const update = steps[step] ?? steps.at(-1);
      const indexed = update.index !== undefined;
      const place = `#at=${update.index}${seat === null ? "" : `&seat=${seat}`}`;
      link.href = addressOf(match) + (indexed ? place : "");
      entry.textContent = indexed ? text.entry(update.index) : "";
      fill(
        lines,
        update.result && html("strong", {}, resultWords(game, update)),
        steps[step] ? storyLines(game, update) : html("div", { class: "line" }, text.ended),
      );
      if (update === shown) return;
      shown = update;
      await board.show(update, speed);
    },
  };
}

class Comparison {
  at = 0;

  /**
   * @param {HTMLElement} main
   * @param {import("../lib/games.js").Game} game
   * @param {ReturnType<typeof side>[]} sides
   * @param {HTMLElement | false} views
   */
  constructor(main, game, sides, views) {
    const [shorter, longer] = sides.map(({ steps }) => steps).sort((a, b) => a.length - b.length);
    const differs = ({ entryHash }, step) => entryHash !== shorter[step]?.entryHash;
    /** The first step that they do not share; -1 if there is none. */
    this.parting = longer.findIndex(differs);
    Object.assign(this, { sides, longer, last: longer.length - 1 });

    const marks = this.parting < 0 ? [] : [this.parting];
    const stops = [0, ...marks, this.last];
    const transport = {
      seek: (step) => this.seek(step),
      step: (way) => this.seek(this.at + way, way > 0 ? this.timeline.speed() : 0),
      skip: (way) => this.seek(nextStop(stops, this.at, way) ?? this.at),
      play: (signal) => this.play(signal),
    };
    this.timeline = timeline(this.last, transport, text.step);
    this.timeline.mark(marks);
    this.status = html("strong", { class: "standing", role: "status" });
    const head = html(
      "div",
      { class: "compare-head row" },
      html("h1", {}, game.title),
      this.status,
      marks.map((step) => button([icon("fork"), text.toParting], () => this.seek(step))),
      views,
    );
    const halves = sides.map(({ element }) => element);
    fill(main, html("div", { class: "compare" }, head, halves, this.timeline.element));
    addEventListener("hashchange", () => this.followAddress());
  }

  followAddress() {
    const wanted = /^#step=(\d+)$/.exec(location.hash);
    return this.seek(wanted ? Number(wanted[1]) : this.parting);
  }

  /** @param {number} step @param {number} [speed] */
  seek(step, speed = 0) {
    this.timeline.stop();
    this.show(Math.min(Math.max(step, 0), this.last), speed);
  }

  /** @param {AbortSignal} signal */
  async play(signal) {
    if (this.at === this.last) await this.show(0, 0);
    while (!signal.aborted && this.at < this.last) {
      await pauseBetween(this.longer[this.at], this.longer[this.at + 1], this.timeline.speed());
      if (!signal.aborted) await this.show(this.at + 1, this.timeline.speed());
    }
  }

  /** @param {number} step @param {number} speed */
  async show(step, speed) {
    const { parting, status } = this;
    this.at = step;
    this.timeline.show(step, this.longer[step].matchTimeMs, `#step=${step}`);
    const state = parting < 0 || step < parting ? "same" : step > parting ? "parted" : "parting";
    if (status.dataset.state !== state) {
      status.dataset.state = state;
      status.textContent = state === "parted" ? text.parted(parting) : text[state];
    }
    await Promise.all(this.sides.map((one) => one.show(step, speed)));
  }
}
