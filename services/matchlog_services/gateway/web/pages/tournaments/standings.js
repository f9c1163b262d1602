// The standings. A name opens the sums behind its figures.

import { html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { showDialog } from "../../parts/messages.js";
import { sentence, workingWords } from "./phrasebook.js";
import { listIn, oneIn, say } from "./redraw.js";
import { figureWords, STATUSES, TIE_BREAKS, words } from "./words.js";

const FIGURES = {
  ...TIE_BREAKS,
  ...translate({
    points: ["Points", "승점"],
    matchpoints: ["Matchpoints", "매치포인트"],
    knockout: ["Knockout", "본선"],
  }),
};

const MEANINGS = translate({
  points: ["What each round paid.", "라운드마다 얻은 승점의 합입니다."],
  matchpoints: [
    "On each deal, 2 for each team beaten and 1 for each tied.",
    "딜마다 이긴 팀 하나에 2점, 비긴 팀 하나에 1점입니다.",
  ],
  knockout: ["How far they got.", "본선에서 올라간 단계입니다."],
  buchholz: ["The sum of their rivals’ points.", "상대들의 승점을 모두 더한 값입니다."],
  "buchholz-cut": ["Buchholz without its lowest term.", "부흐홀츠에서 가장 낮은 값을 뺍니다."],
  "sonneborn-berger": [
    "The points of rivals beaten, and half of those of rivals tied.",
    "이긴 상대의 승점과 비긴 상대의 승점 절반을 더합니다.",
  ],
  "head-to-head": ["Results among those who are tied.", "동률인 선수끼리의 결과입니다."],
  wins: ["Tables won outright.", "단독 1위를 한 횟수입니다."],
  score: ["Points scored inside the games.", "게임 안에서 얻은 점수의 합입니다."],
});

const text = translate({
  rank: ["Rank", "순위"],
  played: ["Played", "경기"],
  none: ["Nobody is ranked yet.", "아직 순위가 없습니다."],
  hint: [
    "Figures decide from left to right. Choose a name to see how each arose.",
    "왼쪽 수치부터 차례로 비교합니다. 이름을 누르면 계산 과정을 볼 수 있습니다.",
  ],
  ranked: [(name, rank) => `${name}: rank ${rank}`, (name, rank) => `${name}: ${rank}위`],
});

/** The names of the figures, in the order in which they decide. @param {any[]} standings */
export function figureNames(standings) {
  return [...new Set(standings.flatMap(({ figures }) => figures.map(({ name }) => name)))];
}

/** @param {string[]} names @param {boolean} grouped */
export function standingsHead(names, grouped) {
  const heading = (label, kind) => html("th", { scope: "col", class: kind }, label);
  return html(
    "tr",
    {},
    grouped && html("td"),
    heading(text.rank, "rank"),
    heading(words.name, "who"),
    heading(text.played, "minor"),
    names.map((name) => heading(FIGURES[name] ?? name, kindOf(name))),
  );
}

/** @param {any} row @param {string[]} names @param {boolean} grouped @param {Node} name */
export function standingsRow(row, names, grouped, name) {
  const cell = (wanted) => {
    const figure = row.figures.find((one) => one.name === wanted);
    const said =
      figure && (wanted === "knockout" ? workingWords(figure) : figureWords(figure.value));
    return html("td", { class: kindOf(wanted) }, said);
  };
  const status = STATUSES[row.status] && html("span", { class: "tag delay" }, STATUSES[row.status]);
  return html(
    "tr",
    {},
    grouped && html("td", { class: "group-name" }, sentence(row.group)),
    html("td", { class: "rank" }, row.rank),
    html("th", { scope: "row", class: "who" }, name, status),
    html("td", { class: "minor" }, row.played),
    names.map(cell),
  );
}

/** @param {string} name A figure's. */
function kindOf(name) {
  if (name in TIE_BREAKS) return "minor";
  return name === "knockout" ? "reached" : "major";
}

/** @param {any} row */
export function showWorkings(row) {
  const explained = (figure) =>
    html(
      "div",
      { class: "working" },
      html(
        "h3",
        {},
        FIGURES[figure.name] ?? figure.name,
        figure.name !== "knockout" && html("span", {}, figureWords(figure.value)),
      ),
      html("small", { class: "soft" }, MEANINGS[figure.name]),
      html("p", {}, workingWords(figure)),
    );
  const figures = html("div", { class: "stack", tabindex: 0 }, row.figures.map(explained));
  showDialog(text.ranked(row.label, row.rank), figures);
}

/** @param {import("./tournament.js").Tournament} tournament */
export function standingsView(tournament) {
  const [head, body, hint] = [html("thead"), html("tbody"), html("p", { class: "soft" })];
  const table = html("table", { class: "standings" }, head, body);
  const frame = html("div", { class: "panel flush" }, table);
  const showHead = oneIn(head, ({ names, grouped }) => standingsHead(names, grouped));
  const showRows = listIn(body, ({ row, names, grouped }) => {
    const attributes = { type: "button", class: "name-button", onclick: () => showWorkings(row) };
    return standingsRow(row, names, grouped, html("button", attributes, row.label));
  });
  return {
    element: html("div", { class: "stack" }, hint, frame),
    show() {
      const { standings } = tournament.report;
      const columns = {
        names: figureNames(standings),
        grouped: standings.some((row) => row.group),
      };
      frame.hidden = !standings.length;
      say(hint, standings.length ? text.hint : text.none);
      showHead(columns);
      showRows(standings.map((row) => ({ row, ...columns })));
    },
  };
}
