// Draws a roster's players: the new ones, each of whom can be left out, and then the known.

import { html } from "../../../lib/dom.js";
import { localize } from "../../../lib/language.js";
import { input } from "../../../parts/controls.js";
import { warningLine } from "../parts/notices.js";
import { words } from "../parts/words.js";

const text = words.registration;

/**
 * Where each player stands in the file. A row may hold several.
 * @param {any} roster A PreviewRosterResponse.
 * @returns {string[]}
 */
export function keysOf({ rows, layout }) {
  const seen = new Map();
  return rows.map((row) => {
    seen.set(row, (seen.get(row) ?? 0) + 1);
    return `${layout.sheet}/${row}/${seen.get(row)}`;
  });
}

/**
 * @param {any} roster A PreviewRosterResponse.
 * @param {import("../data/tournament.js").Tournament} tournament
 * @param {Set<string>} leftOut It is kept up to date with the keys of those who are unticked.
 */
export function drawRoster(roster, tournament, leftOut) {
  const { players, rows, known, ignored, layout } = roster;
  const [source, ...warnings] = JSON.parse(roster.wordingJson).map((one) => localize(one));
  const [places, keys] = [[...players.keys()], keysOf(roster)];
  const [fresh, entered] = [places.filter((at) => !known[at]), places.filter((at) => known[at])];
  const tally = html("p", { class: "roster-tally" });
  const count = () => {
    const unticked = fresh.filter((at) => leftOut.has(keys[at])).length;
    tally.textContent = text.tally(fresh.length - unticked, entered.length, unticked);
  };

  function tick(at) {
    if (known[at]) return html("span", { class: "tag" }, text.known);
    const onchange = ({ target }) => {
      if (target.checked) leftOut.delete(keys[at]);
      else leftOut.add(keys[at]);
      count();
    };
    const [label, checked] = [text.enterOne(players[at].name), !leftOut.has(keys[at])];
    const box = input({ type: "checkbox", checked, "aria-label": label, onchange });
    return html("label", { class: "check" }, box, text.new);
  }

  function name(at) {
    const [given, stored] = [players[at].name, tournament.entrant(known[at])?.name];
    return [given, stored && stored !== given && html("small", {}, text.enteredAs(stored))];
  }

  const columns = [
    [text.status, tick],
    [text.row, (at) => rows[at]],
    [words.name, name],
    layout.columns.id && [words.rosterLayout.id, (at) => players[at].externalId],
    layout.columns.team && [words.team, (at) => players[at].team],
    layout.columns.rating && [words.rosterLayout.rating, (at) => players[at].rating],
    layout.columns.seed && [words.rosterLayout.seed, (at) => -players[at].rating || ""],
  ].filter(Boolean);
  const head = columns.map(([label]) => html("th", { scope: "col" }, label));
  const cells = (at) => columns.map(([, of]) => html("td", {}, of(at)));
  const lines = [...fresh, ...entered].map((at) => html("tr", {}, cells(at)));
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, head)),
    html("tbody", {}, lines),
  );
  count();
  return [
    html("h3", {}, text.found(words.players(players.length), source)),
    tally,
    warnings.map(warningLine),
    html("div", { class: "scrolls", tabindex: 0 }, table),
    ignored.length > 0 && html("small", {}, text.ignored(ignored.join(", "))),
  ];
}
