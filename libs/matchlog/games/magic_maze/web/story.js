// Every effect and refusal in words. The server's English marks heroes with a terminal's glyphs.

import { filled } from "./words.js";

/** @typedef {import("/static/lib/board-contract.js").BoardModule} BoardModule */

/** @type {Record<string, import("./words.js").Phrase>} */
const EFFECTS = {
  "mall-opened": ["A mall opens with tile {tile}", "{tile}번 타일로 마트가 문을 엽니다"],
  "hero-placed": ["The {hero} stands at {at}", "{hero}가 {at} 칸에 섭니다"],
  "hand-dealt": ["{seat} holds {hand}", "{seat} 님의 행동: {hand}"],
  "top-shown": ["Tile {tile} is next", "타일 더미 맨 위는 {tile}번 타일입니다"],
  started: [
    "{seat} turns the sand timer: {sand_ms} to go",
    "{seat} 님이 모래시계를 뒤집습니다: 남은 시간 {sand_ms}",
  ],
  moved: [
    "{seat} moves the {hero} {distance} {direction}",
    "{seat} 님이 {hero}를 {direction}으로 {distance} 옮깁니다",
  ],
  rode: ["{seat} takes the {hero} by escalator", "{seat} 님이 {hero}를 에스컬레이터에 태웁니다"],
  warped: [
    "{seat} sends the {hero} to the vortex at {at}",
    "{seat} 님이 {hero}를 {at} 소용돌이 칸으로 보냅니다",
  ],
  explored: ["{seat} explores with the {hero}", "{seat} 님이 {hero}로 새로운 구역을 탐색합니다"],
  conjured: [
    "{seat} explores through the crystal ball",
    "{seat} 님이 수정구슬로 새로운 구역을 탐색합니다",
  ],
  "tile-laid": ["Tile {tile} is laid", "{tile}번 마트 타일이 놓입니다"],
  "ball-used": ["The crystal ball goes dark", "수정구슬이 작동 불능이 됩니다"],
  "camera-destroyed": ["The barbarian smashes a camera", "야만전사가 감시카메라를 파괴합니다"],
  "timers-watched": [
    "Two cameras are watching: keep off the timers",
    "감시카메라가 2개 이상입니다: 모래시계 칸 진입 금지",
  ],
  "timers-unwatched": ["The timers can be entered again", "다시 모래시계 칸에 들어갈 수 있습니다"],
  flipped: [
    "The {hero} flips the sand: {sand_ms} to go",
    "{hero}가 모래시계를 뒤집습니다: 남은 시간 {sand_ms}",
  ],
  "hands-passed": ["The action tiles are passed on", "행동 타일을 옆 사람에게 넘깁니다"],
  "pile-shuffled": ["The seven actions are shuffled", "행동 7장을 섞어 새 더미를 만듭니다"],
  "pile-recycled": ["The pile starts again", "버린 행동을 그대로 엎어 다시 더미로 만듭니다"],
  "action-turned": ["{seat} turns over {power}", "{seat} 님이 {power} 행동을 펼칩니다"],
  "remodel-due": ["Remodel: two tiles must go", "마트 리모델링: 타일 2장을 버려야 합니다"],
  discarded: [
    "{seat} puts tile {tile} under the deck",
    "{seat} 님이 {tile}번 타일을 더미 맨 아래에 넣습니다",
  ],
  stole: ["The items are stolen, and the alarm goes off", "아이템을 슬쩍하자 경보가 울립니다"],
  "hero-left": ["The {hero} is out", "{hero}가 탈출했습니다"],
  "talk-opened": ["A talk window opens", "의사소통할 기회가 생겼습니다"],
  "talk-closed": ["The talk window closes", "의사소통할 기회가 끝났습니다"],
  said: ["{seat}: {text}", "{seat} 님: {text}"],
  pointed: ["{seat} points at {at}", "{seat} 님이 {at} 칸을 가리킵니다"],
  gestured: ["{seat} gestures: {gesture}", "{seat} 님의 몸짓: {gesture}"],
  stared: ["{seat} stares at {other_seat}", "{seat} 님이 {other_seat} 님을 노려봅니다"],
  nudged: [
    "{seat} to {other_seat}: “Do something!”",
    "{seat} 님이 {other_seat} 님에게: “뭐라도 좀 해!”",
  ],
  won: [
    "All four heroes escape: the team wins with {flips}",
    "모두 탈출해 승리했습니다 (모래시계 {flips} 뒤집음)",
  ],
  "sand-ran-out": ["The sand runs out: the team loses", "모래가 다 떨어져 패배했습니다"],
  "remodel-failed": ["No two tiles can go: the team loses", "타일 2장을 버릴 수 없어 패배했습니다"],
  resigned: ["{seat} resigns: the team loses", "{seat} 님이 기권해 패배했습니다"],
  "time-called": ["Time is called: the team loses", "경기가 종료되어 패배했습니다"],
};

