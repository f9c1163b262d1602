// What a seated player must not miss: their table's clock, their call, and the staff's last word.
// On a phone it is one line of a fixed height, so that news never moves the board under a finger.

import { html } from "../../../lib/dom.js";
import { icon } from "../../../parts/icons.js";
import { showDialog } from "../../../parts/messages.js";
import { announcementLine } from "../parts/notices.js";
import { syncItem } from "../parts/redraw.js";
import { attendanceClock } from "../parts/round-clock.js";
import { words } from "../parts/words.js";

const text = words.tableStrip;

/** @param {import("../data/attendance.js").Attendance} attendance @param {string} matchId */
export function tableStrip(attendance, matchId) {
  const call = html("span", { class: "call-waiting", hidden: true }, icon("warning"), text.called);
  const banner = html("div", { class: "last-announcement" });
  const clock = attendanceClock(attendance, matchId);
  const showAnnouncement = syncItem(banner, (announcement) =>
    html(
      "button",
      { type: "button", class: "announcement", onclick: showAll },
      icon("sound"),
      html("bdi", {}, announcement.text),
    ),
  );

  /** @type {{text: string, timeMs: number}[]} */
  const answers = [];
  const newestFirst = () =>
    [...(attendance.latest?.announcements ?? []), ...answers].sort((a, b) => b.timeMs - a.timeMs);
  const show = () => showAnnouncement(newestFirst()[0]);

  function showAll() {
    const lines = newestFirst().map(announcementLine);
    showDialog(text.announcements, html("div", { class: "stack", tabindex: 0 }, lines));
  }

  return {
    element: html("div", { class: "table-strip" }, clock, call, banner),
    show,
    /** @param {string} answer To a call from this table. */
    addAnswer(answer) {
      answers.push({ text: answer, timeMs: attendance.now() });
      show();
    },
    /** @param {boolean} called */
    showCall(called) {
      call.hidden = !called;
    },
  };
}
