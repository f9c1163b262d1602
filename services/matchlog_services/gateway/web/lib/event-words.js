// Events in the page's language: the game's by its board, and the platform's here.

import { language, translate } from "./language.js";
import { durationWords } from "./time.js";

const RULINGS = translate({
  hold: [() => "pauses the match", () => "게임 일시 정지"],
  resume: [() => "lets the match go on", () => "게임 재개"],
  add_time_ms: [({ seconds }) => `adds ${seconds} s`, ({ seconds }) => `시간 ${seconds}초 추가`],
  take_back: [() => "takes the match back", () => "이전 상황으로 되돌림"],
  substitute: [() => "gives a seat to a substitute", () => "플레이어 교체"],
  call_time: [() => "calls time", () => "시간 종료 선언"],
  result: [() => "decides the result", () => "결과 결정"],
  note: [() => "makes a note", () => "메모"],
  show_boards: [() => "shows the board to spectators", () => "관전자에게 보드 공개"],
  close_deal: [() => "closes the deal", () => "공통 배치 마감"],
});

const EVENTS = translate({
  "match/called": [
    ({ seat }, names) => `${names[seat]} calls the arbiter`,
    ({ seat }, names) => `${names[seat]} 님이 심판을 불렀습니다`,
  ],
  "match/ruled": [
    (values) => `${values.name} ${RULINGS[values.kind](values)}: ${values.reason}`,
    (values) => `${values.name} 님의 판정, ${RULINGS[values.kind](values)}: ${values.reason}`,
  ],
  "match/opened": [() => "The table is open", () => "테이블이 열렸습니다"],
  "match/joined": [({ name }) => `${name} takes a seat`, ({ name }) => `${name} 님이 앉았습니다`],
  "match/dealt": [() => "The match starts", () => "게임을 시작합니다"],
  "match/paused": [
    (values) => `After an outage, the clock stood still for ${durationWords(values.duration_ms)}`,
    (values) => `서버 장애로 시계가 ${durationWords(values.duration_ms)} 동안 멈췄습니다`,
  ],
  "match/inspected": [
    ({ name }) => `The arbiter ${name} is shown the secrets`,
    ({ name }) => `심판 ${name} 님이 비공개 정보를 열람했습니다`,
  ],
  "match/released": [() => "The log is released", () => "기록이 공개되었습니다"],
  "match/forked": [
    ({ at, fresh, rerun }) =>
      `Play goes on from entry ${at} of another match` +
      (fresh ? ", with the hidden order dealt afresh" : "") +
      (rerun ? ". What if the next action had been another?" : ""),
    ({ at, fresh, rerun }) =>
      `다른 게임의 ${at}번 기록에서 이어서 합니다` +
      (fresh ? ". 공개되지 않은 순서는 새로 섞었습니다" : "") +
      (rerun ? ". 다음 행동이 달랐다면 어땠을까요?" : ""),
  ],
  "match/handed-over": [rerunWords, rerunWords],
});

const REFUSALS = translate({
  "match/not-started": ["The match has not started", "게임이 아직 시작되지 않았습니다"],
  "match/late": ["Too late: that turn had passed", "이미 지나간 차례입니다"],
  "match/held": ["An arbiter has paused the match", "심판이 게임을 일시 정지했습니다"],
  "match/over": ["The match is over", "게임이 끝났습니다"],
});

const text = translate({
  won: ["The team wins", "팀이 승리했습니다"],
  lost: ["The team loses", "팀이 패배했습니다"],
  first: [(names) => `First place: ${names}`, (names) => `1위: ${names}`],
  allLegal: [
    "All the old actions were still legal, and were played again",
    "원래 게임의 행동이 모두 규칙에 맞아 그대로 다시 두었습니다",
  ],
  stopped: [
    (index, why) => `The old actions stop being legal at the parent’s entry ${index}: ${why}`,
    (index, why) => `원래 게임의 ${index}번 기록부터는 그대로 둘 수 없습니다: ${why}`,
  ],
  refused: [
    (who, action, why) => `Refused${who && ` for ${who}`}: “${action}”. ${why}`,
    (who, action, why) => `${who && `${who} 님의 `}“${action}” 거부됨. ${why}`,
  ],
});

/**
 * @param {import("./games.js").Game} game
 * @param {import("./board-contract.js").GameEvent} event
 * @param {string[]} names
 * @returns {string} Empty for an event that is not worth a line.
 */
export function eventWords(game, event, names) {
  const { code, values } = event;
  if (code === "match/refused") {
    return text.refused(names[values.seat] ?? "", values.action, refusalWords(game, values, names));
  }
  if (code.startsWith("match/")) return EVENTS[code]?.(values, names) ?? event.words;
  return game.eventWords(event, names, language);
}

/**
 * @param {import("./games.js").Game} game
 * @param {Record<string, any>} refusal The values of a "match/refused" event.
 * @param {string[]} names
 * @returns {string}
 */
export function refusalWords(game, { code, values, reason }, names) {
  return REFUSALS[code] ?? game.refusalWords(code, values ?? {}, names, language) ?? reason;
}

/** How far a fork played its parent's actions again. @param {{index: number, reason: string}} [stop] */
export function rerunWords(stop) {
  return stop?.reason ? text.stopped(stop.index, stop.reason) : text.allLegal;
}

/** @param {import("./games.js").Game} game @param {import("./updates.js").Update} update */
export function resultWords(game, update) {
  // A result that an arbiter has ruled has no sheet, and need not follow from the view.
  const isGames = update.view && Object.keys(update.result.sheet).length > 0;
  return isGames ? game.resultWords(update, language) : plainResultWords(update);
}

/** @param {import("./board-contract.js").Update} update */
export function plainResultWords({ result, names }) {
  if (result.won !== undefined) return result.won ? text.won : text.lost;
  return text.first(names.filter((_, seat) => result.places[seat] === 1).join(", "));
}
