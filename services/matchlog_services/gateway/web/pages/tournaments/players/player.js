// A player's own page, which shows their next table throughout the event.

import { randomBytes } from "../../../lib/bytes.js";
import { fill, html } from "../../../lib/dom.js";
import { goToTable } from "../../../lib/seating.js";
import { play, prepareSound } from "../../../lib/sound.js";
import { getMatch } from "../../../lib/updates.js";
import { button, linkButton } from "../../../parts/controls.js";
import { ask, notice, setTitle } from "../../../parts/messages.js";
import { Attendance } from "../data/attendance.js";
import { Tournament } from "../data/tournament.js";
import { teamField } from "../organizer/registration.js";
import { heading } from "../parts/layout.js";
import { announcementLine } from "../parts/notices.js";
import { syncItem, syncList } from "../parts/redraw.js";
import { showWorkings } from "../parts/standings.js";
import { formatNumber, roundName, words } from "../parts/words.js";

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
  const [now, banner, standing] = [
    html("div", { role: "status" }),
    html("div", { class: "stack" }),
    html("div"),
  ];
  const showNow = syncItem(now, (own) => drawSituation(tournament, own, attend));
  const showAnnouncements = syncList(banner, announcementLine);
  const showStanding = syncItem(standing, drawStanding);
  const withdraw = button(text.withdraw, () => offerWithdrawing(attend), "quiet");
  const chooseTeam = button(text.chooseTeam, () =>
    offerTeams(tournament, attendance.latest, attend),
  );
  let matchId = entered.table?.matchId;

  function show() {
    if (!attendance.latest) return location.reload(); // A stand-in has taken their place.
    const { nowMs, announcements, ...own } = attendance.latest;
    const { standings, players } = tournament.report;
    const entrant = players.find((one) => one.id === own.player)?.team || own.player;
    const row = standings.find((one) => one.id === entrant);
    showNow({ ...own, out: isEliminated(tournament, entrant) });
    showAnnouncements(announcements.slice(-ANNOUNCEMENTS_SHOWN).reverse());
    showStanding(
      row?.played && { row, all: standings.filter(({ group }) => group === row.group).length },
    );
    withdraw.hidden = own.finished || own.status !== "STATUS_ACTIVE";
    chooseTeam.hidden = !tournament.duplicate || own.round > 0;
    if (own.table && own.table.matchId !== matchId) play("turn");
    matchId = own.table?.matchId;
    setTitle(
      [own.table && words.table(own.table.number), tournament.report.name]
        .filter(Boolean)
        .join(" · "),
    );
  }

  prepareSound();
  main.className = "page stack tournament narrow";
  const links = html(
    "div",
    { class: "row spread" },
    linkButton(text.all, `/t/${id}`),
    chooseTeam,
    withdraw,
  );
  fill(main, await heading(tournament), now, attendance.clock(), banner, standing, links);
  tournament.follow(show);
  attendance.follow(show);
}

/** Whether a knockout has begun and has no table left for them. @param {Tournament} tournament */
function isEliminated({ report: { bracket } }, id) {
  const awaitsThem = ({ entrants, finish }) => !finish.length && entrants.includes(id);
  return bracket.length > 0 && !bracket.some(awaitsThem);
}

/** @returns {[string, string, HTMLElement?]} A headline, a hint and perhaps a button. */
function situation(tournament, own, attend) {
  const action = (label, work) => button(label, work, "primary large");
  const { table } = own;
  if (table) {
    const others = table.names.filter((_, seat) => seat !== table.seat).join(", ");
    const facts = [
      roundName(tournament, table.round),
      table.bestOf > 1 && text.series(table.game, table.bestOf),
      others && (tournament.duplicate ? text.together : text.against)(others),
    ];
    const sit = async () => goToTable(await getMatch(table.matchId), table.seat);
    return [words.table(table.number), facts.filter(Boolean).join(" · "), action(text.sit, sit)];
  }
  if (own.status === "STATUS_DISQUALIFIED") return [text.disqualified, text.askStaff];
  if (own.finished) return [text.over, text.thanks];
  if (own.status === "STATUS_WITHDRAWN") {
    return [text.withdrawn, text.missed, action(text.comeBack, () => attend({ signUp: {} }))];
  }
  if (own.mustCheckIn) {
    return [
      text.checkIn,
      text.checkInHint,
      action(text.here, () => attend({ checkIn: randomBytes(32) })),
    ];
  }
  if (own.out) return [text.out, text.thanks];
  return [own.bye ? text.bye : own.round ? text.between : text.entered, text.stay];
}

function drawSituation(tournament, own, attend) {
  const [headline, hint, action] = situation(tournament, own, attend);
  return html(
    "section",
    { class: `situation panel stack ${action ? "due" : ""}` },
    html("bdi", { class: "soft" }, own.name),
    html("h2", {}, headline),
    html("p", {}, hint),
    action,
    own.team && html("small", {}, text.team(own.team, own.teamMembers.join(", "))),
  );
}

function drawStanding({ row, all }) {
  const figures = `${text.rank(row.rank, all)} · ${text.points(formatNumber(row.points))}`;
  const how = button(text.how, () => showWorkings(row), "quiet");
  return html("div", { class: "panel row spread own-standing" }, html("strong", {}, figures), how);
}

function offerWithdrawing(attend) {
  const content = html("p", {}, text.withdrawHint);
  const work = () => attend({ withdraw: {} });
  return ask({ title: text.withdrawTitle, content, confirm: text.withdraw, work });
}

function offerTeams(tournament, own, attend) {
  const { control, fields } = teamField(tournament, own.team);
  const work = () => attend({ joinTeam: control.value });
  return ask({ title: text.chooseTeam, content: fields, confirm: text.chooseTeam, work });
}
