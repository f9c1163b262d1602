// The deck, and the scenario's rules at a glance.

import { html } from "/static/lib/dom.js";
import { icon } from "./icons.js";
import { ruleWords, scenarioWords } from "./scenarios.js";
import { tilePicture } from "./tile.js";

/**
 * @param {any} deck
 * @param {import("./words.js").Say} say
 */
export function drawDeck({ top, shuffled, bottom, face_up }, say) {
  const count = top.length + shuffled.length + bottom.length;
  const face = face_up
    ? html(
        "span",
        { class: "magic-maze-top", role: "img", "aria-label": say("top", { tile: face_up.id }) },
        tilePicture(face_up),
      )
    : html("span", { class: count ? "magic-maze-back" : "magic-maze-no-deck" }, icon("explore"));
  return [face, html("small", {}, say(face_up ? "deck-open" : "deck", { count }))];
}

/**
 * @param {any} view
 * @param {import("/static/lib/board-contract.js").Language} language
 */
export function drawRules({ scenario, rules }, language) {
  const { title, twist } = scenarioWords(scenario, language);
  const lines = rules.map((rule) => {
    const { picture, words } = ruleWords(rule, language);
    return html("li", {}, icon(picture), words);
  });
  return [
    html("summary", {}, html("strong", {}, title), html("span", {}, twist)),
    html("ul", {}, lines),
  ];
}
