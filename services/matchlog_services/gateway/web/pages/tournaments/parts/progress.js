// A team's progress in percent, which is all that the public may see of a sealed deal.

import { html } from "../../../lib/dom.js";
import { MatchStream } from "../../../lib/stream.js";
import { words } from "./words.js";

const TIDY_MS = 2000;

const text = words.progressMeter;

/** Follows a match for as long as the element is on the page. @param {string} matchId */
export function progressMeter(matchId) {
  const percent = html("b");
  const element = html("p", { class: "progress", hidden: true }, text.progress, percent);

  /** @param {import("../../../lib/updates.js").Update} update */
  function onUpdate({ progress }) {
    element.hidden = progress == null;
    percent.textContent = `${progress}%`;
  }

  const stream = new MatchStream({ matchId, seat: null }, { onUpdate });
  const timer = setInterval(() => {
    if (element.isConnected) return;
    clearInterval(timer);
    stream.close();
  }, TIDY_MS);
  return element;
}
