// The hall's screen. It has no identity, so it shows only what the public may know.

import { fill, html } from "../../lib/dom.js";
import { setTitle } from "../../parts/messages.js";
import { announcementLine, lastAnnouncement } from "./notices.js";
import { oneIn, say } from "./redraw.js";
import { tournamentClock } from "./round-clock.js";
import { slideShow } from "./scenes.js";
import { Tournament } from "./tournament.js";
import { stageWords } from "./words.js";

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const tournament = await Tournament.open(id);
  const [name, stage, news] = [html("h1"), html("p"), html("div")];
  const showNews = oneIn(news, announcementLine);
  tournament.follow(() => {
    say(name, tournament.report.name);
    say(stage, stageWords(tournament));
    showNews(lastAnnouncement(tournament));
  });

  function scenes() {
    const { rounds, bracket } = tournament.report;
    if (rounds.every(({ done }) => done)) return ["standings", "bracket"];
    return bracket.length ? ["pairings", "bracket"] : ["pairings"];
  }

  setTitle(tournament.report.name);
  main.className = "screen projector";
  const head = html("header", {}, html("div", {}, name, stage), tournamentClock(tournament));
  fill(main, head, slideShow(tournament, scenes), news);
}