/** @type {Record<string, import("./words.js").Phrase>} */
const REFUSALS = {
  "match-over": ["The match is over", "게임이 끝났습니다"],
  "not-started": ["Turn the sand timer first", "먼저 모래시계를 뒤집으세요"],
  "already-started": ["The sand is already running", "모래가 이미 흐르고 있습니다"],
  "not-in-hand": ["{seat} does not hold {power}", "{seat} 님에게는 {power} 행동이 없습니다"],
  "no-pile": ["There is no pile of actions in this match", "이 게임에는 행동 더미가 없습니다"],
  "discard-first": [
    "The remodel comes first: {due} more to discard",
    "먼저 타일을 {due}장 더 버려야 합니다",
  ],
  "hero-gone": ["The {hero} has left", "{hero}는 이미 탈출했습니다"],
  "hero-moved": ["The {hero} has just been moved", "{hero}는 방금 다른 칸으로 옮겨졌습니다"],
  "wall-ahead": ["A wall stops the {hero}", "{hero}가 벽에 막혔습니다"],
  "orange-wall": ["An orange wall stops the {hero}", "{hero}가 주황색 벽에 막혔습니다"],
  occupied: ["Another hero is in the way, at {at}", "{at} 칸에 다른 모험가가 있습니다"],
  "timer-watched": [
    "Cameras keep the {hero} off the timer",
    "감시카메라 때문에 {hero}가 모래시계 칸에 들어갈 수 없습니다",
  ],
  "tile-taken": ["Another hero is on that tile", "그 마트 타일에는 다른 모험가가 있습니다"],
  "no-escalator": ["The {hero} is not at an escalator", "{hero}는 에스컬레이터 칸에 있지 않습니다"],
  "vortexes-off": ["The vortexes are out of order", "소용돌이 시스템이 점검 중입니다"],
  "alarm-on": [
    "The alarm has shut the vortexes down",
    "경보가 울려 소용돌이 시스템이 차단되었습니다",
  ],
  "not-a-vortex": ["That is no vortex for the {hero}", "{hero}의 소용돌이 칸이 아닙니다"],
  "not-on-vortex": [
    "The {hero} must stand on its own vortex",
    "{hero}가 같은 색 소용돌이 칸에 있어야 합니다",
  ],
  "same-mall": [
    "A vortex leads only to the other mall",
    "소용돌이 워프는 저쪽 마트로만 할 수 있습니다",
  ],
  "all-in-one-mall": [
    "All four heroes would be in one mall",
    "모험가 4명이 한 마트에 모이면 안 됩니다",
  ],
  "not-on-explore": [
    "The {hero} is not on its own explore space",
    "{hero}가 같은 색 탐색 칸에 있지 않습니다",
  ],
  "not-open": ["That is not an open explore space", "타일을 놓을 수 있는 탐색 칸이 아닙니다"],
  "deck-empty": ["No tiles are left", "타일 더미가 바닥났습니다"],
  "no-ball": [
    "The mage is not on a crystal ball that works",
    "마법사가 쓸 수 있는 수정구슬 칸에 있지 않습니다",
  ],
  "already-stolen": ["The items are already stolen", "아이템은 이미 슬쩍했습니다"],
  "not-on-item": [
    "The {hero} is not on an item that it may steal",
    "{hero}가 알맞은 아이템 칸에 있지 않습니다",
  ],
  "no-discard-due": ["No tile has to go now", "지금은 타일을 버릴 때가 아닙니다"],
  "not-in-mall": ["Tile {tile} is not in the mall", "{tile}번 타일은 마트에 없습니다"],
  "start-tile": ["Tile {tile} is a start tile", "{tile}번 타일은 시작 타일입니다"],
  "tile-in-use": [
    "Tile {tile} holds a hero or something used",
    "{tile}번 타일에 모험가 말이나 작동 불능 토큰이 있습니다",
  ],
  "cuts-off": [
    "Without tile {tile}, part of the mall is cut off",
    "{tile}번 타일을 버리면 고립된 장소가 생깁니다",
  ],
  "no-second": [
    "No second tile could follow tile {tile}",
    "{tile}번 타일 다음으로 버릴 타일이 없습니다",
  ],
  silence: ["No talking now", "지금은 의사소통 금지입니다"],
  "gestures-only": ["Only gestures and pointing are allowed", "몸짓과 가리키기만 할 수 있습니다"],
  "no-tile-there": ["No tile lies there", "그곳에는 마트 타일이 없습니다"],
  "no-other-seat": [
    "Seat {number} is not another player's",
    "{number}번은 다른 플레이어의 자리가 아닙니다",
  ],
  "nudges-off": [
    "This scenario has no “Do something!” pawn",
    "이 시나리오에는 “뭐라도 좀 해!” 말이 없습니다",
  ],
  "leader-only": [
    "Only the leader may move the pawn",
    "행동 타일이 없는 플레이어만 “뭐라도 좀 해!” 말을 쓸 수 있습니다",
  ],
};

/** @type {BoardModule["eventWords"]} */
export function eventWords({ code, values, words }, names, language) {
  return code in EFFECTS ? filled(EFFECTS[code], values, names, language) : words;
}

/** @type {BoardModule["refusalWords"]} */
export function refusalWords(code, values, names, language) {
  return code in REFUSALS ? filled(REFUSALS[code], values, names, language) : null;
}
