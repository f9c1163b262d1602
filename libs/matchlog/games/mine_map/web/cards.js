// What is printed on the cards, and what they ask, for each entry of cards.py.
// A view has the English of support cards and of questions, but not of the deck's bonuses.

/** Each has its English and its Korean. @type {Record<string, [string, string]>} */
const GEMS = {
  ruby: ["Ruby", "루비"],
  amethyst: ["Amethyst", "자수정"],
  diamond: ["Diamond", "다이아몬드"],
  aquamarine: ["Aquamarine", "아쿠아마린"],
};

/** The Korean name and text. @type {Record<string, [string, string]>} */
const SUPPORT = {
  "super-pickaxe": ["슈퍼곡괭이", "한 맵카드에서 보석을 2개까지 캡니다"],
  doppelganger: ["도플갱어", "맵카드 두 장에서 보석을 하나씩 캡니다"],
  peddler: ["보부상", "보석을 캐면서 바로 팝니다"],
  "gem-breaker": ["보석파괴자", "캐는 대신 맵카드의 보석 하나를 파괴합니다"],
  jeweller: ["보석세공사", "파는 보석마다 2원을 더 받습니다"],
  "black-market": ["암거래", "보석을 한 번에 2개까지 팝니다"],
  "card-hunter": ["지원카드잡이", "지원카드를 2원 싸게 삽니다"],
  interest: ["이자", "돈이 있으면 내 차례가 시작될 때 1원을 받습니다"],
  cartographer: ["지도제작자", "빈 맵카드가 셋이면 세 장째도 깔 수 있습니다"],
  "wild-card": ["와일드카드", "라운드가 끝날 때 한 명에게 추가 차례를 줍니다"],
  storehouse: ["공용창고", "라운드마다 2원이 쌓이고, 누구나 액션 없이 꺼냅니다"],
  "double-bonus": ["더블보너스", "2라운드마다 액션 없이: 깔린 보너스를 다시 받습니다"],
  thief: ["도둑", "액션 없이: 주머니에서 보석 하나를 뽑습니다"],
  "nimble-hands": ["약삭빠른 손길", "액션 없이: 보석 하나를 다른 맵카드로 옮깁니다"],
};

/** @type {Record<number, [string, string]>} */
const BONUSES = {
  1: ["Every player gains 2", "모두 2원씩 받습니다"],
  2: [
    "Return a gem to the bag from each of two row cards",
    "맵카드 두 장에서 보석을 하나씩 주머니에 넣습니다",
  ],
  3: ["One player gains 6", "한 명이 6원을 받습니다"],
  4: [
    "This round, every gem sells for 1 more",
    "이번 라운드에는 모든 보석이 1원 더 비싸게 팔립니다",
  ],
  5: [
    "Move the gems off a row card that has up to 3, and place it",
    "보석이 3개 이하인 맵카드의 보석을 옮기고 그 카드를 깝니다",
  ],
  6: ["Every player draws a gem", "모두 보석을 하나씩 뽑습니다"],
  7: [
    "You may use a market card once without buying it",
    "펼쳐진 지원카드 하나를 사지 않고 한 번 쓸 수 있습니다",
  ],
  8: [
    "Destroy the only gem of a row card, and place it",
    "보석이 하나뿐인 맵카드의 보석을 파괴하고 그 카드를 깝니다",
  ],
  9: ["Share 10 money in any way", "10원을 원하는 대로 나눠 가집니다"],
  10: ["The poorest player takes an extra turn", "돈이 가장 적은 사람이 추가 차례를 가집니다"],
  11: [
    "Pin any card of the support deck beside the market",
    "지원카드덱에서 한 장을 골라 옆에 놓아 둡니다",
  ],
  12: ["This round, support cards cost half", "이번 라운드에는 지원카드가 반값입니다"],
  13: ["Place card 30 if it is in the deck", "30번 카드가 덱에 있으면 깝니다"],
  14: [
    "Return the dearest owned support card to place any card of the deck",
    "가진 것 중 가장 비싼 지원카드를 반납하고 덱의 맵카드 하나를 골라 깝니다",
  ],
  15: [
    "One player takes the cheapest market card free",
    "한 명이 가장 싼 지원카드를 공짜로 가져갑니다",
  ],
  16: [
    "This round, everyone may dig from two cards",
    "이번 라운드에는 누구나 맵카드 두 장에서 캘 수 있습니다",
  ],
  17: ["Destroy a gem from the bag", "주머니의 보석 하나를 파괴합니다"],
  18: [
    "Place card 30 if it is in the deck, or empty in the row",
    "30번 카드가 덱에 있거나 빈 채로 펼쳐져 있으면 깝니다",
  ],
  19: [
    "This round, aquamarines sell for 1 more",
    "이번 라운드에는 아쿠아마린이 1원 더 비싸게 팔립니다",
  ],
  20: [
    "Return a gem of each kind to place the deck's top card",
    "보석을 종류마다 하나씩 반납하고 덱 맨 위 카드를 깝니다",
  ],
  21: [
    "You may pay 15 together to place the deck's bottom card",
    "함께 15원을 내면 덱 맨 밑 카드를 깔 수 있습니다",
  ],
  22: ["This round, amethysts sell for 1 more", "이번 라운드에는 자수정이 1원 더 비싸게 팔립니다"],
  23: ["Repeat the bonus of another card on the map", "깔린 다른 맵카드의 보너스를 다시 받습니다"],
  24: [
    "Return an owned support card for half its price",
    "지원카드 하나를 반납하고 반값을 받습니다",
  ],
  25: [
    "This round, diamonds sell for 1 more",
    "이번 라운드에는 다이아몬드가 1원 더 비싸게 팔립니다",
  ],
  26: [
    "Draw 3 gems onto a row card, and share their worth",
    "보석 3개를 뽑아 맵카드 하나에 놓고, 그 값을 나눠 가집니다",
  ],
  27: [
    "You may return a support card of 16 or more to place the deck's top card",
    "16원 이상인 지원카드를 반납하면 덱 맨 위 카드를 깔 수 있습니다",
  ],
  28: [
    "One player takes a gem from each of two row cards",
    "한 명이 맵카드 두 장에서 보석을 하나씩 가져갑니다",
  ],
  29: ["This round, rubies sell for 1 more", "이번 라운드에는 루비가 1원 더 비싸게 팔립니다"],
  30: [
    "Place card 13 or 18 if it is in the deck, or empty in the row",
    "13번이나 18번 카드가 덱에 있거나 빈 채로 펼쳐져 있으면 한 장을 깝니다",
  ],
};

