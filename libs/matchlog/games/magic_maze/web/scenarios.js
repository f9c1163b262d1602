// The words for the scenarios, their named rules, and a match's options.

import { inLanguage } from "./words.js";

/** @typedef {import("./words.js").Phrase} Phrase */
/** @typedef {import("./words.js").Language} Language */

/** @type {[name: Phrase, twist: Phrase][]} From scenario 1. */
const SCENARIOS = [
  [
    ["Window shopping", "마트 구경"],
    ["One exit serves all four heroes.", "하나뿐인 출구로 모두 빠져나갑니다."],
  ],
  [
    ["A door each", "몸에 꼭 맞는 출구"],
    ["Four exits, and silence from now on.", "출구는 넷, 이제부터 대화는 금지입니다."],
  ],
  [
    ["Changing hands", "행동 타일 넘기기"],
    ["Each flip gives you new actions.", "모래시계를 뒤집으면 내 행동이 바뀝니다."],
  ],
  [
    ["Dwarf and elf", "드워프/엘프 특수능력"],
    ["Two heroes learn a trick.", "두 모험가에게 특수능력이 생깁니다."],
  ],
  [
    ["The crystal ball", "마법사 특수능력"],
    ["The mage sees round corners.", "마법사가 멀리서도 구역을 엽니다."],
  ],
  [
    ["Smile for the camera", "야만전사 특수능력"],
    ["The barbarian smashes cameras.", "야만전사가 감시카메라를 파괴합니다."],
  ],
  [
    ["Eyes everywhere", "감시 최대로!"],
    ["Now there are four cameras.", "감시카메라가 4개로 늘어납니다."],
  ],
  [
    ["Second sight", "천리안"],
    ["You know which tile comes next.", "다음에 나올 구역을 미리 압니다."],
  ],
  [
    ["Follow me!", "나를 따르라!"],
    ["One of 3 to 9 players only leads.", "3~9명 중 한 명은 지휘만 합니다."],
  ],
  [
    ["Sleight of hand", "눈속임"],
    ["Every hero takes the wrong colour.", "모두 자기 색깔이 아닌 것을 노립니다."],
  ],
  [
    ["Builders at work", "마트 리모델링"],
    ["Parts of the mall disappear.", "있던 구역이 사라집니다."],
  ],
  [
    ["Charades", "너의 몸짓은"],
    ["Not a word, even after a flip.", "모래시계를 뒤집어도 말은 못 합니다."],
  ],
  [
    ["Parallel malls", "평행우주 마트"],
    ["Two malls, never all four in one.", "마트는 둘, 넷이 한쪽에 모이면 안 됩니다."],
  ],
  [
    ["Radio silence", "불통"],
    ["Only stares and the pawn are left.", "눈빛과 “뭐라도 좀 해!” 말만 남습니다."],
  ],
  [
    ["If looks could talk", "그때 참 아름답소"],
    ["Only stares are left.", "오직 눈빛만 남습니다."],
  ],
  [
    ["Closed for repairs", "시스템 점검 중"],
    ["Everyone walks.", "모두 걸어서 다녀야 합니다."],
  ],
  [
    ["No group shopping", "단체 쇼핑 금지"],
    ["The heroes must keep apart.", "모험가끼리 떨어져 다녀야 합니다."],
  ],
];

/** @type {[name: Phrase, twist: Phrase]} */
const OWN_SCENARIO = [
  ["Your own scenario", "나만의 시나리오"],
  ["Its own deck and rules.", "타일과 규칙을 직접 정했습니다."],
];

/** @type {Record<string, [icon: string, ...Phrase]>} */
const RULES = {
  "free-talk": ["talk", "Talk at any time", "언제든 대화 가능"],
  "own-exits": ["exit", "Each hero uses its own exit", "자기 색깔 출구로만 탈출"],
  "pass-tiles": ["pass", "A flip passes the action tiles on", "뒤집을 때마다 행동 타일 넘기기"],
  dwarf: ["axe", "The dwarf passes orange walls", "드워프만 주황색 벽 통과"],
  elf: ["bow", "Talk when the elf explores", "엘프로 탐색하면 대화 기회"],
  mage: ["ball", "The mage on a ball lays 2 tiles", "수정구슬 위 마법사는 타일 2장"],
  cameras: ["camera", "2 cameras close the timers", "감시카메라 2개면 모래시계 칸 금지"],
  "open-deck": ["tile", "The next tile lies face up", "타일 더미 맨 위 공개"],
  leader: ["pawn", "Only the leader moves the pawn", "리더만 “뭐라도 좀 해!” 말 사용"],
  decoys: [
    "loot",
    "Another's item, another's exit; one hero to an exit",
    "다른 색 아이템과 출구, 출구마다 한 명",
  ],
  remodel: [
    "discard",
    "Before the theft, a flip costs 2 tiles",
    "슬쩍하기 전에 뒤집으면 타일 2장 버리기",
  ],
  gestures: ["shrug", "Gestures and pointing only", "몸짓과 가리키기만 가능"],
  "two-malls": ["vortex", "Vortex to vortex, between malls", "소용돌이 칸에서 저쪽 마트로 워프"],
  "no-talk": ["silence", "No talk windows", "대화 기회 없음"],
  "no-nudge": ["stare", "No “Do something!” pawn", "“뭐라도 좀 해!” 말 없음"],
  "no-vortex": ["vortex", "No vortexes", "소용돌이 점프 불가"],
  "no-groups": ["tile", "One hero to a tile, but for the start", "시작 타일 말고는 타일마다 한 명"],
};

/**
 * @param {number | null} number
 * @param {Language} language
 */
export function scenarioWords(number, language) {
  const phrases = SCENARIOS[number - 1] ?? OWN_SCENARIO;
  const [name, twist] = phrases.map((phrase) => inLanguage(phrase, language));
  return { title: number ? `${number}. ${name}` : name, twist };
}

/**
 * @param {string} rule
 * @param {Language} language
 */
export function ruleWords(rule, language) {
  const [picture, ...phrase] = RULES[rule];
  return { picture, words: inLanguage(phrase, language) };
}

/** @type {import("/static/lib/board-contract.js").BoardModule["optionWords"]} */
export function optionWords(language) {
  const say = (...phrase) => inLanguage(phrase, language);
  const scenarios = SCENARIOS.map((_, place) => {
    const { title, twist } = scenarioWords(place + 1, language);
    return { value: place + 1, label: `${title} — ${twist}` };
  });
  return {
    scenario: { label: say("Scenario", "시나리오"), main: true, choices: scenarios },
    sand_seconds: { label: say("Sand, in seconds", "모래시계 시간(초)"), main: true },
    solo: {
      label: say("When playing alone", "혼자 할 때"),
      choices: [
        { value: "pile", label: say("Turn actions from a pile", "행동을 더미에서 한 장씩") },
        { value: "free", label: say("Have all seven actions", "일곱 행동을 모두 사용") },
      ],
    },
    talk: { label: say("Talk freely in scenario 1", "시나리오 1에서 자유롭게 대화") },
    auto_steal: { label: say("Steal without being asked", "아이템을 자동으로 슬쩍하기") },
    side: { label: say("Start tile's side (scenarios 8–17)", "시작 타일의 면(시나리오 8~17)") },
    last_tile: {
      label: say(
        "Highest tile, 12 to 24 (scenarios 8–17)",
        "마지막 타일 번호, 12~24(시나리오 8~17)",
      ),
    },
    tiles: { label: say("Your own tile set", "나만의 마트 타일") },
  };
}
