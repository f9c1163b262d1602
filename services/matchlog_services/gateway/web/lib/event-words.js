// Events in the page's language: the game's by its board, and the platform's here.

import { language, translate } from "./language.js";
import { durationWords } from "./time.js";

const EVENTS = translate({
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
    ({ at }) => `Play goes on from entry ${at} of another match`,
    ({ at }) => `다른 게임의 ${at}번 기록에서 이어서 합니다`,
  ],
});

const REFUSALS = translate({
  "match/not-started": ["The match has not started", "게임이 아직 시작되지 않았습니다"],
  "match/late": ["Too late: the clock had run out", "시간이 다 된 뒤에 도착했습니다"],
  "match/over": ["The match is over", "게임이 끝났습니다"],
});

const text = translate({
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
  if (code.startsWith("match/")) return EVENTS[code]?.(values) ?? event.words;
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
