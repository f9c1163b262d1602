// A player's own page, which shows their next table throughout the event.

import { fill, html } from "../../../lib/dom.js";
import { button, linkButton } from "../../../parts/controls.js";
import { ask, notice } from "../../../parts/messages.js";
import { Attendance } from "../data/attendance.js";
import { Tournament } from "../data/tournament.js";
import { teamField } from "../organizer/registration.js";
import { heading } from "../parts/layout.js";
import { announcementLine } from "../parts/notices.js";
import { syncItem, syncList } from "../parts/redraw.js";
import { attendanceClock } from "../parts/round-clock.js";
import { showWorkings } from "../parts/standings.js";
import { formatNumber, words } from "../parts/words.js";
import { newsOf, newsSignal } from "./next-table.js";
import { drawCall, drawSituation } from "./situation.js";

const ANNOUNCEMENTS_SHOWN = 3;

const text = words.player;

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const attendance = new Attendance(id);
  const [tournament, entered] = await Promise.all([Tournament.open(id), attendance.refresh()]);
  if (!entered) {
    return fill(
      main,
      notice(text.stranger, text.howIn, linkButton(words.publicPage, `/t/${id}`, "primary")),
    );
  }
  const attend = (step) => attendance.attend(step).then(show);
  const [now, call, banner, standing] = [
    html("div", { role: "status" }),
    html("div", { role: "status" }),
    html("div", { class: "stack" }),
    html("div"),
  ];
  const showNow = syncItem(now, (own) => drawSituation(tournament, own, attend));
  const showCall = syncItem(call, drawCall);
  const showAnnouncements = syncList(banner, announcementLine);
  const showStanding = syncItem(standing, (own) => drawStanding(tournament, own));
  const withdraw = button(text.withdraw, () => offerWithdrawing(tournament, attend), "quiet");
  const chooseTeam = button(text.chooseTeam, () =>
    offerTeams(tournament, attendance.latest, attend),
  );
  const signal = newsSignal(() => now.scrollIntoView({ block: "nearest" }));

  function show() {
    if (!attendance.latest) return location.reload(); // They were removed, or their card replaced.
    const { nowMs, announcements, ...own } = attendance.latest;
    const { standings, players, rounds, bracket } = tournament.report;
    const entrant = players.find((one) => one.id === own.player)?.team || own.player;
    const row = standings.find((one) => one.id === entrant);
    const requestedBye = rounds[own.round - 1]?.requested_byes.includes(entrant);
    const node = nextNode(tournament, entrant);
    showNow({ ...own, out: bracket.length > 0 && !node, stage: node?.title, requestedBye });
    showCall(own.call);
    showAnnouncements(announcements.slice(-ANNOUNCEMENTS_SHOWN).reverse());
    showStanding(
      row?.played && { row, all: standings.filter(({ group }) => group === row.group).length },
    );
    withdraw.hidden = own.finished || own.status !== "STATUS_ACTIVE";
    chooseTeam.hidden = !tournament.duplicate || own.round > 0;
    signal(newsOf(own));
  }

  main.className = "page stack tournament narrow";
  const links = html(
    "div",
    { class: "row spread" },
    linkButton(text.all, `/t/${id}`),
    chooseTeam,
    withdraw,
  );
  const clock = attendanceClock(attendance);
  fill(main, await heading(tournament), now, clock, call, banner, standing, links);
  tournament.follow(show);
  attendance.follow(show);
}

/** The place in the bracket that awaits them, if any. @param {Tournament} tournament */
function nextNode({ report: { bracket, rounds } }, id) {
  const tables = rounds.flatMap((round) => round.tables);
  const isOver = ({ finish, table }) =>
    finish.length > 0 || tables.some(({ key, done }) => key === table && done);
  return bracket.find((node) => node.entrants.includes(id) && !isOver(node));
}

function drawStanding({ settings }, { row, all }) {
  const points = !settings.format.endsWith("elimination") && text.points(formatNumber(row.points));
  const figures = [text.rank(row.rank, all), points].filter(Boolean).join(" · ");
  const how = button(text.how, () => showWorkings(row), "quiet");
  return html("div", { class: "panel row spread own-standing" }, html("strong", {}, figures), how);
}

function offerWithdrawing({ duplicate }, attend) {
  const content = html("p", {}, duplicate ? text.memberWithdrawHint : text.withdrawHint);
  const work = () => attend({ withdraw: {} });
  return ask({ title: text.withdrawTitle, content, confirm: text.withdraw, work });
}

function offerTeams(tournament, own, attend) {
  const { control, fields } = teamField(tournament, own.team);
  const work = () => attend({ joinTeam: control.value });
  return ask({ title: text.chooseTeam, content: fields, confirm: text.chooseTeam, work });
}
