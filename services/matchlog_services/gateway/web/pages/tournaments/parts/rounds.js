// The tables of the latest round, or of any earlier one.

import { html } from "../../../lib/dom.js";
import { input, menu } from "../../../parts/controls.js";
import { setText, syncItem, syncList } from "./redraw.js";
import { byeCard, describeRound } from "./table-cards.js";
import { roundName, words } from "./words.js";

const text = words.roundsView;

const KINDS = {
  all: () => true,
  live: ({ byes, done, state }) => !byes && (!done || state === "called"),
  troubled: ({ state, sides }) =>
    ["called", "paused"].includes(state) || sides?.some(({ missing }) => missing),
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
 * @param {import("../data/tournament.js").Tournament} tournament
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
  const showCards = syncList(grid, (item) => (item.byes ? byeCard(item.byes) : drawCard(item)));
  const showPicker = syncItem(picker, (count) => {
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
    setText(note, remark(round, items));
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
