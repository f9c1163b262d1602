// The ways in which players enter: a roster, the sign-up link, or one at a time.

import { ApiError, call } from "../../../lib/api.js";
import { toBase64 } from "../../../lib/bytes.js";
import { fill, html } from "../../../lib/dom.js";
import { loadGame } from "../../../lib/games.js";
import { localize } from "../../../lib/language.js";
import { field, input, menu } from "../../../parts/controls.js";
import { ask, Mistake, showDialog } from "../../../parts/messages.js";
import { shareCard } from "../../../parts/share.js";
import { warningLine } from "../parts/notices.js";
import { words } from "../parts/words.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const MAX_ROSTER_BYTES = 250 << 10;
const TYPING_MS = 300;

const text = words.registration;

/** @param {string} tournamentId @param {{token: string}} card */
export const cardPath = (tournamentId, { token }) => `/login?to=/t/${tournamentId}/me#${token}`;

/** @param {Tournament} tournament */
export function offerRoster(tournament) {
  const preview = html("div", { class: "stack preview", "aria-live": "polite" });
  const file = input({ type: "file", onchange: () => read(file.files[0], pasted) });
  const pasted = html("textarea", { class: "input", rows: 3, oninput: readSoon });
  /** The players in the preview, which are the only ones that can be entered. */
  let shown = null;
  let [newest, timer] = [null, 0];

  function readSoon() {
    [shown, newest] = [null, null];
    clearTimeout(timer);
    timer = setTimeout(() => read(new Blob([pasted.value]), file), TYPING_MS);
  }

  /** @param {Blob | undefined} source @param {HTMLInputElement} other The other field, to clear. */
  async function read(source, other) {
    [shown, newest, other.value] = [null, source, ""];
    if (!source?.size && !source?.name) return fill(preview);
    const roster = await previewRoster(tournament, source).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      return { problem: error.message };
    });
    if (source !== newest) return;
    shown = roster.players;
    fill(preview, shown ? drawRoster(roster) : html("p", { class: "problem" }, roster.problem));
  }

  function enter() {
    if (shown) return tournament.direct({ register: { players: shown } });
    throw new Mistake(file.value || pasted.value ? text.changed : text.nothing);
  }

  const content = [field(text.file, file, text.fileHint), field(text.paste, pasted), preview];
  return ask({ title: text.import, content, confirm: text.enter, work: enter });
}

/** @param {Tournament} tournament @param {Blob} source */
async function previewRoster({ duplicate }, source) {
  if (source.size > MAX_ROSTER_BYTES) throw new Mistake(text.tooBig);
  const file = await toBase64(source).catch(() => Promise.reject(new Mistake(text.unreadable)));
  return call("TournamentService/PreviewRoster", { file, teams: duplicate });
}

/** @param {any} roster A PreviewRosterResponse. */
function drawRoster({ players, rows, columns, ignored, wordingJson }) {
  const [source, ...warnings] = JSON.parse(wordingJson).map((one) => localize(one));
  const shown = [
    [text.row, (_, index) => rows[index]],
    [words.name, ({ name }) => name],
    columns.id && [text.id, ({ externalId }) => externalId],
    players.some(({ team }) => team) && [words.team, ({ team }) => team],
    columns.rating && [text.rating, ({ rating }) => rating],
    !columns.rating && columns.seed && [text.seed, ({ rating }) => rating && -rating],
  ].filter(Boolean);
  const line = (player, index) =>
    html(
      "tr",
      {},
      shown.map(([, of]) => html("td", {}, of(player, index))),
    );
  const head = html(
    "tr",
    {},
    shown.map(([label]) => html("th", { scope: "col" }, label)),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, players.map(line)));
  return [
    html("h3", {}, text.found(words.players(players.length), source)),
    warnings.map(warningLine),
    ignored.length > 0 && html("small", {}, text.ignored(ignored.join(", "))),
    html("div", { class: "scrolls", tabindex: 0 }, table),
  ];
}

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
    const before = tournament.report.players.length;
    await tournament.direct({ register: { players: [entered] } });
    const fresh = tournament.report.players.slice(before);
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
  showDialog(text.card(card.label), html("div", { class: "stack" }, hint, code));
}
