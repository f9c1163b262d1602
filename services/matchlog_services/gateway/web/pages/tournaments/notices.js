// Announcements and rulings.

import { html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { icon } from "../../parts/icons.js";
import { sentence } from "./phrasebook.js";
import { listIn } from "./redraw.js";
import { timeOfDay } from "./words.js";

const text = translate({ reason: [(why) => `Reason: ${why}`, (why) => `사유: ${why}`] });

/** @param {import("./tournament.js").Tournament} tournament @returns {any} */
export const lastAnnouncement = ({ report }) =>
  report.notices.findLast(({ kind }) => kind === "announced");

/** @param {{text: string, time_ms?: number, timeMs?: string}} announcement */
export function announcementLine(announcement) {
  const time = html("small", {}, timeOfDay(announcement.time_ms ?? announcement.timeMs));
  return html(
    "p",
    { class: "announcement" },
    icon("sound"),
    html("bdi", {}, announcement.text),
    time,
  );
}

/** @param {string} english One of the server's warnings. */
export function warningLine(english) {
  return html("p", { class: "warning-line" }, icon("warning"), html("span", {}, sentence(english)));
}

/** @param {import("./tournament.js").Tournament} tournament */
export function noticesView(tournament) {
  const element = html("ul", { class: "list panel notices" });
  const show = listIn(element, (notice) => {
    const origin = [
      timeOfDay(notice.time_ms),
      notice.by,
      notice.reason && text.reason(notice.reason),
    ];
    return html(
      "li",
      {},
      html("bdi", {}, notice.kind === "announced" ? notice.text : sentence(notice.text)),
      html("small", { class: "soft" }, origin.filter(Boolean).join(" · ")),
    );
  });
  return {
    element,
    wanted: () => tournament.report.notices.length > 0,
    show: () => show([...tournament.report.notices].reverse()),
  };
}
