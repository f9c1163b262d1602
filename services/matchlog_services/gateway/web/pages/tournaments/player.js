// A player's own page, which leads to their next table all evening.

import { randomBytes } from "../../lib/bytes.js";
import { fill, html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { goToTable } from "../../lib/seating.js";
import { play, prepareSound } from "../../lib/sound.js";
import { poll } from "../../lib/time.js";
import { getMatch } from "../../lib/updates.js";
import { button, linkButton } from "../../parts/controls.js";
import { ask, notice, setTitle } from "../../parts/messages.js";
import { Attendance } from "./attendance.js";
import { teamField } from "./entry.js";
import { heading } from "./layout.js";
import { announcementLine } from "./notices.js";
import { listIn, oneIn } from "./redraw.js";
import { showWorkings } from "./standings.js";
import { Tournament } from "./tournament.js";
import { figureWords, roundName, words } from "./words.js";

const ASK_MS = 1000;
const ANNOUNCEMENTS_SHOWN = 3;

const text = translate({
  stranger: ["You are not in this tournament", "이 대회의 참가자가 아닙니다"],
  howIn: [
    "Scan your card, or open the sign-up link.",
    "내 카드를 스캔하거나 참가 신청 링크를 여세요.",
  ],
  stay: [
    "Keep this page open: your table will appear here.",
    "이 페이지를 열어 두면 내 테이블이 여기에 표시됩니다.",
  ],
  checkIn: ["Are you at the event?", "대회장에 도착했나요?"],
  checkInHint: ["Only players who have checked in get a table.", "체크인해야 테이블이 배정됩니다."],
  here: ["Check in", "체크인"],
  entered: ["You are in", "참가가 확정되었습니다"],
  between: ["Waiting for the next round", "다음 라운드를 기다리는 중"],
  bye: ["You have a bye this round", "이번 라운드는 부전승입니다"],
  out: ["You have no more matches", "남은 경기가 없습니다"],
  over: ["The tournament is over", "대회가 끝났습니다"],
  thanks: ["Thank you for playing.", "함께해 주셔서 고맙습니다."],
  withdrawn: ["You have withdrawn", "기권한 상태입니다"],
  disqualified: ["You are disqualified", "실격되었습니다"],
  askStaff: ["The organizer can tell you more.", "자세한 내용은 주최자에게 문의하세요."],
  missed: ["Rounds that you miss earn nothing.", "빠진 라운드의 승점은 없습니다."],
  comeBack: ["Come back", "복귀하기"],
  against: [(names) => `Against ${names}`, (names) => `상대: ${names}`],
  together: [(names) => `With ${names}`, (names) => `함께: ${names}`],
  series: [
    (game, most) => `game ${game} of up to ${most}`,
    (game, most) => `최대 ${most}게임 중 ${game}번째`,
  ],
  sit: ["Take my seat", "내 자리에 앉기"],
  team: [(team, names) => `Team ${team}: ${names}`, (team, names) => `${team} 팀: ${names}`],
  chooseTeam: ["Choose my team", "팀 선택"],
  rank: [(rank, all) => `Rank ${rank} of ${all}`, (rank, all) => `${rank}위 / ${all}`],
  points: [(points) => `Points: ${points}`, (points) => `승점 ${points}`],
  how: ["How it adds up", "계산 과정"],
  all: ["Pairings and standings", "대진과 순위"],
  withdraw: ["Withdraw", "기권"],
  withdrawTitle: ["Leave the tournament?", "대회에서 기권할까요?"],
  withdrawHint: [
    "You forfeit any table at which you sit, and are not paired again.",
    "진행 중인 경기는 몰수패가 되고 이후 대진에서 빠집니다.",
  ],
});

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
  const [now, news, standing] = [
    html("div", { role: "status" }),
    html("div", { class: "stack" }),
    html("div"),
  ];
  const showNow = oneIn(now, (own) => drawSituation(tournament, own, attend));
  const showNews = listIn(news, announcementLine);
  const showStanding = oneIn(standing, drawStanding);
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
    showNow({ ...own, out: isOut(tournament, row) });
    showNews(announcements.slice(-ANNOUNCEMENTS_SHOWN).reverse());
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
  fill(main, await heading(tournament), now, attendance.clock(), news, standing, links);
  show();
  poll(ASK_MS, () => attendance.refresh().then(show));
}

/** Whether a knockout goes on without them. @param {Tournament} tournament @param {any} row */
function isOut({ report }, row) {
  return report.bracket.length > 0 && row?.figures[0]?.working !== "still in";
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
  const figures = `${text.rank(row.rank, all)} · ${text.points(figureWords(row.points))}`;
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
