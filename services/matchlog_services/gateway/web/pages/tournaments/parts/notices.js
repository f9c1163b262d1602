// Announcements and rulings.

import { html } from "../../../lib/dom.js";
import { icon } from "../../../parts/icons.js";
import { syncList } from "./redraw.js";
import { timeOfDay, words } from "./words.js";

const text = words.noticesView;

/** @param {{text: string, consequence: string}} notice */
const inFull = (notice) => `${notice.text} ${notice.consequence}`.trim();

/** @param {import("../data/tournament.js").Tournament} tournament @returns {any} */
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

/**
 * What everyone must see: that tables were annulled, until play goes on, and the last announcement.
 * @param {import("../data/tournament.js").Tournament} tournament
 */
export function publicBanner(tournament) {
  const element = html("div", { class: "stack", role: "status" });
  const show = syncList(element, (notice) =>
    notice.kind === "announced" ? announcementLine(notice) : warningLine(inFull(notice)),
  );
  tournament.follow(() =>
    show([freshAnnulment(tournament), lastAnnouncement(tournament)].filter(Boolean)),
  );
  return element;
}

/** @param {import("../data/tournament.js").Tournament} tournament */
function freshAnnulment({ report, round }) {
  const notice = report.notices.findLast(({ consequence }) => consequence);
  return report.next_step !== "done" && notice?.time_ms > round?.starts_at_ms && notice;
}

/** @param {string} warning */
export function warningLine(warning) {
  return html("p", { class: "warning-line" }, icon("warning"), html("span", {}, warning));
}

/** @param {import("../data/tournament.js").Tournament} tournament */
export function noticesView(tournament) {
  const element = html("ul", { class: "list panel notices" });
  const show = syncList(element, (notice) => {
    const origin = [
      timeOfDay(notice.time_ms),
      notice.by,
      notice.reason && text.reason(notice.reason),
    ];
    return html(
      "li",
      {},
      html("bdi", {}, inFull(notice)),
      html("small", { class: "soft" }, origin.filter(Boolean).join(" · ")),
    );
  });
  return {
    element,
    wanted: () => tournament.report.notices.length > 0,
    show: () => show([...tournament.report.notices].reverse()),
  };
}
