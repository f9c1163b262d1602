// The staff's list of players and teams.

import { html } from "../../../lib/dom.js";
import { isOrganizer } from "../../../lib/identity.js";
import { button, input, linkButton } from "../../../parts/controls.js";
import { syncList } from "../parts/redraw.js";
import { nameFilter } from "../parts/rounds.js";
import { words } from "../parts/words.js";
import { offerManaging } from "./managing.js";
import { offerAdding, showSignUpLink } from "./registration.js";
import { offerRoster } from "./roster.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const text = words.entrants;

/** @param {Tournament} tournament @returns {string[]} The players who have yet to check in. */
export const unchecked = ({ report, settings }) =>
  report.players
    .filter(({ status, checked_in }) => settings.checkIn && status === "active" && !checked_in)
    .map(({ id }) => id);

/** @param {Tournament} tournament */
export const hasPlayersWithoutTeam = ({ duplicate, report, settings }) =>
  duplicate &&
  report.players.some(
    (one) => one.status === "active" && !one.team && (one.checked_in || !settings.checkIn),
  );

/** @param {Tournament} tournament */
export const checkEveryoneIn = (tournament) =>
  tournament.direct({ checkIn: { players: unchecked(tournament), present: true } });

/** @param {Tournament} tournament */
export function entrantsView(tournament) {
  const filter = nameFilter(show);
  const [teams, players] = [
    html("ul", { class: "entrants teams" }),
    html("ul", { class: "entrants" }),
  ];
  const everyone = button(text.everyone, () => checkEveryoneIn(tournament));
  const draw = button(text.draw, () => tournament.direct({ drawTeams: {} }));
  const waysIn = [
    button(words.registration.import, () => offerRoster(tournament)),
    button(words.registration.add, () => offerAdding(tournament)),
    button(words.registration.link, () => showSignUpLink(tournament)),
  ];
  const entering = isOrganizer() && [
    ...waysIn,
    linkButton(words.registration.cards, `/t/${tournament.id}/cards`),
    draw,
  ];
  const showTeams = syncList(teams, (team) => line(tournament, team));
  const showPlayers = syncList(players, (player) => line(tournament, player));

  function show() {
    const { report, settings, duplicate } = tournament;
    const labels = (ids) => ids.map((id) => tournament.label(id));
    const withMembers = report.teams.filter(({ members }) => members.length);
    everyone.hidden = !unchecked(tournament).length;
    for (const way of waysIn) way.hidden = Boolean(report.rounds.at(-1)?.knockout);
    draw.hidden = !hasPlayersWithoutTeam(tournament);
    showTeams(
      withMembers
        .filter((team) => filter.accepts([team.label, ...labels(team.members)]))
        .map((team) => ({
          ...team,
          detail: `${words.players(team.members.length)}: ${labels(team.members).join(", ")}`,
        })),
    );
    showPlayers(
      report.players
        .filter((player) =>
          filter.accepts([...labels([player.id, player.team]), player.external_id]),
        )
        .map((player) => {
          const detail = [
            player.external_id && text.externalId(player.external_id),
            duplicate && (tournament.label(player.team) || text.noTeam),
            player.excused && text.excused,
          ]
            .filter(Boolean)
            .join(" · ");
          return { ...player, detail, checksIn: settings.checkIn };
        }),
    );
  }

  const tools = html("div", { class: "tools" }, filter.element, entering, everyone);
  return { element: html("div", { class: "stack" }, tools, teams, players), show };
}

/** @param {Tournament} tournament @param {any} entrant */
function line(tournament, entrant) {
  const { id, label, status, checked_in: checked, detail } = entrant;
  // The box changes only when the server agrees, as the row is then drawn anew.
  const onclick = (event) => {
    event.preventDefault();
    return tournament.direct({ checkIn: { players: [id], present: !checked } });
  };
  const box =
    entrant.checksIn &&
    input({ type: "checkbox", checked, onclick, "aria-label": text.here(label) });
  const name = html(
    "span",
    { class: "list-words" },
    html("bdi", {}, label),
    detail && html("small", {}, detail),
  );
  const manage = button(text.manage, () => offerManaging(tournament, id), "quiet");
  manage.setAttribute("aria-label", text.manageWho(label));
  return html(
    "li",
    {},
    box ? html("label", { class: "check" }, box, name) : name,
    entrant.bot && html("span", { class: "tag" }, text.bot),
    words.statuses[status] && html("span", { class: "tag delay" }, words.statuses[status]),
    isOrganizer() && manage,
  );
}
