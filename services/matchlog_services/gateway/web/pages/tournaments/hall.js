// What the staff do for the whole hall at once.

import { html } from "../../lib/dom.js";
import { loadGame } from "../../lib/games.js";
import { isOrganizer } from "../../lib/identity.js";
import { language, translate } from "../../lib/language.js";
import { button, field, input } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { ask, showDialog } from "../../parts/messages.js";
import { copyableLink, publicLink } from "../../parts/share.js";
import { askWhich } from "./choices.js";
import { say } from "./redraw.js";
import { tournamentClock } from "./round-clock.js";
import { listArbiters, settingsForm } from "./settings-form.js";
import { words } from "./words.js";

/** @typedef {import("./tournament.js").Tournament} Tournament */

const text = translate({
  pause: ["Pause all", "전체 일시 정지"],
  addTime: ["Add time", "시간 추가"],
  announce: ["Announce", "공지하기"],
  message: ["Message", "내용"],
  messageHint: [
    "It shows on every player’s page, the public page and the projector.",
    "모든 선수의 페이지와 공개 페이지, 프로젝터에 표시됩니다.",
  ],
  showBoards: ["Show the boards", "보드 공개"],
  hideBoards: ["Seal the next deals", "다음 딜부터 비공개"],
  showWarning: [
    "Once every team has started, anyone can watch any board, and that includes the other teams. A board that has been shown cannot be hidden again.",
    "모든 팀이 시작하면 다른 팀을 포함해 누구나 모든 보드를 볼 수 있습니다. 한번 공개한 보드는 다시 숨길 수 없습니다.",
  ],
  settings: ["Settings", "설정"],
  save: ["Save", "저장"],
  begun: [
    "What the played rounds rest on can no longer change.",
    "이미 치른 라운드의 바탕이 된 설정은 바꿀 수 없습니다.",
  ],
  screens: ["Screens", "화면"],
  projector: ["Projector", "프로젝터"],
  clock: ["Clock", "시계"],
  overlays: ["Overlays", "오버레이"],
  overlayHint: [
    "Transparent browser sources for OBS, 1920 × 1080.",
    "OBS용 투명 브라우저 소스입니다(1920 × 1080).",
  ],
});

/** @param {Tournament} tournament */
export function hallControls(tournament) {
  const pause = button([icon("pause"), text.pause], () => tournament.direct({ pause: true }));
  const addTime = button([icon("clock"), text.addTime], () => offerTime(tournament));
  const announce = button([icon("sound"), text.announce], () => offerAnnouncing(tournament));
  const boards = button("", () => toggleBoards(tournament));
  tournament.follow(() => {
    const running = tournament.report.rounds.filter(({ done }) => !done);
    pause.hidden = !running.length || tournament.paused;
    addTime.hidden = !running.some((round) => round.ends_at_ms && !round.time_called);
    boards.hidden = !running.length || !tournament.duplicate || !isOrganizer();
    say(boards, tournament.settings.showBoards ? text.hideBoards : text.showBoards);
  });
  const controls = html("div", { class: "row" }, pause, addTime, boards, announce);
  return html("div", { class: "hall row" }, tournamentClock(tournament), controls);
}

/** @param {Tournament} tournament */
function offerTime(tournament) {
  const minutes = input({ type: "number", min: 1, max: 60, value: 5, required: true });
  const work = (reason) => tournament.direct({ addTimeMs: minutes.valueAsNumber * 60_000 }, reason);
  const fields = field(words.minutes, minutes);
  return askWhich(text.addTime, null, [{ label: text.addTime, fields, reason: "optional", work }]);
}

/** @param {Tournament} tournament */
function offerAnnouncing(tournament) {
  const message = input({ required: true, maxlength: 500, autofocus: true, autocomplete: "off" });
  return ask({
    title: text.announce,
    content: field(text.message, message, text.messageHint),
    confirm: text.announce,
    work: () => tournament.direct({ announce: message.value }),
  });
}

/** @param {Tournament} tournament */
function toggleBoards(tournament) {
  const showBoards = !tournament.settings.showBoards;
  const work = () => tournament.direct({ configure: { ...tournament.settings, showBoards } });
  if (!showBoards) return work();
  const content = html("p", {}, text.showWarning);
  return ask({ title: text.showBoards, content, confirm: text.showBoards, work });
}

/** @param {Tournament} tournament */
export function settingsButton(tournament) {
  return button(text.settings, async () => {
    const [game, arbiters] = await Promise.all([
      loadGame(tournament.settings.game),
      listArbiters(),
    ]);
    const begun = Boolean(tournament.round);
    const form = settingsForm(game.info, arbiters, tournament.settings, begun);
    await ask({
      title: text.settings,
      content: [begun && html("p", { class: "soft" }, text.begun), form.main, form.more()],
      confirm: text.save,
      work: () => tournament.direct({ configure: form.read() }),
    });
  });
}

/** @param {Tournament} tournament */
export function screensButton({ id }) {
  return button(text.screens, async () => {
    const base = await publicLink(`/t/${id}`);
    const link = (label, href) =>
      html(
        "div",
        { class: "field" },
        html("a", { href, target: "_blank" }, label),
        copyableLink(href, label),
      );
    const overlay = (part) =>
      link(words[part] ?? text[part], `${base}/overlay/${part}?lang=${language}`);
    const content = html(
      "div",
      { class: "stack" },
      link(words.publicPage, base),
      link(text.projector, `${base}/projector?lang=${language}`),
      html("h3", {}, text.overlays),
      html("small", {}, text.overlayHint),
      ["pairings", "bracket", "standings", "clock"].map(overlay),
    );
    showDialog(text.screens, content);
  });
}
