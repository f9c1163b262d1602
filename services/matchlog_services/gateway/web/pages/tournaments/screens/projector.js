// The screen at the venue. It is not signed in, so it shows only public information.

import { fill, html } from "../../../lib/dom.js";
import { setTitle } from "../../../parts/messages.js";
import { Tournament } from "../data/tournament.js";
import { publicBanner } from "../parts/notices.js";
import { setText } from "../parts/redraw.js";
import { tournamentClock } from "../parts/round-clock.js";
import { stageWords } from "../parts/words.js";
import { slideShow } from "./slides.js";

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const tournament = await Tournament.open(id);
  const [name, stage] = [html("h1"), html("p")];
  tournament.follow(() => {
    setText(name, tournament.report.name);
    setText(stage, stageWords(tournament));
  });

  function scenes() {
    const { rounds, bracket } = tournament.report;
    if (rounds.every(({ done }) => done)) return ["standings", "bracket"];
    return bracket.length ? ["pairings", "bracket"] : ["pairings"];
  }

  setTitle(tournament.report.name);
  main.className = "screen projector";
  const head = html("header", {}, html("div", {}, name, stage), tournamentClock(tournament));
  fill(main, head, slideShow(tournament, scenes), publicBanner(tournament));
}
