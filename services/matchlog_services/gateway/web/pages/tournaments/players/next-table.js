// Tells a player that their next table is ready, whichever page of the event they have open.

import { html } from "../../../lib/dom.js";
import { goToTable } from "../../../lib/seating.js";
import { isMuted, play, prepareSound } from "../../../lib/sound.js";
import { loadStyles } from "../../../lib/styles.js";
import { getMatch } from "../../../lib/updates.js";
import { button } from "../../../parts/controls.js";
import { flagTitle } from "../../../parts/messages.js";
import { syncItem } from "../parts/redraw.js";
import { roundName, timeOfDay, words } from "../parts/words.js";

/**
 * @typedef {object} News
 * @property {string} id Changes only with the match, or with the round of a bye.
 * @property {string} headline
 * @property {string} detail
 * @property {any} [table] An Attendance.Table; none for a bye.
 * @property {boolean} [isRestart] The game that they were at starts afresh in another match.
 */

const VIBRATION_MS = [200, 100, 200];

const text = words.nextTable;

/**
 * Where a player is wanted, unless they are there already.
 * @param {any} own An Attendance, if they have entered.
 * @param {string} [matchId] Of the match on this page.
 * @param {any} [sat] The Attendance.Table that they had at that match.
 * @returns {News | null}
 */
export function newsOf(own, matchId, sat) {
  const started = (number) => text.started(roundName({ duplicate: Boolean(own.team) }, number));
  const table = own?.table;
  if (table) {
    if (table.matchId === matchId) return null;
    const isRestart = ["round", "number", "game"].every((key) => sat?.[key] === table[key]);
    const begun = table.game > 1 ? text.started(words.game(table.game)) : started(table.round);
    const detail = isRestart ? text.restarted : begun;
    return { id: table.matchId, headline: words.table(table.number), detail, table, isRestart };
  }
  if (!own?.bye || own.finished || own.status !== "STATUS_ACTIVE") return null;
  return { id: `bye-${own.round}`, headline: words.bye, detail: started(own.round) };
}

/**
 * Keeps the news in the tab's title, and rings for any that comes after the page has loaded.
 * @param {() => void} [onRing]
 * @returns {(news: News | null) => void}
 */
export function newsSignal(onRing) {
  /** @type {string | undefined} */
  let known;
  prepareSound();
  return (news) => {
    flagTitle(news ? `${news.headline} · ${news.detail}` : "");
    if (news && known !== undefined && news.id !== known) {
      ring();
      onRing?.();
    }
    known = news?.id ?? "";
  };
}

function ring() {
  play("turn");
  // A browser logs an error if a page that was never touched asks to vibrate.
  if (!isMuted() && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(VIBRATION_MS);
}

/** @param {any} table An Attendance.Table. @returns {string} Empty if nobody is about to forfeit. */
export function sitByWords({ forfeitsAtMs, pausedAtMs }) {
  // While the table is paused, its time of forfeit is still moving.
  const isDue = forfeitsAtMs !== undefined && pausedAtMs === undefined;
  return isDue ? words.player.sitBy(timeOfDay(forfeitsAtMs)) : "";
}

/** @param {any} table An Attendance.Table. @param {string} kind */
export function seatButton({ matchId, seat, state }, kind) {
  const label = state === "waiting" ? text.sit : text.go;
  return button(label, async () => goToTable(await getMatch(matchId), seat), kind);
}

/**
 * Puts a bar above the page, which stays in view for as long as there is news. It follows the
 * attendance only of one who has entered, so spectators cost the server no stream.
 * @param {import("../data/attendance.js").Attendance} attendance
 * @param {object} [page]
 * @param {string} [page.matchId] Of the match on this page.
 * @param {(news: News | null) => void} [page.onChange] Called with each new attendance.
 * @returns {{loaded: Promise<void>, destroy: () => void}}
 */
export function nextTableBar(attendance, { matchId, onChange } = {}) {
  const element = html("div", { class: "next-table", role: "alert" });
  const [showNews, signal] = [syncItem(element, drawNews), newsSignal()];
  let sat;

  function show() {
    if (matchId && attendance.latest?.table?.matchId === matchId) sat = attendance.latest.table;
    const news = newsOf(attendance.latest, matchId, sat);
    showNews(news);
    signal(news);
    onChange?.(news);
  }

  async function load() {
    if (!(await attendance.refresh())) return;
    await loadStyles("/static/pages/tournaments/players/next-table.css");
    if (!element.isConnected) return;
    show();
    attendance.follow(show);
  }

  document.querySelector("main").before(element);
  return {
    loaded: load(),
    destroy() {
      attendance.close();
      element.remove();
      signal(null);
    },
  };
}

/** @param {News} news */
function drawNews({ headline, detail, table }) {
  const sitBy = table && sitByWords(table);
  const said = html(
    "p",
    {},
    html("small", {}, detail),
    html("strong", {}, headline),
    Boolean(sitBy) && html("small", {}, sitBy),
  );
  return html("div", {}, said, table && seatButton(table, "large"));
}
