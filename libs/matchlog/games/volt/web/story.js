// Effects and refusals in Korean, for each code of words.py. The server sends the English.

import { revealedProgram } from "./dice.js";
import { KOREAN_DIRECTIONS, WORDS } from "./words.js";

/** @typedef {Record<string, (values: Record<string, any>) => string>} Sentences */

/** @type {Record<string, string>} */
const FAULTS = {
  "no fault": "오류 없음",
  "more than one die": "주사위 2개 이상",
  "a diagonal move": "대각선 이동",
};

/** @type {Sentences} */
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
  revealed: (v) => `${v.seat}의 주사위: ${revealedProgram(v).map(WORDS.ko.die).join(", ")}`,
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

/** @type {Sentences} */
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

/**
 * Every name gets 님, so the particle after it is the same whatever the name ends in.
 * @param {Record<string, any>} values
 * @param {string[]} names
 */
function inKorean(values, names) {
  const seats = Object.keys(values).filter((field) => field.endsWith("seat"));
  return {
    ...values,
    ...Object.fromEntries(seats.map((field) => [field, `${names[values[field]]} 님`])),
    space: `${values.x},${values.y}`,
    direction: KOREAN_DIRECTIONS[values.direction],
    fault: FAULTS[values.fault],
  };
}

/** @type {import("/static/lib/board-contract.js").BoardModule["eventWords"]} */
export function eventWords({ code, values, words }, names, language) {
  if (code === "drafted") return "";
  if (language === "ko" && code in EFFECTS) return EFFECTS[code](inKorean(values, names));
  return "seat" in values ? words : words.charAt(0).toUpperCase() + words.slice(1);
}

/** @type {import("/static/lib/board-contract.js").BoardModule["refusalWords"]} */
export function refusalWords(code, values, names, language) {
  return language === "ko" && code in REFUSALS ? REFUSALS[code](inKorean(values, names)) : null;
}
