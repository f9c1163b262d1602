// Words that several pages share.

import { language, translate } from "../../lib/language.js";

export const FORMATS = translate({
  swiss: ["Swiss", "스위스"],
  "round-robin": ["Round robin", "풀리그"],
  "single-elimination": ["Single elimination", "싱글 엘리미네이션"],
  "double-elimination": ["Double elimination", "더블 엘리미네이션"],
  duplicate: ["Duplicate", "듀플리케이트"],
});

export const TIE_BREAKS = translate({
  "buchholz-cut": ["Buchholz cut", "부흐홀츠 컷"],
  buchholz: ["Buchholz", "부흐홀츠"],
  "sonneborn-berger": ["Sonneborn-Berger", "존네보른-베르거"],
  "head-to-head": ["Head to head", "승자승"],
  wins: ["Wins", "승수"],
  score: ["Game score", "게임 점수"],
});

export const STATUSES = translate({
  withdrawn: ["Withdrawn", "기권"],
  disqualified: ["Disqualified", "실격"],
});

export const words = translate({
  tournaments: ["Tournaments", "대회"],
  round: [(number) => `Round ${number}`, (number) => `${number}라운드`],
  deal: [(number) => `Deal ${number}`, (number) => `${number}번째 딜`],
  outOf: [(round, all) => `${round} of ${all}`, (round, all) => `${round} (총 ${all})`],
  table: [(number) => `Table ${number}`, (number) => `${number}번 테이블`],
  game: [(number) => `Game ${number}`, (number) => `${number}번째 게임`],
  players: [(count) => `${count} ${count === 1 ? "player" : "players"}`, (count) => `${count}명`],
  notStarted: ["Not started", "시작 전"],
  finished: ["Finished", "종료"],
  pairings: ["Pairings", "대진"],
  standings: ["Standings", "순위"],
  bracket: ["Bracket", "대진표"],
  notices: ["Notices", "공지"],
  bye: ["Bye", "부전승"],
  name: ["Name", "이름"],
  team: ["Team", "팀"],
  minutes: ["Minutes", "분"],
  automatic: ["Automatic", "자동"],
  none: ["None", "없음"],
  publicPage: ["Public page", "공개 페이지"],
});

/** @param {import("./tournament.js").Tournament} tournament @param {number} number */
export const roundName = ({ duplicate }, number) => (duplicate ? words.deal : words.round)(number);

/** How far it has got. @param {import("./tournament.js").Tournament} tournament */
export function stageWords(tournament) {
  const { report, round } = tournament;
  if (!round) return words.notStarted;
  if (report.next_step === "done") return words.finished;
  return words.outOf(roundName(tournament, round.number), report.planned_rounds);
}

/** @param {number} value */
export const figureWords = (value) => `${Math.round(value * 100) / 100}`;

/** @param {number | string} ms Since 1970. */
export const timeOfDay = (ms) =>
  new Date(Number(ms)).toLocaleTimeString(language, { hour: "numeric", minute: "2-digit" });
