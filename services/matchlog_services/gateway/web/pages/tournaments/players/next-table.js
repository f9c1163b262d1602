// Tells a player that their next table is ready, whichever page of the event they have open.

import { html } from "../../../lib/dom.js";
import { goToTable } from "../../../lib/seating.js";
import { isMuted, play, prepareSound } from "../../../lib/sound.js";
import { loadStyles } from "../../../lib/styles.js";
import { getMatch } from "../../../lib/updates.js";
import { button } from "../../../parts/controls.js";
import { flagTitle } from "../../../parts/messages.js";
import { syncItem } from "../parts/redraw.js";
import { roundName, words } from "../parts/words.js";

/**
 * @typedef {object} News
 * @property {string} id Changes only with the match, or with the round of a bye.
 * @property {string} headline
 * @property {string} detail
 * @property {any} [table] An Attendance.Table; none for a bye.
 */

const VIBRATION_MS = [200, 100, 200];

const text = words.nextTable;

/**
 * Where a player is wanted, unless they are there already.
 * @param {any} own An Attendance, if they have entered.
 * @param {string} [matchId] Of the match on this page.
 * @returns {News | null}
 */
export function newsOf(own, matchId) {
  const started = (number) => text.started(roundName({ duplicate: Boolean(own.team) }, number));
  const table = own?.table;
  if (table) {
    if (table.matchId === matchId) return null;
    const detail = table.game > 1 ? text.started(words.game(table.game)) : started(table.round);
    return { id: table.matchId, headline: words.table(table.number), detail, table };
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
 * @param {() => void} [page.onChange] Called with each new attendance.
 * @returns {{loaded: Promise<void>, destroy: () => void}}
 */
export function nextTableBar(attendance, { matchId, onChange } = {}) {
  const element = html("div", { class: "next-table", role: "alert" });
  const [showNews, signal] = [syncItem(element, drawNews), newsSignal()];

  function show() {
    const news = newsOf(attendance.latest, matchId);
    showNews(news);
    signal(news);
    onChange?.();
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
  const said = html("p", {}, html("small", {}, detail), html("strong", {}, headline));
  return html("div", {}, said, table && seatButton(table, "large"));
}
