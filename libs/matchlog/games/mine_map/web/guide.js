// How to play, in four pictures.

import { html } from "/static/lib/dom.js";
import { coin, GEM_NAMES, gem, symbol } from "./art.js";
import { picture } from "./picture.js";

const STEPS = [
  {
    art: () => [picture("0 150 600 220")],
    en: [
      "Complete the map together",
      "You are one team. Your score is the number of cards on the map, and all 30 is a win. Once the deck runs out, everyone has one more turn.",
    ],
    ko: [
      "함께 지도를 완성하세요",
      "모두가 한 팀입니다. 지도에 깐 맵카드 수가 점수이고, 30장을 다 깔면 이깁니다. 맵카드덱이 떨어지면 한 차례씩만 더 합니다.",
    ],
  },
  {
    art: () => GEM_NAMES.map(gem),
    en: [
      "Dig a card out",
      "A turn is one action. Dig a gem from one of the four cards in the row. A card with no gems left goes on the map and gives its bonus.",
    ],
    ko: [
      "보석을 캐세요",
      "차례마다 액션을 하나 합니다. 펼쳐진 맵카드 4장에서 보석을 하나 캐세요. 보석이 다 없어진 카드는 지도에 깔리고 보너스를 줍니다.",
    ],
  },
  {
    art: () => [gem("aquamarine"), html("b", {}, "="), coin(), html("b", {}, 5)],
    en: [
      "Sell for money",
      "Or sell one of your gems: a ruby or an amethyst for 3, a diamond for 4, an aquamarine for 5.",
    ],
    ko: [
      "보석을 파세요",
      "캐는 대신 가진 보석 하나를 팔 수 있습니다. 루비와 자수정은 3원, 다이아몬드는 4원, 아쿠아마린은 5원입니다.",
    ],
  },
  {
    art: () => ["super-pickaxe", "doppelganger", "cartographer", "wild-card"].map(symbol),
    en: [
      "Buy support",
      "Or buy a support card, or deal a new market. Support cards work for the rest of the game, and without them the last cards are usually out of reach.",
    ],
    ko: [
      "지원카드를 사세요",
      "지원카드를 사거나 싹 가는 것도 액션입니다. 지원카드는 게임 내내 도움을 주며, 없으면 마지막 몇 장을 깔기 어렵습니다.",
    ],
  },
];

/** @param {import("/static/lib/board-contract.js").Language} language */
export function howToPlay(language) {
  const guide = html("div", { class: "mine-map-guide" });
  for (const step of STEPS) {
    const [heading, text] = step[language];
    const art = html("div", { "aria-hidden": "true" }, step.art());
    guide.append(html("section", {}, art, html("h2", {}, heading), html("p", {}, text)));
  }
  return guide;
}
