// The desk's list of points to go back to. It has only what this arbiter or organizer may know,
// and says what it leaves out.

import { call } from "../../../lib/api.js";
import { newRequestId } from "../../../lib/bytes.js";
import { fill, html } from "../../../lib/dom.js";
import { eventWords } from "../../../lib/event-words.js";
import { isMe } from "../../../lib/identity.js";
import { clockWords, durationWords } from "../../../lib/time.js";
import { listUpdates } from "../../../lib/updates.js";
import { button, field, hint, input, menu, menuOptions } from "../../../parts/controls.js";
import { Mistake } from "../../../parts/messages.js";
import { words } from "../parts/words.js";

/** @typedef {import("../../../lib/games.js").Game} Game */

const UPDATES_OFFERED = 400;
const NO_STEPS = ["match/called", "match/inspected"];

const text = words.takeBack;

/**
 * @param {import("./rulings.js").Rule} rule
 * @param {Game} game
 * @param {any} match
 * @returns {Promise<import("./choices.js").Choice>}
 */
export async function takingBack(rule, game, match) {
  const { matchId } = match;
  const { newest, delayMs } = await call("ReplayService/ListUpdates", { matchId });
  const after = Math.max(0, newest - UPDATES_OFFERED);
  const updates = await listUpdates({ matchId }, after);
  const points = pointsIn(game, updates);
  const delay = delayMs > 0 && durationWords(delayMs);
  if (!points.length) {
    const why = delay ? text.allDelayed(delay) : text.nothing;
    return { label: text.label, hint: why, work: () => Promise.reject(new Mistake(text.noPoint)) };
  }

  const point = menu(points, undefined, { size: 6, required: true });
  const sealed = html("div", { class: "stack" });
  async function showMoves() {
    const shown = await listUpdates({ matchId, inspectionId: newRequestId() }, after);
    fill(point, menuOptions(pointsIn(game, shown), Number(point.value)));
    sealed.remove();
    point.focus();
  }
  if (match.arbiters.some(isMe)) fill(sealed, hint(text.sealed), button(text.show, showMoves));
  else fill(sealed, hint(text.sealedFromYou));

  const afresh = input({ type: "checkbox" });
  const more = () => ({ toUpdate: Number(point.value), dealAfresh: afresh.checked });
  return {
    label: text.label,
    hint: delay && text.someDelayed(delay),
    fields: [
      updates.at(-1).progress !== null && sealed,
      field(text.point, point),
      !match.sharedDeal && field(text.afresh, afresh),
    ],
    work: (reason) => rule({ takeBack: {} }, reason, more()),
  };
}

/**
 * The newest first.
 * @param {Game} game
 * @param {import("../../../lib/updates.js").Update[]} updates
 * @returns {import("../../../parts/controls.js").Choice[]}
 */
function pointsIn(game, updates) {
  const points = updates.flatMap(({ number, stage, events, names, matchTimeMs, progress }) => {
    if (stage !== "playing" || events.some(({ code }) => NO_STEPS.includes(code))) return [];
    const say = (event) => eventWords(game, event, names);
    const move = events
      .filter(({ heading }) => !heading)
      .map(say)
      .find(Boolean);
    const newPart = events
      .filter(({ heading }) => heading)
      .map(say)
      .at(-1);
    const hidden = progress !== null && text.hiddenMove(progress);
    const what = [move, newPart].filter(Boolean).join(" → ") || hidden;
    return what ? { value: number, label: `${clockWords(matchTimeMs)} ${what}` } : [];
  });
  return points.reverse();
}
