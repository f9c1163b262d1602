// The board's own words, and how any of the game's phrases is filled in.

import { written } from "./geometry.js";

/** @typedef {import("/static/lib/board-contract.js").Language} Language */
/** @typedef {[english: string, korean: string]} Phrase With `{field}` for each value. */
/** @typedef {(key: string, values?: Record<string, any>, names?: string[]) => string} Say */

/** @type {Record<string, Phrase>} Every Korean hero ends in a vowel, so one particle fits all. */
const TERMS = {
  yellow: ["yellow barbarian", "노란색 야만전사"],
  purple: ["purple mage", "보라색 마법사"],
  green: ["green elf", "초록색 엘프"],
  orange: ["orange dwarf", "주황색 드워프"],
  north: ["north", "북쪽"],
  east: ["east", "동쪽"],
  south: ["south", "남쪽"],
  west: ["west", "서쪽"],
  vortex: ["vortex", "소용돌이"],
  explore: ["explore", "탐색"],
  escalator: ["escalator", "에스컬레이터"],
  "no action tile": ["no action tile", "행동 타일 없음"],
  yes: ["Yes", "좋아요"],
  no: ["No", "아니요"],
  wait: ["Wait", "잠깐"],
  hurry: ["Hurry", "서둘러요"],
  shrug: ["No idea", "모르겠어요"],
};

/** @type {Record<string, Phrase>} */
const LABELS = {
  name: ["{seat}", "{seat}"],
  hero: ["The {hero}", "{hero}"],
  hand: ["{hand}", "{hand}"],
  power: ["{power}", "{power}"],
  gesture: ["{gesture}", "{gesture}"],
  "power-off": ["{power}, shut down", "{power} 차단됨"],
  mall: ["The mall", "마트"],
  "hero-at": ["The {hero} is at {at}.", "{hero}: {at} 칸."],
  "hero-out": ["The {hero} is out.", "{hero}: 탈출."],
  "zoom-in": ["Zoom in", "확대"],
  "zoom-out": ["Zoom out", "축소"],
  fit: ["Keep the mall in view", "마트에 화면 맞추기"],
  start: ["Turn the sand timer", "모래시계 뒤집고 시작"],
  steal: ["Steal the items!", "아이템 슬쩍하기!"],
  next: ["Next action", "다음 행동"],
  "pile-left": ["{left} in the pile", "{left}장 남음"],
  "none-turned": ["none yet", "아직 없음"],
  leader: ["leader", "리더"],
  you: ["you", "나"],
  "your-actions": ["Your actions", "내 행동"],
  deck: ["{count} to lay", "타일 {count}장"],
  "deck-open": ["The next tile\n{count} to lay", "다음 타일\n{count}장 남음"],
  top: ["The next tile is number {tile}", "다음 타일은 {tile}번"],
  "sand-waits": ["not yet turned", "시작 전"],
  "flip-gives": ["a flip gives {sand_ms}", "뒤집으면 {sand_ms}"],
  "flips-made": ["{flips}", "{flips} 뒤집음"],
  "do-something": ["Do something!", "뭐라도 좀 해!"],
  stare: ["Stare at {seat}", "{seat} 님 노려보기"],
  nudge: ["Tell {seat} to do something", "{seat} 님에게 “뭐라도 좀 해!” 말 놓기"],
  point: ["Point at a cell", "칸 가리키기"],
  "stared-me": ["{seat} is staring at you", "{seat} 님이 나를 노려봅니다"],
  "nudged-me": ["{seat}: Do something!", "{seat}: 뭐라도 좀 해!"],
  silence: ["No talking", "의사소통 금지"],
  "talk-free": ["Talk freely", "자유롭게 대화하세요"],
  "talk-open": ["Talk, until someone acts", "누군가 행동할 때까지 대화 가능"],
  "talk-gestures": ["Gesture, until someone acts", "누군가 행동할 때까지 몸짓 가능"],
  "goal-start": ["Make a plan, then turn the sand timer", "작전을 짠 뒤 모래시계를 뒤집으세요"],
  "goal-items": ["Bring each hero to its own item", "모험가를 각자의 아이템 칸으로"],
  "goal-decoys": ["Bring each hero to another's item", "모험가를 다른 색 아이템 칸으로"],
  "goal-escape": ["Alarm! Run for the exits", "경보! 출구로 도망치세요"],
  "goal-discard": ["Remodel: choose {due} to discard", "리모델링: 타일을 {due}장 버리세요"],
  "goal-conjure": ["The ball lays a tile at any open door", "수정구슬로 아무 탐색 칸이나 여세요"],
  "goal-stuck": ["You cannot move the {hero} now", "지금은 {hero}를 움직일 수 없어요"],
  "goal-point": ["Tap a cell, or aim and press Enter", "칸을 누르거나, 가운데에 맞추고 Enter"],
  "goal-won": ["All four got away", "모두 탈출했습니다"],
  "goal-lost": ["Caught by the guards", "경비원에게 붙잡혔습니다"],
  "offer-move": [
    "Move the {hero} {distance} {direction}",
    "{hero}를 {direction}으로 {distance} 이동",
  ],
  "offer-escalator": ["Take the {hero} by escalator", "{hero} 에스컬레이터 타기"],
  "offer-vortex": ["Send the {hero} to the vortex at {at}", "{hero}를 {at} 칸으로 소용돌이 점프"],
  "offer-explore": ["Explore with the {hero}", "{hero}로 새로운 구역 탐색"],
  "offer-conjure": ["Lay a tile at {at} with the crystal ball", "수정구슬로 {at} 칸에 타일 놓기"],
  "offer-discard": ["Discard tile {tile}", "{tile}번 타일 버리기"],
  "key-step": ["step", "한 칸"],
  "key-run": ["all the way", "끝까지"],
  "key-explore": ["explore", "탐색"],
  "key-ride": ["escalator", "에스컬레이터"],
  "key-vortex": ["vortex", "소용돌이"],
  "key-next": ["next", "다음"],
  "key-drop": ["let go", "선택 해제"],
  "key-pan": ["pan", "화면 이동"],
  "key-zoom": ["zoom", "배율"],
  "result-won": [
    "Escaped in {time_ms}, with {flips}",
    "{time_ms} 만에 탈출 성공 (모래시계 {flips} 뒤집음)",
  ],
  "result-out-of-sand": [
    "The sand ran out, with {heroes_out} of 4 heroes out",
    "모래가 다 떨어졌습니다 (4명 중 {heroes_out}명 탈출)",
  ],
  "result-remodel-failed": [
    "Lost: no two tiles could be discarded",
    "타일 2장을 버릴 수 없어 패배했습니다",
  ],
  "result-resigned": ["The team gave up", "팀이 기권했습니다"],
  "result-time-called": [
    "Time was called before the escape",
    "탈출하기 전에 경기가 종료되었습니다",
  ],
};

