// What an overlay can show: a live table, a replayed moment, or a card.

import { html } from "../lib/dom.js";
import { pauseWords, resultWords } from "../lib/event-words.js";
import { loadGame } from "../lib/games.js";
import { catalogue } from "../lib/language.js";
import { pauseBetween } from "../lib/playback.js";
import { MatchStream } from "../lib/stream.js";
import { sleep } from "../lib/time.js";
import { getMatch, listUpdates } from "../lib/updates.js";
import { boardBox } from "./board.js";
import { countdown } from "./clock.js";
import { seatList } from "./seats.js";

/**
 * @typedef {object} Scene
 * @property {HTMLElement[]} elements
 * @property {() => Promise<void> | void} [start] Called once the elements are on the page.
 * @property {(insight: any) => void} [showInsight]
 * @property {() => void} [destroy]
 */

const LEAD_IN_MS = 800;

const { scenes: text, common } = catalogue;

/**
 * @param {any} scene A Scene message.
 * @param {() => void} onBroken The scene has to be made again.
 * @returns {Promise<Scene>}
 */
export async function makeScene({ table, moment, card } = {}, onBroken) {
  if (table) return liveTable(table, onBroken);
  if (moment) return replayedMoment(moment);
  return { elements: card ? [cardOf(card.title, card.text)] : [] };
}

/** @param {string} title @param {string} words */
function cardOf(title, words) {
  const content = [html("h1", {}, title), words && html("p", {}, words)];
  return html("div", { class: "overlay-card", "data-part": "board" }, content);
}

/** @param {string} matchId @param {() => number} now @param {string} [label] */
async function matchParts(matchId, now, label) {
  const match = await getMatch(matchId);
  const game = await loadGame(match.game);
  const board = boardBox(game, match, { mode: "overlay", now });
  const [seats, clock] = [seatList(game, match), countdown(now)];
  const waiting = Object.assign(cardOf(game.title, text.waiting), { hidden: true });
  const result = html("p", { class: "overlay-result", hidden: true });
  const paused = html("p", { class: "overlay-paused", hidden: true });
  const title = html("h1", {}, game.title, label && html("span", { class: "tag" }, label));
  return {
    elements: [
      html("div", { class: "overlay-board", "data-part": "board" }, board.element),
      waiting,
      html("div", { class: "overlay-clock", "data-part": "clocks" }, clock.element),
      html(
        "div",
        { class: "overlay-names", "data-part": "names" },
        title,
        seats.element,
        paused,
        result,
      ),
    ],
    /** @param {import("../lib/updates.js").Update} update @param {number} speed */
    async show(update, speed) {
      waiting.hidden = Boolean(update.view || update.result) || update.progress !== null;
      paused.hidden = !update.held;
      paused.textContent = pauseWords(update);
      seats.show(update);
      clock.show(update);
      await board.show(update, speed);
      result.hidden = !update.result;
      if (update.result) result.textContent = resultWords(game, update);
    },
    showInsight: board.showInsight,
    destroy() {
      clock.destroy();
      board.destroy();
    },
  };
}

/** @param {{matchId: string}} table @param {() => void} onBroken @returns {Promise<Scene>} */
async function liveTable({ matchId }, onBroken) {
  /** @type {MatchStream} */
  let stream;
  const parts = await matchParts(matchId, () => stream.now());
  const onUpdate = (update, fresh) => parts.show(update, fresh ? 1 : 0);
  return {
    ...parts,
    start() {
      stream = new MatchStream({ matchId }, { onUpdate, onFailure: onBroken });
    },
    destroy() {
      stream.close();
      parts.destroy();
    },
  };
}

/** @param {{matchId: string, firstUpdate: number, lastUpdate: number}} moment @returns {Promise<Scene>} */
async function replayedMoment({ matchId, firstUpdate, lastUpdate }) {
  // It starts from the update before the first, so that the first one is animated too.
  const [before, ...rest] = await listUpdates(
    { matchId },
    Math.max(0, firstUpdate - 2),
    lastUpdate,
  );
  let [shown, destroyed] = [before, false];
  const parts = await matchParts(matchId, () => shown.matchTimeMs, common.replay);
  return {
    ...parts,
    async start() {
      if (!before) return;
      await parts.show(before, 0);
      await sleep(LEAD_IN_MS);
      for (const update of rest) {
        await pauseBetween(shown, update, 1);
        if (destroyed) return;
        shown = update;
        await parts.show(update, 1);
      }
    },
    destroy() {
      destroyed = true;
      parts.destroy();
    },
  };
}
