// Whose move it is and how long they have, said in words, in the tab's title and in sound.

import { html } from "../lib/dom.js";
import { pauseWords, voidedLabel } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { play, prepareSound } from "../lib/sound.js";
import { countdown } from "./clock.js";
import { setTitle } from "./messages.js";

const text = catalogue.turnStatus;

/** @param {import("../lib/games.js").Game} game @param {number | null} seat @param {() => number} now */
export function turnStatus(game, seat, now) {
  let [mine, onTheClock, playing] = [false, false, false];
  const words = html("strong", { role: "status" });
  const clock = countdown(now, () => onTheClock && play("lowTime"));
  const element = html("div", { class: "turn-status panel" }, words, clock.element);
  if (seat !== null) prepareSound();

  /** @param {import("../lib/updates.js").Update} update @param {number[]} awaited */
  function describe(update, awaited) {
    const { stage, names, held, voided } = update;
    if (voided) return voidedLabel(voided);
    const countsDown = update.heldByTournament && stage === "waiting";
    if (held && !countsDown) return pauseWords(update);
    if (mine) return text.yours;
    if (awaited.length === 1) return text.theirs(names[awaited[0]]);
    return awaited.length ? text.several(awaited.length) : text[stage];
  }

  return {
    element,
    /** @param {import("../lib/updates.js").Update} update */
    show(update) {
      const [wasMine, wasPlaying] = [mine, playing];
      playing = update.stage === "playing";
      const isAwaited = (one) =>
        playing &&
        !update.held &&
        update.view &&
        game.seatBadge(update, one, game.language).awaited;
      const awaited = [...update.names.keys()].filter(isAwaited);
      mine = awaited.includes(seat);
      onTheClock = seat !== null && (mine || game.info.cooperative);
      if (mine && !wasMine) play("turn");
      if (wasPlaying && update.result) play("end");

      const said = describe(update, awaited);
      if (words.textContent !== said) words.textContent = said;
      element.classList.toggle("mine", mine);
      setTitle(mine ? `${text.yours} · ${game.title}` : game.title);
      clock.show(update);
    },
    destroy: clock.destroy,
  };
}
