// The deck, and the scenario's rules at a glance.

import { html } from "/static/lib/dom.js";
import { icon } from "./icons.js";
import { tilePicture } from "./tile.js";
import { say, scenarioWords, words } from "./words.js";

const RULE_ICONS = {
  "free-talk": "talk",
  "own-exits": "exit",
  "pass-tiles": "pass",
  dwarf: "axe",
  elf: "bow",
  mage: "ball",
  cameras: "camera",
  "open-deck": "tile",
  leader: "pawn",
  decoys: "loot",
  remodel: "discard",
  gestures: "shrug",
  "two-malls": "vortex",
  "no-talk": "silence",
  "no-nudge": "stare",
  "no-vortex": "vortex",
  "no-groups": "tile",
};

/** @param {any} deck */
export function drawDeck({ top, shuffled, bottom, face_up }) {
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

/** @param {any} view */
export function drawRules({ scenario, rules }) {
  const { title, summary } = scenarioWords(scenario);
  const lines = rules.map((rule) => html("li", {}, icon(RULE_ICONS[rule]), words.rules[rule]));
  return [
    html("summary", {}, html("strong", {}, title), html("span", {}, summary)),
    html("ul", {}, lines),
  ];
}
