// One part of a tournament on a transparent page of 1920 by 1080, for OBS.

import { fill, html } from "../../../lib/dom.js";
import { setTitle } from "../../../parts/messages.js";
import { Tournament } from "../data/tournament.js";
import { setText } from "../parts/redraw.js";
import { tournamentClock } from "../parts/round-clock.js";
import { stageWords } from "../parts/words.js";
import { slideShow } from "./slides.js";

/** @param {HTMLElement} main @param {string} id @param {string} part */
export async function render(main, id, part) {
  const tournament = await Tournament.open(id);
  setTitle(tournament.report.name);
  main.className = "screen on-air";
  if (part !== "clock")
    return fill(
      main,
      slideShow(tournament, () => [part]),
    );
  const stage = html("h1");
  tournament.follow(() => setText(stage, stageWords(tournament)));
  fill(main, html("div", { class: "clock-plate" }, stage, tournamentClock(tournament)));
}
