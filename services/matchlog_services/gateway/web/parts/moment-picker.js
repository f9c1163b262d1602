// Chooses a stretch of what a match's spectators have seen.

import { eventWords } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { isKeyMoment } from "../lib/playback.js";
import { clockWords } from "../lib/time.js";
import { listUpdates } from "../lib/updates.js";
import { field, menu } from "./controls.js";
import { ask, toast } from "./messages.js";

const text = catalogue.momentPicker;

/**
 * @param {import("../lib/games.js").Game} game
 * @param {string} matchId
 * @param {(moment: object) => Promise<unknown>} use Takes a MomentScene.
 */
export async function pickMoment(game, matchId, use) {
  const seen = await listUpdates({ matchId, token: "" }); // As the overlay will get them.
  const updates = seen.filter(({ view }) => view);
  if (!updates.length) return toast(text.nothing);
  const choices = updates.map((update) => ({ value: update.number, label: summary(game, update) }));
  const latest = (updates.findLast((one) => isKeyMoment(game, one)) ?? updates.at(-1)).number;
  const ends = [menu(choices, latest), menu(choices, latest)];
  await ask({
    title: text.title,
    content: [field(text.from, ends[0]), field(text.to, ends[1], text.hint)],
    confirm: text.confirm,
    work() {
      const numbers = ends.map(({ value }) => Number(value));
      return use({ matchId, firstUpdate: Math.min(...numbers), lastUpdate: Math.max(...numbers) });
    },
  });
}

/** @param {import("../lib/games.js").Game} game @param {import("../lib/updates.js").Update} update */
function summary(game, update) {
  const { events, names, matchTimeMs } = update;
  const key = events.findLast((event) => isKeyMoment(game, { events: [event] }));
  const words = (key ? [key] : events).map((event) => eventWords(game, event, names)).find(Boolean);
  return `${clockWords(matchTimeMs)} ${key ? "◆ " : ""}${words ?? ""}`;
}
