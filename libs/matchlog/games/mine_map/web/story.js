// Effects and refusals in Korean, for each code of words.py. The server sends the English.

import { bonusText, gemName, supportName } from "./cards.js";
import { CARD_COUNT, WORDS } from "./words.js";

/** @typedef {Record<string, (values: Record<string, any>) => string>} Sentences */

/** The table shows these, and as lines they would bury what the players did. */
const UNTOLD = ["turn-began", "gem-laid"];

/** @type {Record<string, string>} */
const SLOTS = { first: "첫째", second: "둘째", third: "셋째", fourth: "넷째" };

/** @type {(v: Record<string, any>) => string} */
function placed({ card, score }) {
  const bonus = score === CARD_COUNT ? "" : `. 보너스: ${bonusText(card, "ko")}`;
  return `${card}번 카드를 지도에 깝니다 (${score}/${CARD_COUNT})${bonus}`;
}

/** @type {(v: Record<string, any>) => string} */
const tooFew = ({ gem, count }) => `${gem} 보석이 ${count ? "하나뿐입니다" : "없습니다"}`;

/** @type {Sentences} */
const EFFECTS = {
  "round-began": (v) => `${v.round}라운드`,
  "extra-turn-began": (v) => `${v.seat}의 추가 차례입니다`,
  "extra-turn-earned": (v) => `${v.seat}이 추가 차례를 얻습니다`,
  "deck-emptied": (v) => `맵카드덱이 떨어졌습니다. ${v.seat}까지 한 차례씩 더 합니다`,
  "match-ended": (v) => WORDS.ko.result(v.ending, v.score),
  "timed-out": (v) => `${v.seat}의 시간이 끝났습니다`,
  resigned: (v) => `${v.seat}이 기권합니다`,
  "card-dealt": (v) => `${SLOTS[v.slot]} 자리에 ${v.card}번 카드를 펼칩니다`,
  "slot-blocked": (v) => `주머니가 비어서 ${SLOTS[v.slot]} 자리를 비워 둡니다`,
  "card-placed": placed,
  "card-placed-from-deck": (v) => `덱에서 꺼낸 ${placed(v)}`,
  "bonus-repeated": (v) => `${v.card}번 카드의 보너스를 다시 받습니다: ${bonusText(v.card, "ko")}`,
  "bonus-lapsed": (v) => `${v.card}번 카드의 보너스는 수행할 수 없습니다`,
  "gem-dug": (v) => `${v.seat}이 ${v.card}번 카드에서 ${v.gem} 1개를 캡니다`,
  "gem-sold": (v) => `${v.seat}이 ${v.gem} 1개를 ${v.amount}원에 팝니다`,
  "gem-drawn": (v) => `${v.seat}이 주머니에서 ${v.gem} 1개를 뽑습니다`,
  "gem-moved": (v) => `${v.seat}이 ${v.card}번 카드의 ${v.gem} 1개를 ${v.to_card}번으로 옮깁니다`,
  "gem-destroyed": (v) => `${v.seat}이 ${v.card}번 카드의 ${v.gem} 1개를 파괴합니다`,
  "gem-crushed": (v) => `주머니의 ${v.gem} 1개가 파괴됩니다`,
  "gem-returned": (v) => `${v.card}번 카드의 ${v.gem} 1개를 주머니에 넣습니다`,
  "gem-handed-in": (v) => `${v.seat}이 ${v.gem} 1개를 주머니에 반납합니다`,
  "support-dealt": (v) => `${v.support} 카드가 펼쳐집니다`,
  "support-bought": (v) => `${v.seat}이 ${v.support} 카드를 ${v.amount}원에 삽니다`,
  "support-taken": (v) => `${v.seat}이 ${v.support} 카드를 공짜로 가져갑니다`,
  "support-pinned": (v) => `${v.support} 카드를 지원카드 옆에 놓아 둡니다`,
  "support-returned": (v) => `${v.seat}이 ${v.support} 카드를 반납합니다`,
  "support-borrowed": (v) => `${v.seat}이 ${v.support} 카드를 한 번 빌려 씁니다`,
  "market-refreshed": (v) => `${v.seat}이 지원카드를 싹 갑니다`,
  "money-gained": (v) => `${v.seat}이 ${v.amount}원을 받습니다`,
  "money-paid": (v) => `${v.seat}이 ${v.amount}원을 냅니다`,
  "interest-paid": (v) => `${v.seat}이 이자 ${v.amount}원을 받습니다`,
  "storehouse-filled": (v) => `공용창고에 모두 ${v.amount}원이 쌓였습니다`,
  "storehouse-emptied": (v) => `${v.seat}이 공용창고에서 ${v.amount}원을 꺼냅니다`,
  "gem-price-raised": (v) => `이번 라운드에는 ${v.gem} 값이 ${v.price}원입니다`,
  "market-halved": () => "라운드가 끝날 때까지 지원카드가 반값입니다",
  "doppelganger-shared": () => "라운드가 끝날 때까지 도플갱어가 공용이 됩니다",
  "seat-chosen": (v) => `${v.seat}이 ${v.chosen_seat}을 고릅니다`,
  "card-chosen": (v) => `${v.seat}이 ${v.card}번 카드를 고릅니다`,
  "support-chosen": (v) => `${v.seat}이 ${v.support} 카드를 고릅니다`,
  declined: (v) => `${v.seat}이 하지 않고 넘어갑니다`,
};

