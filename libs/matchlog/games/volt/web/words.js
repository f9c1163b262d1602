// What the board says, in each language. The story's sentences are in story.js.

/** @typedef {import("./dice.js").Die} Die */
/** @typedef {typeof en} Words */

/** @type {Record<string, string>} */
export const KOREAN_DIRECTIONS = {
  N: "북쪽",
  NE: "북동쪽",
  E: "동쪽",
  SE: "남동쪽",
  S: "남쪽",
  SW: "남서쪽",
  W: "서쪽",
  NW: "북서쪽",
};

const WAYS = {
  en: ["Up", "Up right", "Right", "Down right", "Down", "Down left", "Left", "Up left"],
  ko: ["위", "오른쪽 위", "오른쪽", "오른쪽 아래", "아래", "왼쪽 아래", "왼쪽", "왼쪽 위"],
};

const en = {
  title: "Volt",
  tagline: "Program a robot in secret, then watch the plans collide.",
  arena: "Arena",
  north: "N",
  controller: "Your controller",
  /** @type {Record<string, string>} */
  kinds: { move: "Move", fire: "Fire" },
  clear: "Leave empty",
  numbers: "Starting number",
  lock: "Lock in",
  place: "Tap a lit start space to enter.",
  program: "Set up to three dice, then lock in.",
  waiting: "Locked in. Waiting for the others.",
  programming: "The robots are being programmed.",
  running: "The programs run.",
  over: "The match is over.",
  lastRound: "Last round",
  secret: "Plan",
  drafts: {
    none: "A move's number is its distance. Low numbers run first.",
    saving: "Saving…",
    saved: "Draft saved. It runs if your time runs out.",
    unsaved: "This draft is not saved. Change it or lock in.",
  },
  states: {
    idle: "",
    placing: "placing",
    programming: "programming",
    locked: "locked in",
    resigned: "resigned",
  },
  options: {
    points_to_win: "Points to win",
    program_seconds: "Time to program",
    place_seconds: "Time to place a robot",
    max_rounds: "Most rounds",
    board: "Your own arena, as a grid of text",
  },
  /** @type {(seconds: number) => string} */
  clock: (seconds) => (seconds ? `${seconds} seconds` : "No clock"),
  /** @type {(round: number) => string} */
  round: (round) => `Round ${round}`,
  /** @type {(numeral: string) => string} */
  panel: (numeral) => `Panel ${numeral}`,
  /** @type {(numeral: string) => string} */
  runs: (numeral) => `Panel ${numeral} runs.`,
  /** @type {(name: string) => string} */
  places: (name) => `${name} is placing a robot.`,
  /** @type {(number: number) => string} */
  number: (number) => `Starting number ${number}`,
  /** @type {(points: number) => string} */
  points: (points) => (points === 1 ? "1 point" : `${points} points`),
  /** @type {(damage: number) => string} */
  damage: (damage) => `${damage} damage`,
  /** @type {(bearing: number, direction: string) => string} */
  way: (bearing, direction) => `${WAYS.en[bearing]} (${direction})`,
  /** @type {(die: Die | null) => string} */
  die: (die) => (die ? `${die.kind} ${die.direction} ${die.value}` : "empty"),
  /** @type {(space: number[]) => string} */
  enterAt: (space) => `Enter at ${space}`,
  /** @type {(name: string, space: number[] | null, damage: number) => string} */
  robot: (name, space, damage) => `${name}: ${space ? `at ${space}` : "outside"}, ${damage} damage`,
  /** @type {(count: number, space: number) => string} */
  tokens: (count, space) => `Tokens on victory space ${space}: ${count}`,
  /** @type {(names: string[], points: string) => string} */
  result: (names, points) =>
    `${names.join(" and ")} ${names.length > 1 ? "share first place" : "wins"} with ${points}`,
};

/** @type {Words} */
const ko = {
  title: "볼트",
  tagline: "로봇을 몰래 프로그래밍하고, 계획이 맞부딪치는 순간을 지켜보세요.",
  arena: "경기장",
  north: "북",
  controller: "내 컨트롤러",
  kinds: { move: "이동", fire: "공격" },
  clear: "비워 두기",
  numbers: "스타팅 넘버",
  lock: "확정",
  place: "빛나는 시작칸을 눌러 로봇을 놓으세요.",
  program: "주사위를 3개까지 놓고 확정하세요.",
  waiting: "확정했습니다. 상대를 기다립니다.",
  programming: "로봇을 프로그래밍하고 있습니다.",
  running: "주사위가 작동합니다.",
  over: "경기가 끝났습니다.",
  lastRound: "지난 라운드",
  secret: "계획",
  drafts: {
    none: "이동 주사위의 숫자는 거리입니다. 작은 숫자가 먼저예요.",
    saving: "저장 중…",
    saved: "임시 저장됨. 시간이 다 되면 이대로 작동합니다.",
    unsaved: "저장하지 못했습니다. 다시 고치거나 확정하세요.",
  },
  states: {
    idle: "",
    placing: "배치 중",
    programming: "프로그래밍 중",
    locked: "확정함",
    resigned: "기권함",
  },
  options: {
    points_to_win: "승리에 필요한 승점",
    program_seconds: "프로그래밍 시간",
    place_seconds: "로봇 배치 시간",
    max_rounds: "최대 라운드",
    board: "직접 만든 경기장 (문자 격자)",
  },
  clock: (seconds) => (seconds ? `${seconds}초` : "제한 없음"),
  round: (round) => `${round}라운드`,
  panel: (numeral) => `패널 ${numeral}`,
  runs: (numeral) => `패널 ${numeral} 작동 중`,
  places: (name) => `${name} 님이 로봇을 놓고 있습니다.`,
  number: (number) => `스타팅 넘버 ${number}`,
  points: (points) => `승점 ${points}점`,
  damage: (damage) => `피해 ${damage}`,
  way: (bearing, direction) => `${WAYS.ko[bearing]} (${KOREAN_DIRECTIONS[direction]})`,
  die: (die) =>
    die ? `${KOREAN_DIRECTIONS[die.direction]} ${ko.kinds[die.kind]} ${die.value}` : "비움",
  enterAt: (space) => `시작칸 ${space}에 놓기`,
  robot: (name, space, damage) => `${name}: ${space ? `${space} 칸` : "경기장 밖"}, 피해 ${damage}`,
  tokens: (count, space) => `${space}번 승점칸의 승점 토큰 ${count}개`,
  result: (names, points) =>
    `${names.join(", ")} 님이 ${points}으로 ${names.length > 1 ? "공동 1위입니다" : "승리했습니다"}`,
};

export const WORDS = { en, ko };

/**
 * @param {any} view
 * @param {number} seat
 * @returns {keyof Words["states"]}
 */
export function seatState(view, seat) {
  if (view.seats[seat].resigned) return "resigned";
  if (view.phase === "program") return view.seats[seat].locked ? "locked" : "programming";
  return view.placing_seat === seat ? "placing" : "idle";
}
