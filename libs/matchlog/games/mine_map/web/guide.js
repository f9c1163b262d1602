// How to play, in four pictures.

import { html } from "/static/lib/dom.js";
import { coin, GEM_NAMES, gem, symbol } from "./art.js";
import { picture } from "./picture.js";
import { words } from "./words.js";

const PICTURES = [
  () => [picture("0 150 600 220")],
  () => GEM_NAMES.map(gem),
  () => [gem("aquamarine"), html("b", {}, "="), coin(), html("b", {}, 5)],
  () => ["super-pickaxe", "doppelganger", "cartographer", "wild-card"].map(symbol),
];

export function howToPlay() {
  const steps = words.guide.map(([heading, text], index) => {
    const art = html("div", { "aria-hidden": "true" }, PICTURES[index]());
    return html("section", {}, art, html("h2", {}, heading), html("p", {}, text));
  });
  return html("div", { class: "mine-map-guide" }, steps);
}
