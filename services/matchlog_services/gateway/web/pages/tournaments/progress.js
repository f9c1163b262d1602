// A team's score so far, which is all that the public may know of a sealed deal.

import { html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { MatchStream } from "../../lib/stream.js";

const TIDY_MS = 2000;

const text = translate({ score: ["Score so far", "현재 점수"] });

/** Follows a match for as long as the element is on the page. @param {string} matchId */
export function progressMeter(matchId) {
  const score = html("b");
  const element = html("p", { class: "progress", hidden: true }, text.score, score);

  /** @param {import("../../lib/updates.js").Update} update */
  function onUpdate({ progress }) {
    element.hidden = progress == null;
    score.textContent = `${progress}`;
  }

  const stream = new MatchStream({ matchId, seat: null }, { onUpdate });
  const timer = setInterval(() => {
    if (element.isConnected) return;
    clearInterval(timer);
    stream.close();
  }, TIDY_MS);
  return element;
}