const PLACE_EMPTY = "어느 빈 맵카드를 깔까요?";
const RETURN_GEM = "어느 보석을 주머니에 넣을까요?";
const COLLECT_GEM = "{seat} 님이 어느 보석을 가져갈까요?";

/** In Korean, by source and stage. @type {Record<string, string[]>} */
const QUESTIONS = {
  2: [RETURN_GEM, RETURN_GEM],
  3: ["누가 6원을 받을까요?"],
  5: ["어느 맵카드를 비우고 깔까요?", "{card}번 카드의 {gem} 1개를 어디로 옮길까요?"],
  7: ["어느 지원카드를 한 번 쓸까요?", "{support} 카드를 어떻게 쓸까요?"],
  8: ["어느 맵카드의 보석을 파괴하고 깔까요?"],
  9: ["10원을 어떻게 나눌까요?"],
  10: ["돈이 가장 적은 사람 중 누가 추가 차례를 가질까요?"],
  11: ["어느 지원카드를 옆에 놓을까요?"],
  14: ["가장 비싼 지원카드 중 무엇을 반납할까요?", "덱의 어느 맵카드를 깔까요?"],
  15: ["가장 싼 지원카드 중 무엇을 가져올까요?", "누가 {support} 카드를 가질까요?"],
  20: ["amethyst", "aquamarine", "diamond", "ruby"].map(
    (gem) => `누가 ${GEMS[gem][1]} 1개를 반납할까요?`,
  ),
  21: ["15원을 낸다면 누가 얼마씩 낼까요?"],
  23: ["어느 맵카드의 보너스를 다시 받을까요?"],
  24: ["어느 지원카드를 반납할까요?"],
  26: ["어느 맵카드에 새 보석을 놓을까요?", "남은 {amount}원은 누가 가질까요?"],
  27: ["반납한다면 어느 지원카드를 반납할까요?"],
  28: ["누가 보석을 가져갈까요?", COLLECT_GEM, COLLECT_GEM],
  30: ["둘 중 어느 맵카드를 깔까요?"],
  "place-one": [PLACE_EMPTY],
  "place-two": [PLACE_EMPTY, "다음으로 어느 빈 맵카드를 깔까요?", "지도제작자로 세 장째도 깔까요?"],
  "wild-card": ["와일드카드의 추가 차례는 누가 가질까요?"],
};

/** @typedef {import("/static/lib/board-contract.js").Language} Language */

/** @type {(name: string, language: Language) => string} */
export const gemName = (name, language) => GEMS[name][Number(language === "ko")];

/** @type {(card: number, language: Language) => string} */
export const bonusText = (card, language) => BONUSES[card][Number(language === "ko")];

/** @type {(name: string, language: Language) => string} */
export function supportName(name, language) {
  return language === "ko"
    ? SUPPORT[name][0]
    : name[0].toUpperCase() + name.slice(1).replace("-", " ");
}

/** @type {(card: {name: string, text: string}, language: Language) => string} */
export const supportText = ({ name, text }, language) =>
  language === "ko" ? SUPPORT[name][1] : text;

/**
 * The open question, with players' names for seats' numbers.
 * @param {any} view
 * @param {string[]} names
 * @param {Language} language
 * @returns {string}
 */
export function questionWords(view, names, language) {
  const asking = view.pending.at(-1);
  if (language === "en") {
    return view.question.replace(/^Bonus \d+: /, "").replace(/seat \d/, () => names[asking.seat]);
  }
  const gem = view.row.find((/** @type {any} */ slot) => slot && slot.card === asking.card)
    ?.gems[0];
  /** @type {Record<string, any>} */
  const fields = {
    ...asking,
    seat: names[asking.seat],
    support: asking.support && supportName(asking.support, language),
    gem: gem && gemName(gem, language),
  };
  return QUESTIONS[asking.source][asking.stage].replace(/{(\w+)}/g, (_, field) => fields[field]);
}
