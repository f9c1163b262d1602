// How to play, in four pictures.

import { html, svg } from "/static/lib/dom.js";
import { at, burst, dieFace, label, laser, pointer, robot, scene, token } from "./art.js";

const STEPS = {
  en: [
    [
      "Score three points",
      "End a round on a victory token to take it, or destroy a rival. Each is worth a point, and the first to three wins.",
    ],
    [
      "Program in secret",
      "Everyone sets a die on each of three panels at the same time: move or fire, a direction and a number. You have two dice of each kind. Then lock in.",
    ],
    [
      "Move and push",
      "Panel I runs first, then II, then III. On a panel the lower number goes first, then move before fire, then the lower starting number. A move goes as far as its number and pushes robots along, even into a pit.",
    ],
    [
      "Fire",
      "A laser flies in any of eight directions and hits the first robot in line. The third hit destroys it. A destroyed robot comes back in the next round.",
    ],
  ],
  ko: [
    [
      "승점 3점을 모으세요",
      "승점 토큰이 있는 칸에서 라운드를 마치거나 상대 로봇을 파괴할 때마다 1점입니다. 3점을 먼저 모으면 이깁니다.",
    ],
    [
      "몰래 프로그래밍하세요",
      "모두가 동시에 패널 3개에 주사위를 하나씩 놓습니다. 이동인지 공격인지, 방향, 숫자를 고르고 확정하세요. 주사위는 종류마다 2개입니다.",
    ],
    [
      "이동하고 밀어내세요",
      "패널 I, II, III 순서로 작동합니다. 같은 패널에서는 작은 숫자, 이동, 빠른 스타팅 넘버 순으로 먼저입니다. 로봇은 숫자만큼 가면서 앞의 로봇을 구덩이까지도 밀어냅니다.",
    ],
    [
      "레이저를 쏘세요",
      "레이저는 여덟 방향으로 쏠 수 있고 사격선의 첫 로봇을 맞힙니다. 피해가 3이 된 로봇은 파괴되었다가 다음 라운드에 재가동됩니다.",
    ],
  ],
};

/** @type {(x: number, numeral: string, kind: string, value: number, bearing: number) => SVGElement} */
const panel = (x, numeral, kind, value, bearing) =>
  at(
    x,
    70,
    at(0, -62, label(numeral, 40, "#fff")),
    svg("g", { transform: "scale(0.66)" }, dieFace({ kind, value, direction: "" }, bearing)),
  );

const arrow = (/** @type {number} */ x, y = 100) => at(x, y, pointer("move", 2, "#7db4ff"));

const PICTURES = [
  () => scene(["...1", "S.4."], at(0, 100, robot(0)), arrow(100), at(200, 100, token())),
  () =>
    scene(
      ["....", "...."],
      panel(20, "I", "move", 3, 0),
      panel(150, "II", "fire", 1, 1),
      panel(280, "III", "move", 2, 2),
    ),
  () => scene(["....", "...O"], at(0, 100, robot(0)), arrow(100), at(200, 100, robot(1))),
  () =>
    scene(
      [".O..", "...."],
      laser([0, 0], [300, 0]),
      at(268, 0, burst()),
      at(0, 0, robot(2)),
      at(300, 0, robot(3)),
    ),
];

/** @param {import("/static/lib/board-contract.js").Language} language */
export function howToPlay(language) {
  const steps = STEPS[language].map(([heading, text], index) =>
    html("section", {}, PICTURES[index](), html("h2", {}, heading), html("p", {}, text)),
  );
  return html("div", { class: "volt-guide" }, steps);
}
