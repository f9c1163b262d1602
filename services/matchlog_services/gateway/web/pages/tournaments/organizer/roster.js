// Imports a roster: shows how the server reads it, and enters those who are new.

import { ApiError, call } from "../../../lib/api.js";
import { toBase64 } from "../../../lib/bytes.js";
import { fill, html } from "../../../lib/dom.js";
import { loadStyles } from "../../../lib/styles.js";
import { field, input } from "../../../parts/controls.js";
import { ask, Mistake } from "../../../parts/messages.js";
import { words } from "../parts/words.js";
import { LayoutForm } from "./roster-layout.js";
import { drawRoster, keysOf } from "./roster-preview.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const MAX_ROSTER_BYTES = 250 << 10;
const TYPING_MS = 300;

const text = words.registration;

await loadStyles("/static/pages/tournaments/organizer/roster.css");

/** @param {Tournament} tournament */
export function offerRoster(tournament) {
  const preview = html("div", { class: "stack preview", "aria-live": "polite" });
  const file = input({ type: "file", onchange: takeFile });
  const pasted = html("textarea", { class: "input", rows: 3, oninput: takeSoon });
  const layout = new LayoutForm(tournament.duplicate, read);
  /** The roster in the preview, which is the only one that can be entered. */
  let shown = null;
  /** The keys of those whom the organizer has unticked. They stay so when a column is changed. */
  const leftOut = new Set();
  let [source, readings, timer] = [undefined, 0, 0];

  async function takeFile() {
    await take(file.files[0], pasted);
    // On a phone, the players would be out of sight below the two fields.
    layout.element.scrollIntoView({ block: "start" });
  }

  function takeSoon() {
    [shown, readings] = [null, readings + 1];
    clearTimeout(timer);
    timer = setTimeout(() => take(new Blob([pasted.value]), file), TYPING_MS);
  }

  /** @param {Blob | undefined} given @param {HTMLInputElement} other The other field, to clear. */
  function take(given, other) {
    clearTimeout(timer);
    [source, other.value] = [given, ""];
    layout.reset();
    leftOut.clear();
    return read();
  }

  async function read() {
    const reading = ++readings;
    shown = null;
    if (!source?.size && !source?.name) return fill(preview);
    const { roster, problem } = await previewRoster(tournament, source, layout.chosen);
    if (reading !== readings) return;
    if (roster) layout.show(roster, Boolean(problem));
    if (problem) return fill(preview, html("p", { class: "problem" }, problem));
    shown = roster;
    fill(preview, drawRoster(roster, tournament, leftOut));
  }

  function enter() {
    if (!shown) {
      const problem = preview.querySelector(".problem")?.textContent;
      throw new Mistake(problem ?? (file.value || pasted.value ? text.changed : text.nothing));
    }
    // The known are sent too, since of two namesakes the server takes one for the known one.
    const keys = keysOf(shown);
    const players = shown.players.filter((_, at) => shown.known[at] || !leftOut.has(keys[at]));
    if (players.length === 0) throw new Mistake(text.nobodyTicked);
    return tournament.direct({ register: { players }, onlyNew: true });
  }

  const sources = [field(text.file, file, text.fileHint), field(text.paste, pasted)];
  const content = [sources, layout.element, preview];
  return ask({ title: text.import, content, confirm: text.enter, work: enter });
}

/**
 * @param {Tournament} tournament
 * @param {Blob} source
 * @param {object} layout A RosterLayout.
 * @returns {Promise<{roster?: any, problem?: string}>} With a problem, a roster has no players.
 */
async function previewRoster({ id, duplicate }, source, layout) {
  if (source.size > MAX_ROSTER_BYTES) return { problem: text.tooBig };
  const file = await toBase64(source).catch(() => null);
  if (file === null) return { problem: text.unreadable };
  const request = { file, teams: duplicate, tournamentId: id };
  const send = (outlineOnly) =>
    call("TournamentService/PreviewRoster", {
      ...request,
      layout: { ...layout, outlineOnly },
    }).then(
      (roster) => ({ roster }),
      (error) => (error instanceof ApiError ? { problem: error.message } : Promise.reject(error)),
    );
  const answer = await send(false);
  return answer.problem ? { ...(await send(true)), problem: answer.problem } : answer;
}