/**
 * @template T
 * @param {[english: T, korean: T]} pair
 * @param {Language} language
 */
export function inLanguage([english, korean], language) {
  return language === "ko" ? korean : english;
}

/** @param {number} ms As minutes and seconds: 2:05. */
export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/**
 * @param {Phrase} phrase
 * @param {Record<string, any>} values
 * @param {string[]} names
 * @param {Language} language
 */
export function filled(phrase, values, names, language) {
  const choose = (...pair) => inLanguage(pair, language);
  const term = (name) => inLanguage(TERMS[name], language);
  const counted = (count, noun, counter) =>
    choose(`${count} ${noun}${count === 1 ? "" : "s"}`, `${count}${counter}`);
  return inLanguage(phrase, language).replace(/\{(\w+)\}/g, (_, field) => {
    const value = values[field];
    if (field.endsWith("seat")) return names[value] || choose(`seat ${value}`, `${value}번 자리`);
    if (field.endsWith("_ms")) return clock(value);
    if (["hero", "direction", "power", "gesture"].includes(field)) return term(value);
    if (field === "hand") return value.split(", ").map(term).join(", ");
    if (field === "distance") return counted(value, "cell", "칸");
    if (field === "flips") return counted(value, "flip", "번");
    return field === "at" ? (value ?? written([values.x, values.y, values.mall])) : value;
  });
}

/**
 * @param {Language} language
 * @returns {Say}
 */
export function speaker(language) {
  return (key, values = {}, names = []) => filled(LABELS[key], values, names, language);
}
