// The staff's list of players and teams.

import { html } from "../../lib/dom.js";
import { isOrganizer } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { button, input, linkButton } from "../../parts/controls.js";
import { askWhich } from "./choices.js";
import {
  entryWords,
  offerAdding,
  offerRoster,
  showCard,
  showSignUpLink,
  teamField,
} from "./entry.js";
import { listIn } from "./redraw.js";
import { nameFilter } from "./rounds.js";
import { STATUSES, words } from "./words.js";

/** @typedef {import("./tournament.js").Tournament} Tournament */

export const entrantWords = translate({
  everyone: ["Check everyone in", "전원 체크인"],
  draw: ["Draw teams", "팀 추첨"],
});

const text = translate({
  here: [(name) => `${name} is here`, (name) => `${name} 체크인`],
  manage: ["Manage", "관리"],
  manageWho: [(name) => `Manage ${name}`, (name) => `${name} 관리`],
  bot: ["Bot", "봇"],
  noTeam: ["No team", "팀 없음"],
  card: ["Show their card", "카드 보기"],
  cardHint: ["A QR code that signs them in.", "로그인할 수 있는 QR 코드입니다."],
  newCard: ["Issue a new card", "카드 재발급"],
  newCardHint: [
    "For a lost card or a stand-in. The new card plays from their next match on.",
    "카드 분실이나 대리 출전에 씁니다. 다음 경기부터 새 카드로 참가합니다.",
  ],
  move: ["Change team", "팀 변경"],
  moveHint: [
    "From the next deal on. A new name founds a team.",
    "다음 딜부터 적용됩니다. 새 이름을 쓰면 팀이 생깁니다.",
  ],
  withdraw: ["Withdraw", "기권 처리"],
  withdrawHint: [
    "They forfeit any table in play and are not paired again. They can come back.",
    "진행 중인 경기는 몰수패가 되고 이후 대진에서 빠집니다. 나중에 복귀할 수 있습니다.",
  ],
  disqualify: ["Disqualify", "실격 처리"],
  disqualifyHint: [
    "They forfeit any table in play and go to the end of the standings.",
    "진행 중인 경기는 몰수패가 되고 순위는 맨 뒤가 됩니다.",
  ],
  restore: ["Let them return", "복귀시키기"],
  restoreHint: ["Rounds that they missed earn nothing.", "빠진 라운드의 승점은 없습니다."],
});

/** @param {Tournament} tournament @returns {string[]} The players who have yet to check in. */
export const unchecked = ({ report, settings }) =>
  report.players
    .filter(({ status, checked_in }) => settings.checkIn && status === "active" && !checked_in)
    .map(({ id }) => id);

/** @param {Tournament} tournament */
export const hasLoosePlayers = ({ duplicate, report, settings }) =>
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
  const everyone = button(entrantWords.everyone, () => checkEveryoneIn(tournament));
  const draw = button(entrantWords.draw, () => tournament.direct({ drawTeams: {} }));
  const entering = isOrganizer() && [
    button(entryWords.import, () => offerRoster(tournament)),
    button(entryWords.add, () => offerAdding(tournament)),
    button(entryWords.link, () => showSignUpLink(tournament)),
    linkButton(entryWords.cards, `/t/${tournament.id}/cards`),
    draw,
  ];
  const showTeams = listIn(teams, (team) => line(tournament, team));
  const showPlayers = listIn(players, (player) => line(tournament, player));

  function show() {
    const { report, settings, duplicate } = tournament;
    const labels = (ids) => ids.map((id) => tournament.label(id));
    const manned = report.teams.filter(({ members }) => members.length);
    everyone.hidden = !unchecked(tournament).length;
    draw.hidden = !hasLoosePlayers(tournament);
    showTeams(
      manned
        .filter((team) => filter.accepts([team.label, ...labels(team.members)]))
        .map((team) => ({
          ...team,
          detail: `${words.players(team.members.length)}: ${labels(team.members).join(", ")}`,
        })),
    );
    showPlayers(
      report.players
        .filter((player) => filter.accepts(labels([player.id, player.team])))
        .map((player) => {
          const detail = duplicate && (tournament.label(player.team) || text.noTeam);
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
    STATUSES[status] && html("span", { class: "tag delay" }, STATUSES[status]),
    isOrganizer() && manage,
  );
}

/** @param {Tournament} tournament @param {string} id */
function offerManaging(tournament, id) {
  const { label, status, bot, team, members } = tournament.entrant(id);
  const isPlayer = !members.length;
  const newTeam = teamField(tournament, tournament.label(team));
  const become = (status) => (reason) => tournament.direct({ setStatus: { id, status } }, reason);
  const reissue = async () => {
    await tournament.direct({ link: { player: id } });
    await showCard(tournament, id);
  };
  return askWhich(label, null, [
    isPlayer &&
      !bot && { label: text.card, hint: text.cardHint, work: () => showCard(tournament, id) },
    isPlayer && !bot && { label: text.newCard, hint: text.newCardHint, work: reissue },
    isPlayer &&
      tournament.duplicate && {
        label: text.move,
        hint: text.moveHint,
        fields: newTeam.fields,
        work: () => tournament.direct({ joinTeam: { player: id, team: newTeam.control.value } }),
      },
    status === "active"
      ? {
          label: text.withdraw,
          hint: text.withdrawHint,
          reason: "optional",
          work: become("STATUS_WITHDRAWN"),
        }
      : {
          label: text.restore,
          hint: text.restoreHint,
          reason: "optional",
          work: become("STATUS_ACTIVE"),
        },
    status !== "disqualified" && {
      label: text.disqualify,
      hint: text.disqualifyHint,
      reason: "required",
      work: become("STATUS_DISQUALIFIED"),
    },
  ]);
}
