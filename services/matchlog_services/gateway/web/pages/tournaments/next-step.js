// The one thing that the organizer should do now.

import { randomBytes } from "../../lib/bytes.js";
import { html } from "../../lib/dom.js";
import { isOrganizer } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { deviceStore } from "../../lib/storage.js";
import { button, linkButton } from "../../parts/controls.js";
import { offerDecision } from "./corrections.js";
import { DESK, openDesk } from "./desk.js";
import { checkEveryoneIn, entrantWords, hasLoosePlayers, unchecked } from "./entrants.js";
import { entryWords, offerRoster, showSignUpLink } from "./entry.js";
import { exportButton } from "./exports.js";
import { sentence } from "./phrasebook.js";
import { oneIn, say } from "./redraw.js";
import { roundName, words } from "./words.js";

/**
 * @typedef {import("./tournament.js").Tournament} Tournament
 * @typedef {{title: string, hint: string, actions: string[], urgent?: boolean}} Step
 */

const text = translate({
  next: ["Next step", "다음 할 일"],
  enter: ["Add the players", "선수를 등록하세요"],
  enterHint: [
    "Import your spreadsheet, or let people enter themselves by a link.",
    "명단 파일을 가져오거나, 링크로 직접 신청하게 하세요.",
  ],
  cards: ["Hand out the cards", "카드를 나눠 주세요"],
  cardsHint: [
    "Each player scans their card once. It leads them to every table of the event.",
    "카드를 한 번만 스캔하면 대회 내내 자기 테이블로 안내됩니다.",
  ],
  checkIn: ["Check the players in", "선수 체크인을 받으세요"],
  checkInHint: [
    (count) => `${count} not here yet. Tick them below, or they check in on their own pages.`,
    (count) => `${count}이 아직 오지 않았습니다. 아래에서 체크하거나 각자 자기 페이지에서 합니다.`,
  ],
  teams: ["Put everyone in a team", "모두 팀에 배정하세요"],
  teamsHint: [
    "Draw those who have none, or choose Manage beside a name.",
    "팀이 없는 선수를 추첨하거나, 이름 옆의 관리를 누르세요.",
  ],
  blocked: ["Nothing can be paired yet", "아직 대진을 짤 수 없습니다"],
  ready: [(round) => `Ready for ${round.toLowerCase()}`, (round) => `${round} 준비 완료`],
  readyHint: [
    "You can review the pairings before anyone sees them.",
    "대진은 공개 전에 검토할 수 있습니다.",
  ],
  pair: [(round) => `Pair ${round.toLowerCase()}`, (round) => `${round} 대진 짜기`],
  review: ["Review the pairings, then start", "대진을 검토하고 시작하세요"],
  reviewHint: ["Only the staff can see them so far.", "아직 운영진에게만 보입니다."],
  start: [(round) => `Start ${round.toLowerCase()}`, (round) => `${round} 시작`],
  pairAgain: ["Pair again", "대진 다시 짜기"],
  playing: [(round) => `${round} is in play`, (round) => `${round} 진행 중`],
  playingHint: [
    (done, all) => `${done} of ${all} tables have finished. Results come in by themselves.`,
    (done, all) => `${all}개 테이블 중 ${done}개가 끝났습니다. 결과는 자동으로 들어옵니다.`,
  ],
  absent: [(count) => `Not seated yet: ${count}.`, (count) => `미착석: ${count}.`],
  paused: ["All tables are paused", "모든 테이블이 멈춰 있습니다"],
  pausedHint: ["No clock runs until you resume.", "재개할 때까지 시계가 가지 않습니다."],
  resume: ["Resume all", "전체 재개"],
  calling: [(table) => `${table} calls the arbiter`, (table) => `${table}에서 심판을 부릅니다`],
  callingHint: ["Any ruling answers the call.", "판정을 하나 내리면 호출이 해제됩니다."],
  question: ["A ruling needs the organizer’s decision", "결정이 필요한 판정이 있습니다"],
  questionHint: ["It does not count until then.", "결정하기 전에는 반영되지 않습니다."],
  decide: ["Decide", "결정하기"],
  done: ["The tournament is over", "대회가 끝났습니다"],
  first: [(names) => `First place: ${names}`, (names) => `1위: ${names}`],
});

/** @param {string} tournamentId */
export const cardsSeenKey = (tournamentId) => `cards.${tournamentId}`;

/** @param {Tournament} tournament */
const callingTable = ({ view }) => view.liveTables.find(({ info }) => info?.callingSeats.length);

/** What interrupts the usual order. @param {Tournament} tournament @returns {Step | undefined} */
function interruption(tournament) {
  const caller = callingTable(tournament);
  const urgently = (title, hint, action) => ({ title, hint, actions: [action], urgent: true });
  if (caller) return urgently(text.calling(words.table(caller.table)), text.callingHint, "desk");
  if (tournament.view.questions.length) return urgently(text.question, text.questionHint, "decide");
  if (tournament.paused) return urgently(text.paused, text.pausedHint, "resume");
}

