// Making an announcement, and taking it off the screens again.

import { html } from "../../../lib/dom.js";
import { button, field, input } from "../../../parts/controls.js";
import { ask, Mistake } from "../../../parts/messages.js";
import { announcementLine } from "../parts/notices.js";
import { syncItem } from "../parts/redraw.js";
import { words } from "../parts/words.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const text = words.announcing;

/** @param {Tournament} tournament @returns {any[]} The newest first. */
const announcements = ({ report }) =>
  report.notices.filter(({ kind }) => kind === "announced").reverse();

/** @param {Tournament} tournament */
export function offerAnnouncing(tournament) {
  const message = input({ required: true, maxlength: 500, autofocus: true, autocomplete: "off" });
  return ask({
    title: text.announce,
    content: field(text.message, message, text.messageHint),
    confirm: text.announce,
    work: () => tournament.direct({ announce: message.value }),
  });
}

/** The announcement that the screens show now. @param {Tournament} tournament */
export function currentAnnouncement(tournament) {
  const element = html("div");
  const show = syncItem(element, (announcement) => {
    const line = announcementLine(announcement);
    line.append(button(text.clear, () => offerClearing(tournament)));
    return line;
  });
  tournament.follow(() => show(announcements(tournament)[0]));
  return element;
}

/** All are ticked, as the screens would otherwise go back to an older one. */
function offerClearing(tournament) {
  const shown = announcements(tournament);
  const boxes = shown.map(() => input({ type: "checkbox", checked: true }));

  function work() {
    const chosen = shown.filter((_, place) => boxes[place].checked).map(({ index }) => index);
    if (!chosen.length) throw new Mistake(text.chooseWhich);
    return tournament.direct({ retract: { announcements: chosen } });
  }

  const content = [
    shown.map((one, place) => field(one.text, boxes[place])),
    html("p", { class: "soft" }, text.clearHint),
  ];
  return ask({ title: text.clearTitle, content, confirm: text.clear, work });
}