/** @type {Sentences} */
const REFUSALS = {
  "match-over": () => "게임이 이미 끝났습니다",
  "not-your-turn": (v) => `지금은 ${v.seat}이 정할 차례입니다`,
  "no-question": () => "지금은 답할 질문이 없습니다. 액션을 고르세요",
  "not-an-answer": () => "지금 묻는 질문에 맞는 답이 아닙니다",
  "needs-support": (v) => `${v.support} 카드가 있어야 합니다`,
  "already-used": (v) => `${v.support} 카드는 이번 차례에 이미 썼습니다`,
  "not-in-row": (v) => `${v.card}번 카드는 펼쳐져 있지 않습니다`,
  "not-on-card": (v) => `${v.card}번 카드에는 ${tooFew(v)}`,
  "not-in-hand": (v) => `가진 ${tooFew(v)}`,
  "not-on-sale": (v) => `${v.support} 카드는 지금 살 수 없습니다`,
  "too-dear": (v) => `${v.support} 카드는 ${v.cost}원인데 가진 돈은 ${v.money}원입니다`,
  "not-on-map": (v) => `${v.card}번 카드는 아직 지도에 없습니다`,
  "not-ready": (v) => `더블보너스는 ${v.round}라운드부터 쓸 수 있습니다`,
  "same-card": () => "보석은 다른 맵카드로 옮겨야 합니다",
  "bag-empty": () => "주머니가 비었습니다",
  "storehouse-empty": () => "공용창고에 돈이 없습니다",
  "no-such-action": () => "이 게임에는 그런 액션이 없습니다",
};

/**
 * The sentences put 님, 카드 or a count after each value, so no particle depends on a value.
 * @param {Record<string, any>} values
 * @param {string[]} names
 */
function korean(values, names) {
  return {
    ...values,
    seat: `${names[values.seat]} 님`,
    chosen_seat: `${names[values.chosen_seat]} 님`,
    gem: values.gem && gemName(values.gem, "ko"),
    support: values.support && supportName(values.support, "ko"),
  };
}

/** @type {import("/static/lib/board-contract.js").BoardModule["eventWords"]} */
export function eventWords(event, names, language) {
  if (UNTOLD.includes(event.code)) return "";
  const sentence = language === "ko" && EFFECTS[event.code];
  return sentence ? sentence(korean(event.values, names)) : event.words;
}

/** @type {import("/static/lib/board-contract.js").BoardModule["refusalWords"]} */
export function refusalWords(code, values, names, language) {
  const sentence = language === "ko" && REFUSALS[code];
  return sentence ? sentence(korean(values, names)) : null;
}