/** What comes before the first pairing. @param {Tournament} tournament @returns {Step | undefined} */
function preparation(tournament) {
  const { players, next_step: asked } = tournament.report;
  if (tournament.round || asked === "start") return;
  const awaited = unchecked(tournament).length;
  const or = (...actions) => (asked === "pair" ? [...actions, "pair"] : actions);
  if (players.length < 2)
    return { title: text.enter, hint: text.enterHint, actions: ["import", "link"] };
  if (!deviceStore.get(cardsSeenKey(tournament.id)) && players.some(({ bot }) => !bot)) {
    return { title: text.cards, hint: text.cardsHint, actions: or("cards") };
  }
  if (awaited) {
    return {
      title: text.checkIn,
      hint: text.checkInHint(words.players(awaited)),
      actions: or("everyone"),
    };
  }
  if (hasLoosePlayers(tournament))
    return { title: text.teams, hint: text.teamsHint, actions: or("draw") };
}

/** @param {Tournament} tournament @returns {Step} */
function usualStep(tournament) {
  const { report, view } = tournament;
  switch (report.next_step) {
    case "pair":
      return {
        title: text.ready(comingRound(tournament)),
        hint: text.readyHint,
        actions: ["pair"],
      };
    case "start":
      return { title: text.review, hint: text.reviewHint, actions: ["start", "pairAgain"] };
    case "wait": {
      const { number, tables } = report.rounds.find(({ done }) => !done);
      const empty = view.liveTables
        .flatMap(({ info }) => info?.seats ?? [])
        .filter((seat) => !seat.person);
      const progress = text.playingHint(tables.filter(({ done }) => done).length, tables.length);
      return {
        title: text.playing(roundName(tournament, number)),
        hint: empty.length ? `${progress} ${text.absent(words.players(empty.length))}` : progress,
        actions: report.obstacle ? [] : ["pair"],
      };
    }
    case "done": {
      const winners = report.standings.filter(({ rank }) => rank === 1).map(({ label }) => label);
      return { title: text.done, hint: text.first(winners.join(", ")), actions: ["export"] };
    }
    default:
      return { title: text.blocked, hint: sentence(report.obstacle), actions: [] };
  }
}

/** @param {Tournament} tournament */
const comingRound = (tournament) => roundName(tournament, tournament.report.rounds.length + 1);

/** @type {Record<string, (tournament: Tournament, kind: string) => HTMLElement>} */
const ACTIONS = {
  import: (t, kind) => button(entryWords.import, () => offerRoster(t), kind),
  link: (t, kind) => button(entryWords.link, () => showSignUpLink(t), kind),
  cards: (t, kind) => linkButton(entryWords.cards, `/t/${t.id}/cards`, kind),
  everyone: (t, kind) => button(entrantWords.everyone, () => checkEveryoneIn(t), kind),
  draw: (t, kind) => button(entrantWords.draw, () => t.direct({ drawTeams: {} }), kind),
  pair: (t, kind) => button(text.pair(comingRound(t)), () => t.direct({ pair: {} }), kind),
  pairAgain: (t, kind) => button(text.pairAgain, () => t.direct({ pair: {} }), kind),
  start: (t, kind) =>
    button(
      text.start(comingRound(t)),
      () => t.direct({ start: { randomness: randomBytes(32) } }),
      kind,
    ),
  resume: (t, kind) => button(text.resume, () => t.direct({ pause: false }), kind),
  desk: (t, kind) => button(DESK, () => openDesk(callingTable(t).info), kind),
  decide: (t, kind) => button(text.decide, () => offerDecision(t, t.view.questions[0]), kind),
  export: exportButton,
};
const FOR_ARBITERS = ["everyone", "resume", "desk", "export"];

/** @param {Tournament} tournament */
export function nextStep(tournament) {
  const [title, hint] = [html("h2", { "aria-live": "polite" }), html("p", { class: "sentence" })];
  const controls = html("div");
  const showActions = oneIn(controls, ({ actions }) => {
    const drawn = actions.map((name, index) =>
      ACTIONS[name](tournament, index ? "" : "primary large"),
    );
    return html("div", { class: "row" }, drawn);
  });
  const said = html("div", {}, html("small", {}, text.next), title, hint);
  const element = html("section", { class: "next-step panel" }, said, controls);
  // The second half of a double click must not take the step that has just come under the pointer.
  controls.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);

  tournament.follow(() => {
    const step = interruption(tournament) ?? preparation(tournament) ?? usualStep(tournament);
    const actions = step.actions.filter((name) => isOrganizer() || FOR_ARBITERS.includes(name));
    element.classList.toggle("urgent", Boolean(step.urgent));
    say(title, step.title);
    say(hint, step.hint);
    showActions(actions.length > 0 && { actions, round: comingRound(tournament) });
  });
  return element;
}
