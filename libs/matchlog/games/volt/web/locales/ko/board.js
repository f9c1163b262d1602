const DIRECTIONS = {
  N: "북쪽",
  NE: "북동쪽",
  E: "동쪽",
  SE: "남동쪽",
  S: "남쪽",
  SW: "남서쪽",
  W: "서쪽",
  NW: "북서쪽",
};
const KINDS = { move: "이동", fire: "공격" };
const WAYS = ["위", "오른쪽 위", "오른쪽", "오른쪽 아래", "아래", "왼쪽 아래", "왼쪽", "왼쪽 위"];

const FAULTS = {
  "no fault": "오류 없음",
  "more than one die": "주사위 2개 이상",
  "a diagonal move": "대각선 이동",
};

const EFFECTS = {
  "round-started": (v) => `${v.round}라운드`,
  "token-laid": (v) => `${v.token}번 승점칸(${v.space})에 승점 토큰이 놓입니다`,
  repaired: (v) => `${v.seat}의 로봇이 수리됩니다`,
  "placement-timed-out": (v) => `${v.seat}의 배치 시간이 끝났습니다`,
  placed: (v) => `${v.seat}이 시작칸 ${v.space}에 로봇을 놓습니다`,
  "programming-opened": () => "가림막을 세우고 프로그래밍을 시작합니다",
  warned: (v) => `주의: 에러 체크에서 ${v.seat}의 패널 ${v.panel} 주사위가 제거됩니다 (${v.fault})`,
  "program-timed-out": (v) => `${v.seat}의 프로그래밍 시간이 끝났습니다`,
  locked: (v) => `${v.seat}이 배치를 확정하고 스타팅 넘버 ${v.number}번을 가져갑니다`,
  "panel-emptied": (v) => `에러 체크: ${v.seat}의 패널 ${v.panel} 주사위를 제거합니다 (${v.fault})`,
  revealed: (v) => `${v.seat}의 주사위: ${v.dice.join(", ")}`,
  "panel-started": (v) => `패널 ${v.panel} 작동`,
  moved: (v) => `${v.seat}이 ${v.direction}으로 ${v.steps}칸 이동합니다 (${v.space})`,
  pushed: (v) => `${v.seat}이 ${v.pushed_seat}을 ${v.space} 칸으로 밀어냅니다`,
  blocked: (v) => `${v.seat}이 ${v.direction} 벽에 막혀 멈춥니다`,
  fell: (v) => `${v.seat}이 구덩이(${v.space})에 빠집니다`,
  hit: (v) =>
    `${v.seat}이 ${v.direction}으로 쏜 레이저가 ${v.target_seat}에게 명중합니다 (피해 ${v.damage})`,
  missed: (v) => `${v.seat}이 ${v.direction}으로 쏜 레이저가 ${v.space} 칸 뒤의 벽에 맞습니다`,
  "shot-down": (v) => `${v.seat}의 로봇이 ${v.space} 칸에서 파괴됩니다`,
  scored: (v) => `${v.seat}이 ${v.victim_seat}의 로봇을 파괴해 승점 ${v.points}점이 됩니다`,
  "token-taken": (v) => `${v.seat}이 ${v.token}번 승점칸의 토큰을 얻어 승점 ${v.points}점이 됩니다`,
  resigned: (v) => `${v.seat}이 기권해 로봇이 경기장을 떠납니다`,
  won: (v) => `${v.seat}이 승점 ${v.points}점으로 승리합니다`,
  outlasted: (v) => `${v.seat}이 홀로 남아 승리합니다`,
  "rounds-ran-out": (v) => `마지막인 ${v.round}라운드가 끝나 승점으로 순위를 정합니다`,
  "time-called": () => "경기 종료가 선언되어 승점으로 순위를 정합니다",
};

const REFUSALS = {
  "match-over": () => "경기가 이미 끝났습니다",
  "has-resigned": (v) => `${v.seat}은 기권했습니다`,
  "not-placing": () => "지금은 로봇을 놓을 때가 아니라 프로그래밍 단계입니다",
  "not-your-turn": (v) => `${v.placing_seat}이 로봇을 놓을 차례입니다`,
  "not-your-start": (v) => `${v.space} 칸은 ${v.seat} 쪽의 시작칸이 아닙니다`,
  "start-occupied": (v) => `${v.space} 칸에는 ${v.seat}의 로봇이 있습니다`,
  "not-programming": (v) => `${v.placing_seat}이 로봇을 놓아야 프로그래밍이 시작됩니다`,
  "already-locked": (v) => `${v.seat}은 이미 배치를 확정했습니다`,
  "no-such-number": (v) => `스타팅 넘버는 1번부터 ${v.players}번까지라 ${v.number}번은 없습니다`,
  "number-taken": (v) => `스타팅 넘버 ${v.number}번은 ${v.seat}이 먼저 가져갔습니다`,
};

const inKorean = (v) => ({ ...v, direction: DIRECTIONS[v.direction], fault: FAULTS[v.fault] });

export default {
  title: "볼트",
  tagline: "로봇을 몰래 프로그래밍하고, 계획이 맞부딪치는 순간을 지켜보세요.",
  arena: "경기장",
  north: "북",
  controller: "내 컨트롤러",
  kinds: KINDS,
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
  way: (bearing, direction) => `${WAYS[bearing]} (${DIRECTIONS[direction]})`,
  die: (die) => (die ? `${DIRECTIONS[die.direction]} ${KINDS[die.kind]} ${die.value}` : "비움"),
  enterAt: (space) => `시작칸 ${space}에 놓기`,
  robot: (name, space, damage) => `${name}: ${space ? `${space} 칸` : "경기장 밖"}, 피해 ${damage}`,
  tokens: (count, space) => `${space}번 승점칸의 승점 토큰 ${count}개`,
  result: (names, points) =>
    `${names.join(", ")} 님이 ${points}으로 ${names.length > 1 ? "공동 1위입니다" : "승리했습니다"}`,
  guide: [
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
  // With 님 after every name, the particle that follows never depends on the name.
  player: (name) => `${name} 님`,
  effect: (code, values) => EFFECTS[code]?.(inKorean(values)),
  refusal: (code, values) => REFUSALS[code]?.(inKorean(values)),
};
