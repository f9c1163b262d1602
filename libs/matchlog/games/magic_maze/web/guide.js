// The game before it is played: its cover, and how to play.

import { html, svg } from "/static/lib/dom.js";
import { CELL } from "./geometry.js";
import { COLOURS, drawHero } from "./heroes.js";
import { drawHourglass } from "./hourglass.js";
import { glyph, picture } from "./icons.js";
import { drawSpace, moved, square } from "./spaces.js";
import { drawTile } from "./tile.js";
import { inLanguage } from "./words.js";

/** A corner of a mall, as a view would give it. */
const SHOWROOM = [
  {
    id: "1",
    at: [0, 0, 0],
    cells: "##VgEp##Eo......##....Ey##EgTi##",
    level_walls: "##?#" + "#..#" + "#..#" + "#..#" + "#?##",
    upright_walls: "#####" + "?...#" + "##..." + "#####",
    escalators: [],
  },
  {
    id: "6",
    at: [4, 1, 0],
    cells: "Iy..Eo##......##Vp####Xg##Eg....",
    level_walls: "##?#" + "#..#" + ".###" + "###." + "#?##",
    upright_walls: "#.###" + "...##" + "#####" + "##..#",
    escalators: [
      [
        [6, 2, 0],
        [6, 4, 0],
      ],
    ],
  },
].map((tile) => ({ ...tile, turn: 0, used: [] }));

/** @type {import("/static/lib/board-contract.js").BoardModule["cover"]} */
export function cover() {
  const hourglass = drawHourglass();
  hourglass.pour(0.55);
  const places = [
    [1, 1],
    [2, 2],
    [4, 2],
    [5, 1],
  ];
  const mall = svg(
    "g",
    { transform: "translate(6 32) rotate(-7) scale(1.05)" },
    SHOWROOM.map((tile) => moved(tile.at[0] * CELL, tile.at[1] * CELL, drawTile(tile))),
    places.map(([x, y], place) =>
      moved((x + 0.5) * CELL, (y + 0.5) * CELL, scaled(1.25, drawHero(COLOURS[place]))),
    ),
  );
  return svg(
    "svg",
    { viewBox: "0 0 320 200", "aria-hidden": "true" },
    svg("rect", { width: 320, height: 200, fill: "#3b2a6b" }),
    svg("circle", { cx: 150, cy: 100, r: 135, fill: "#4c3888" }),
    mall,
    svg("circle", { cx: 272, cy: 56, r: 50, fill: "#2a1d52" }),
    svg("g", { transform: "translate(272 56) rotate(14) scale(0.8)" }, hourglass.art),
  );
}

const onFloor = (code) => [square(44, { rx: 6, fill: "#faf3e3" }), scaled(1.25, drawSpace(code))];
const onTile = (name) => [square(44, { rx: 6, fill: "#414876" }), glyph(name, 28, "#ffffff")];

/** Each step's pictures, and its heading and text in English and in Korean. */
const STEPS = [
  [
    () => COLOURS.map((colour) => [onFloor(".."), scaled(0.9, drawHero(colour))]),
    [
      "One team, no turns",
      "Four heroes rob a mall, and all of you move all of them at once. You win or lose together.",
    ],
    [
      "차례 없는 협력 게임",
      "모험가 넷이 마트를 텁니다. 누구나 아무 때나 어느 모험가든 움직이고, 승패도 함께합니다.",
    ],
  ],
  [
    () => ["north", "east", "escalator", "vortex"].map(onTile),
    [
      "Use only your own actions",
      "Your action tile may say just “north”. Tap a hero to see where you can take it, then tap the place.",
    ],
    [
      "내 행동만 할 수 있어요",
      "내 행동 타일에는 “북쪽”만 있을 수도 있습니다. 모험가를 누르면 갈 수 있는 칸이 보이고, 그 칸을 누르면 이동합니다.",
    ],
  ],
  [
    () => ["Ey", "Eg", "Vp", "Vo"].map(onFloor),
    [
      "Explore",
      "With a hero on a magnifying glass of its colour, the explorer lays a new tile. A vortex fetches the hero of its colour from anywhere.",
    ],
    [
      "새로운 구역 탐색",
      "모험가가 같은 색 돋보기 칸에 서면 탐색 담당이 새 타일을 놓습니다. 소용돌이 칸은 같은 색 모험가를 어디서든 불러옵니다.",
    ],
  ],
  [
    () => ["Iy", "Ip", "Xg", "Xo"].map(onFloor),
    [
      "Steal, then run",
      "Stand all four on their items and steal. The vortexes shut down; get everyone to an exit to win.",
    ],
    [
      "슬쩍하고 도망치기",
      "넷 모두 자기 아이템 칸에 서면 슬쩍하세요. 소용돌이가 차단된 뒤 모두 출구로 나가면 승리합니다.",
    ],
  ],
  [
    () => [onFloor("Ti"), onTile("timer")],
    [
      "Mind the sand",
      "You lose when it runs out. Each timer space flips it once: what had run out is what you have left, so flip late.",
    ],
    [
      "모래시계를 조심하세요",
      "모래가 다 떨어지면 패배합니다. 모래시계 칸은 한 번씩만 쓰고, 떨어진 모래만큼이 남은 시간이 되니 늦게 뒤집으세요.",
    ],
  ],
  [
    () => ["silence", "stare", "pawn"].map(onTile),
    [
      "Keep quiet",
      "From scenario 2 you may only stare, or put the “Do something!” pawn before someone. After a flip, talk until anyone acts.",
    ],
    [
      "의사소통 금지",
      "시나리오 2부터는 노려보기와 “뭐라도 좀 해!” 말만 쓸 수 있습니다. 모래시계를 뒤집으면 누군가 행동할 때까지 대화할 수 있습니다.",
    ],
  ],
];

/** @type {import("/static/lib/board-contract.js").BoardModule["howToPlay"]} */
export function howToPlay(language) {
  const steps = STEPS.map(([draw, ...words]) => {
    const [heading, text] = inLanguage(words, language);
    const pictures = draw().map((art) => picture(48, art));
    return html(
      "section",
      {},
      html("div", {}, pictures),
      html("h2", {}, heading),
      html("p", {}, text),
    );
  });
  return html("div", { class: "magic-maze-guide" }, steps);
}

function scaled(factor, art) {
  return svg("g", { transform: `scale(${factor})` }, art);
}
