// What the table says, in each language. Cards are in cards.js, and the story is in story.js.

/** @typedef {typeof en} Words */

export const CARD_COUNT = 30;

/** @type {Record<string, [string, string]>} */
const ENDINGS = {
  "map-complete": ["The map is complete", "지도를 완성했습니다"],
  "last-turns-played": ["The last turns have been played", "마지막 차례가 끝났습니다"],
  "rounds-used-up": ["The last round is over", "마지막 라운드가 끝났습니다"],
  "gems-gone": ["Every gem has been destroyed", "보석이 모두 파괴되었습니다"],
  resignation: ["The team gave up", "팀이 기권했습니다"],
  "time-called": ["Time was called", "게임 종료가 선언되었습니다"],
};

const en = {
  title: "Mine Map",
  tagline: "Dig gems together until all 30 cards of the map are in place.",
  row: "Map cards",
  market: "Support cards",
  map: "The map",
  hands: "Hands",
  refresh: "New market",
  pinned: "Pinned",
  emptied: "Dug out",
  open: "Empty",
  blocked: "Empty until the next round",
  deck: "Deck",
  bag: "Bag",
  destroyed: "Destroyed",
  prices: "Gems sell for",
  halfPrice: "Support cards at half price",
  sharedDoppelganger: "Everyone digs from two cards",
  yourTurn: "Your turn",
  turnHint: "Tap a gem to dig it, one of yours to sell it, or a support card to buy it.",
  freeHint: "Free abilities come before your action.",
  tapLit: "Tap one that is outlined.",
  tapSecond: "Tap a second gem, or finish with this one.",
  tapGem: "Tap the gem to move.",
  tapDestination: "Tap the card that it moves to.",
  tapBonus: "Tap the card whose bonus you repeat.",
  confirm: "Confirm",
  cancel: "Cancel",
  skip: "No, thanks",
  destroy: "Destroy it",
  keep: "Dig and keep",
  noClock: "No clock",
  options: {
    turn_seconds: "Time for a turn",
    refill: "Gems on a new card",
    players: "One for each player",
    one: "One (a shorter game)",
    max_rounds: "Most rounds",
    prices: "Other prices",
    without: "Support cards to leave out",
  },
  /** By support card. @type {Record<string, string>} */
  free: {
    thief: "Draw a gem",
    storehouse: "Withdraw",
    "double-bonus": "Repeat a bonus",
    "nimble-hands": "Move a gem",
  },
  /** @type {(seconds: number) => string} */
  seconds: (seconds) => `${seconds} seconds`,
  /** @type {(round: number) => string} */
  round: (round) => `Round ${round}`,
  /** @type {(name: string) => string} */
  turnOf: (name) => `It is ${name}'s turn`,
  /** @type {(name: string) => string} */
  decides: (name) => `${name} decides`,
  /** @type {(card: number) => string} */
  card: (card) => `Card ${card}`,
  /** @type {(card: number) => string} */
  unplaced: (card) => `Card ${card}, not placed yet`,
  /** @type {(gem: string, card: number) => string} */
  gemOn: (gem, card) => `${gem} on card ${card}`,
  /** @type {(amount: number) => string} */
  money: (amount) => `${amount} money`,
  /** @type {(gems: number) => string} */
  gems: (gems) => (gems === 1 ? "1 gem" : `${gems} gems`),
  /** @type {(what: string, amount: number) => string} */
  sell: (what, amount) => `Sell ${what.toLowerCase()} for ${amount}`,
  /** @type {(what: string, amount: number) => string} */
  digAndSell: (what, amount) => `Dig, sell ${what.toLowerCase()} for ${amount}`,
  both: "both",
  /** @type {(turns: number) => string} */
  lastTurns: (turns) => (turns ? `Turns left after this one: ${turns}` : "The last turn"),
  /** @type {(names: string[]) => string} */
  extraTurns: (names) => `Extra turn: ${names.join(", ")}`,
  /** @type {(round: number) => string} */
  readyIn: (round) => `(round ${round})`,
  /** @type {(ending: string, score: number) => string} */
  result: (ending, score) => `${ENDINGS[ending][0]}: ${score} of ${CARD_COUNT} cards`,
};

/** @type {Words} */
const ko = {
  title: "광산 지도 완성하기",
  tagline: "힘을 합쳐 보석을 캐고, 맵카드 30장으로 지도를 완성하세요.",
  row: "맵카드",
  market: "지원카드",
  map: "광산 지도",
  hands: "가진 것",
  refresh: "싹 갈기",
  pinned: "고정",
  emptied: "다 캤음",
  open: "빈자리",
  blocked: "다음 라운드까지 빈자리",
  deck: "맵카드덱",
  bag: "주머니",
  destroyed: "파괴됨",
  prices: "보석 값",
  halfPrice: "지원카드 반값",
  sharedDoppelganger: "도플갱어 공용",
  yourTurn: "내 차례",
  turnHint: "맵카드의 보석을 누르면 캐고, 내 보석을 누르면 팔고, 지원카드를 누르면 삽니다.",
  freeHint: "지원카드 능력은 액션보다 먼저 쓰세요.",
  tapLit: "테두리가 있는 것 중에서 고르세요.",
  tapSecond: "보석을 하나 더 고르거나, 이대로 마치세요.",
  tapGem: "옮길 보석을 고르세요.",
  tapDestination: "보석을 받을 맵카드를 고르세요.",
  tapBonus: "보너스를 다시 받을 맵카드를 고르세요.",
  confirm: "확인",
  cancel: "취소",
  skip: "하지 않기",
  destroy: "파괴하기",
  keep: "캐서 갖기",
  noClock: "제한 없음",
  options: {
    turn_seconds: "차례당 시간",
    refill: "새 맵카드에 놓는 보석",
    players: "인원수만큼",
    one: "1개 (짧은 게임)",
    max_rounds: "최대 라운드",
    prices: "가격 바꾸기",
    without: "빼고 할 지원카드",
  },
  free: {
    thief: "보석 뽑기",
    storehouse: "돈 꺼내기",
    "double-bonus": "보너스 다시 받기",
    "nimble-hands": "보석 옮기기",
  },
  seconds: (seconds) => `${seconds}초`,
  round: (round) => `${round}라운드`,
  turnOf: (name) => `${name} 님의 차례`,
  decides: (name) => `${name} 님이 정합니다`,
  card: (card) => `맵카드 ${card}`,
  unplaced: (card) => `맵카드 ${card}, 아직 깔리지 않음`,
  gemOn: (gem, card) => `${card}번 카드의 ${gem}`,
  money: (amount) => `${amount}원`,
  gems: (gems) => `보석 ${gems}개`,
  sell: (what, amount) => `${what} ${amount}원에 팔기`,
  digAndSell: (what, amount) => `캐서 ${what} ${amount}원에 팔기`,
  both: "둘 다",
  lastTurns: (turns) => (turns ? `이번 차례 뒤로 ${turns}차례 남음` : "마지막 차례"),
  extraTurns: (names) => `추가 차례: ${names.join(", ")}`,
  readyIn: (round) => `(${round}라운드부터)`,
  result: (ending, score) => `${ENDINGS[ending][1]}: 맵카드 ${CARD_COUNT}장 중 ${score}장`,
};

export const WORDS = { en, ko };
