// The ways in which players enter: the sign-up link, or one at a time. For a list, see roster.js.

import { call } from "../../../lib/api.js";
import { html } from "../../../lib/dom.js";
import { loadGame } from "../../../lib/games.js";
import { field, input, menu } from "../../../parts/controls.js";
import { ask, Mistake, showDialog } from "../../../parts/messages.js";
import { shareCard } from "../../../parts/share.js";
import { words } from "../parts/words.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const text = words.registration;

/** @param {string} tournamentId @param {{token: string}} card */
export const cardPath = (tournamentId, { token }) => `/login?to=/t/${tournamentId}/me#${token}`;

/** @param {Tournament} tournament */
export async function showSignUpLink({ id, view, settings }) {
  const hint = html("p", { class: "soft" }, settings.signUpClosed ? text.closed : text.linkHint);
  const card = await shareCard(`/t/${id}/join#${view.signUpCode}`);
  showDialog(text.link, html("div", { class: "stack" }, hint, card));
}

/** A field for a team's name, which suggests the existing teams. @param {Tournament} tournament */
export function teamField({ report }, value = "") {
  const control = input({ maxlength: 40, list: "team-names", value, autocomplete: "off" });
  const known = report.teams.map(({ name }) => html("option", { value: name }));
  return {
    control,
    fields: [field(words.team, control), html("datalist", { id: "team-names" }, known)],
  };
}

/** @param {Tournament} tournament */
export async function offerAdding(tournament) {
  const { botLevels } = (await loadGame(tournament.settings.game)).info;
  const name = input({ required: true, maxlength: 40, autocomplete: "off", autofocus: true });
  const bots = botLevels.map((value) => ({ value, label: words.bot(value) }));
  const [player, team] = [
    menu([{ value: "", label: text.person }, ...bots]),
    teamField(tournament),
  ];
  const here = input({ type: "checkbox", checked: tournament.settings.checkIn });
  let added;

  async function work() {
    const entered = { name: name.value, team: team.control.value, houseBot: player.value };
    const before = new Set(tournament.report.players.map(({ id }) => id));
    await tournament.direct({ register: { players: [entered] } });
    const fresh = tournament.report.players.filter(({ id }) => !before.has(id));
    // Someone may have signed up in the same moment.
    added = fresh.findLast((one) => one.name === name.value.trim()) ?? fresh.at(-1);
    if (here.checked) await tournament.direct({ checkIn: { players: [added.id], present: true } });
  }

  const content = [
    tournament.round && html("p", { class: "soft" }, text.late),
    field(words.name, name),
    tournament.duplicate && team.fields,
    field(text.playedBy, player),
    tournament.settings.checkIn && field(text.here, here),
  ];
  const done = await ask({ title: text.add, content, confirm: text.add, work });
  if (done && !added.bot) await showCard(tournament, added.id);
}

/** @param {Tournament} tournament @param {string} player */
export async function showCard(tournament, player) {
  const { cards } = await call("TournamentService/ListCards", { tournamentId: tournament.id });
  const card = cards.find((one) => one.player === player);
  if (!card) throw new Mistake(text.noCard);
  const code = await shareCard(cardPath(tournament.id, card));
  const hint = html("p", { class: "soft" }, text.cardHint);
  const title = [text.card(card.label), card.externalId].filter(Boolean).join(" · ");
  showDialog(title, html("div", { class: "stack" }, hint, code));
}
