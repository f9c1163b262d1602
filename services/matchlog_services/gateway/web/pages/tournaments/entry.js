// The ways in which players enter: a roster, the sign-up link, or one at a time.

import { ApiError, call } from "../../lib/api.js";
import { toBase64 } from "../../lib/bytes.js";
import { fill, html } from "../../lib/dom.js";
import { loadGame } from "../../lib/games.js";
import { translate } from "../../lib/language.js";
import { field, input, menu } from "../../parts/controls.js";
import { ask, Mistake, showDialog } from "../../parts/messages.js";
import { shareCard } from "../../parts/share.js";
import { warningLine } from "./notices.js";
import { sentence } from "./phrasebook.js";
import { words } from "./words.js";

/** @typedef {import("./tournament.js").Tournament} Tournament */

const MAX_ROSTER_BYTES = 250 << 10;
const TYPING_MS = 300;

export const entryWords = translate({
  import: ["Import a roster", "명단 가져오기"],
  link: ["Sign-up link", "참가 신청 링크"],
  add: ["Add a player", "선수 추가"],
  cards: ["Print the cards", "카드 인쇄"],
});

const text = translate({
  file: ["A file", "파일"],
  fileHint: [
    "Excel, CSV or plain text, as you saved it.",
    "엑셀, CSV, 텍스트 파일을 그대로 올리세요.",
  ],
  paste: ["Or paste names, one a line", "또는 이름을 한 줄에 하나씩 붙여 넣기"],
  enter: ["Enter these players", "이 선수들 등록"],
  nothing: [
    "Choose a file or paste some names first.",
    "먼저 파일을 고르거나 이름을 붙여 넣으세요.",
  ],
  changed: [
    "The list has changed. Check it, then confirm.",
    "명단이 바뀌었습니다. 확인한 뒤 등록하세요.",
  ],
  tooBig: ["A roster has at most 250 KiB.", "명단 파일은 250 KiB를 넘을 수 없습니다."],
  unreadable: ["That is not a file that can be read.", "읽을 수 있는 파일이 아닙니다."],
  found: [
    (players, source) => `${players}, read as ${source}`,
    (players, source) => `${players} (${source} 형식으로 읽음)`,
  ],
  ignored: [(names) => `Columns not stored: ${names}`, (names) => `저장하지 않는 열: ${names}`],
  row: ["Row", "행"],
  id: ["Id", "ID"],
  rating: ["Rating", "레이팅"],
  seed: ["Seed", "시드"],
  linkHint: ["Anyone with this link can enter.", "이 링크가 있으면 누구나 참가할 수 있습니다."],
  closed: [
    "Sign-up is closed. You can open it in the settings.",
    "신청이 마감되었습니다. 설정에서 다시 열 수 있습니다.",
  ],
  playedBy: ["Played by", "플레이 주체"],
  person: ["A person", "사람"],
  bot: [(level) => `Bot: ${level}`, (level) => `봇: ${level}`],
  here: ["They are here: check them in", "현장에 있음: 바로 체크인"],
  late: ["They play from the next round that is paired.", "다음에 짜는 대진부터 경기합니다."],
  card: [(name) => `Card for ${name}`, (name) => `${name} 님의 카드`],
  cardHint: ["Let them scan this. It signs them in.", "본인이 스캔하면 바로 로그인됩니다."],
  noCard: [
    "They have no card: they came with an identity of their own.",
    "자기 계정으로 참가해서 카드가 없습니다.",
  ],
});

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

  /** @param {Blob | undefined} source @param {HTMLInputElement} other It is emptied. */
  async function read(source, other) {
    [shown, newest, other.value] = [null, source, ""];
    if (!source?.size && !source?.name) return fill(preview);
    const roster = await previewRoster(tournament, source).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      return { problem: sentence(error.message) };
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
  return ask({ title: entryWords.import, content, confirm: text.enter, work: enter });
}

/** @param {Tournament} tournament @param {Blob} source */
async function previewRoster({ duplicate }, source) {
  if (source.size > MAX_ROSTER_BYTES) throw new Mistake(text.tooBig);
  const file = await toBase64(source).catch(() => Promise.reject(new Mistake(text.unreadable)));
  return call("TournamentService/PreviewRoster", { file, teams: duplicate });
}

function drawRoster({ source, players, rows, columns, ignored, warnings }) {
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
  showDialog(entryWords.link, html("div", { class: "stack" }, hint, card));
}

/** A field for a team's name, which suggests those that there are. @param {Tournament} tournament */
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
  const bots = botLevels.map((value) => ({ value, label: text.bot(value) }));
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
  const done = await ask({ title: entryWords.add, content, confirm: entryWords.add, work });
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
