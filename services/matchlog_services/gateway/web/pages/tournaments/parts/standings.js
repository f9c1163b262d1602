// The standings. Clicking a name shows how its points and tie-breaks were calculated.

import { html } from "../../../lib/dom.js";
import { showDialog } from "../../../parts/messages.js";
import { setText, syncItem, syncList } from "./redraw.js";
import { formatNumber, words } from "./words.js";

const CRITERIA = { ...words.tieBreaks, ...words.criteria };

const text = words.standingsView;

/** The names of the ranking criteria, in the order in which they apply. @param {any[]} standings */
export function criterionNames(standings) {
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
    names.map((name) => heading(CRITERIA[name] ?? name, kindOf(name))),
  );
}

/** @param {any} row @param {string[]} names @param {boolean} grouped @param {Node} name */
export function standingsRow(row, names, grouped, name) {
  const cell = (wanted) => {
    const figure = row.figures.find((one) => one.name === wanted);
    const content = figure && (wanted === "knockout" ? figure.working : formatNumber(figure.value));
    return html("td", { class: kindOf(wanted) }, content);
  };
  const status =
    words.statuses[row.status] && html("span", { class: "tag delay" }, words.statuses[row.status]);
  return html(
    "tr",
    {},
    grouped && html("td", { class: "group-name" }, row.group),
    html("td", { class: "rank" }, row.rank),
    html("th", { scope: "row", class: "who" }, name, status),
    html("td", { class: "minor" }, row.played),
    names.map(cell),
  );
}

/** @param {string} name Of a ranking criterion. */
function kindOf(name) {
  if (name in words.tieBreaks) return "minor";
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
        CRITERIA[figure.name] ?? figure.name,
        figure.name !== "knockout" && html("span", {}, formatNumber(figure.value)),
      ),
      html("small", { class: "soft" }, words.criterionHints[figure.name]),
      html("p", {}, figure.working),
    );
  const figures = html("div", { class: "stack", tabindex: 0 }, row.figures.map(explained));
  showDialog(text.ranked(row.label, row.rank), figures);
}

/** @param {import("../data/tournament.js").Tournament} tournament */
export function standingsView(tournament) {
  const [head, body, hint] = [html("thead"), html("tbody"), html("p", { class: "soft" })];
  const table = html("table", { class: "standings" }, head, body);
  const frame = html("div", { class: "panel flush" }, table);
  const showHead = syncItem(head, ({ names, grouped }) => standingsHead(names, grouped));
  const showRows = syncList(body, ({ row, names, grouped }) => {
    const attributes = { type: "button", class: "name-button", onclick: () => showWorkings(row) };
    return standingsRow(row, names, grouped, html("button", attributes, row.label));
  });
  return {
    element: html("div", { class: "stack" }, hint, frame),
    show() {
      const { standings } = tournament.report;
      const columns = {
        names: criterionNames(standings),
        grouped: standings.some((row) => row.group),
      };
      frame.hidden = !standings.length;
      setText(hint, standings.length ? text.hint : text.none);
      showHead(columns);
      showRows(standings.map((row) => ({ row, ...columns })));
    },
  };
}
