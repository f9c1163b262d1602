// Draws a roster's players: the new ones, each of whom can be left out, and then the known.

import { html } from "../../../lib/dom.js";
import { localize } from "../../../lib/language.js";
import { input } from "../../../parts/controls.js";
import { warningLine } from "../parts/notices.js";
import { words } from "../parts/words.js";

const text = words.registration;

/**
 * @param {any} roster A PreviewRosterResponse.
 * @param {import("../data/tournament.js").Tournament} tournament
 * @param {Set<number>} leftOut It is kept up to date with the places of those who are unticked.
 */
export function drawRoster(roster, tournament, leftOut) {
  const { players, rows, known, ignored, layout } = roster;
  const [source, ...warnings] = JSON.parse(roster.wordingJson).map((one) => localize(one));
  const places = [...players.keys()];
  const [fresh, entered] = [places.filter((at) => !known[at]), places.filter((at) => known[at])];
  const tally = html("p", { class: "roster-tally" });
  const count = () => {
    tally.textContent = text.tally(fresh.length - leftOut.size, entered.length, leftOut.size);
  };

  function tick(at) {
    if (known[at]) return html("span", { class: "tag" }, text.known);
    const onchange = ({ target }) => {
      if (target.checked) leftOut.delete(at);
      else leftOut.add(at);
      count();
    };
    const label = text.enterOne(players[at].name);
    const box = input({ type: "checkbox", checked: true, "aria-label": label, onchange });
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
