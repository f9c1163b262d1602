// The tables of the latest round, or of any earlier one.

import { html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { input, menu } from "../../parts/controls.js";
import { listIn, oneIn, say } from "./redraw.js";
import { byeCard, describeRound } from "./table-cards.js";
import { roundName } from "./words.js";

const text = translate({
  which: ["Round shown", "표시할 라운드"],
  find: ["Find a name", "이름 찾기"],
  none: ["No round has started yet.", "아직 시작한 라운드가 없습니다."],
  nobody: ["No table of this round fits.", "이 라운드에는 해당하는 테이블이 없습니다."],
  kind: ["Tables shown", "표시할 테이블"],
  all: ["All tables", "모든 테이블"],
  live: ["Not finished", "진행 중인 테이블"],
  troubled: ["Absences and calls", "미착석과 호출"],
  sealed: [
    "Every team plays the same deal, so results are sealed until the last team has finished.",
    "모든 팀이 같은 딜을 하므로, 마지막 팀이 끝날 때까지 결과는 공개되지 않습니다.",
  ],
  earlier: [(rounds) => `Still in play: ${rounds}`, (rounds) => `아직 진행 중: ${rounds}`],
});

const KINDS = {
  all: () => true,
  live: ({ byes, state }) => !byes && state !== "done",
  troubled: ({ state, sides }) => state === "calling" || sides?.some(({ missing }) => missing),
};

/** A search field for names. @param {() => void} oninput */
export function nameFilter(oninput) {
  const element = input({
    type: "search",
    placeholder: text.find,
    "aria-label": text.find,
    oninput,
  });
  const plain = (name) => name.normalize().toLocaleLowerCase();
  /** @param {string[]} names */
  const accepts = (names) =>
    names.some((name) => plain(name).includes(plain(element.value.trim())));
  return { element, accepts };
}

/**
 * @param {import("./tournament.js").Tournament} tournament
 * @param {(card: import("./table-cards.js").Card) => Element} drawCard
 */
export function roundsView(tournament, drawCard) {
  /** @type {number | null} Null follows the latest. */
  let chosen = null;
  const [picker, grid] = [html("div"), html("div", { class: "table-grid" })];
  const note = html("p", { class: "soft" });
  const filter = nameFilter(show);
  const kinds = tournament.view.staff ? Object.keys(KINDS) : ["all", "live"];
  const offered = kinds.map((value) => ({ value, label: text[value] }));
  const kind = menu(offered, "all", { "aria-label": text.kind, onchange: show });
  const tools = html("div", { class: "tools" }, picker, html("div", {}, kind), filter.element);
  const showCards = listIn(grid, (item) => (item.byes ? byeCard(item.byes) : drawCard(item)));
  const showPicker = oneIn(picker, (count) => {
    const choices = tournament.report.rounds.map(({ number }) => {
      return { value: number, label: roundName(tournament, number) };
    });
    const onchange = ({ target }) => {
      chosen = Number(target.value) === count ? null : Number(target.value);
      show();
    };
    chosen = null;
    return menu(choices, count, { "aria-label": text.which, onchange });
  });

  function show() {
    const { rounds } = tournament.report;
    showPicker(rounds.length);
    const round = rounds[(chosen ?? rounds.length) - 1];
    const items = (round ? describeRound(tournament, round) : []).filter((item) => {
      const labels = (item.byes ?? item.sides).map(({ label }) => label);
      return KINDS[kind.value](item) && filter.accepts([...labels, ...(item.members ?? [])]);
    });
    tools.hidden = !round;
    showCards(items);
    say(note, remark(round, items));
  }

  function remark(round, items) {
    if (!round) return text.none;
    if (!items.length) return text.nobody;
    const others = tournament.report.rounds.filter((one) => !one.done && one !== round);
    const names = others.map(({ number }) => roundName(tournament, number));
    if (names.length) return text.earlier(names.join(", "));
    return round.sealed ? text.sealed : "";
  }

  return { element: html("div", { class: "stack rounds" }, tools, note, grid), show };
}
