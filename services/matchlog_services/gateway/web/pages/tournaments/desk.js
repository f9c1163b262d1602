// The arbiter's desk for one match. Each ruling is one more entry in its log.

import { call } from "../../lib/api.js";
import { newRequestId } from "../../lib/bytes.js";
import { html } from "../../lib/dom.js";
import { eventWords } from "../../lib/event-words.js";
import { loadGame } from "../../lib/games.js";
import { translate } from "../../lib/language.js";
import { clockWords } from "../../lib/time.js";
import { getMatch, listUpdates } from "../../lib/updates.js";
import { field, input, menu } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { showDialog } from "../../parts/messages.js";
import { shareCard } from "../../parts/share.js";
import { askWhich } from "./choices.js";
import { placesForm, teamForm } from "./result-form.js";
import { Tournament } from "./tournament.js";
import { words } from "./words.js";

/** @typedef {(ruling: object, reason: string, more?: object) => Promise<unknown>} Rule */

const POINTS_OFFERED = 200;

const text = translate({
  title: ["Arbiter’s desk", "심판석"],
  calling: [(names) => `Called by ${names}`, (names) => `${names} 님이 심판을 불렀습니다`],
  note: ["Make a note", "메모 남기기"],
  answer: ["Answer the call", "호출에 답하기"],
  noteHint: ["The match goes on as it is.", "경기는 그대로 진행됩니다."],
  hold: ["Pause", "일시 정지"],
  holdHint: ["The clock stops, and nobody can act.", "시계가 멈추고 아무도 행동할 수 없습니다."],
  resume: ["Resume", "재개"],
  resumeHint: ["The match is paused. Its clock will run again.", "멈춘 시계가 다시 갑니다."],
  addTime: ["Add time", "시간 추가"],
  seconds: ["Seconds to add", "추가할 시간(초)"],
  takeBack: ["Take back", "무르기"],
  point: ["Go back to just after", "이 시점 직후로 되돌리기"],
  afresh: ["Deal afresh what was still hidden", "공개되지 않았던 것은 새로 섞기"],
  substitute: ["Substitute", "선수 교체"],
  substituteHint: [
    "For this match only. It waits until the seat is taken.",
    "이 경기에만 적용됩니다. 새 선수가 앉을 때까지 경기가 멈춥니다.",
  ],
  leaves: ["Who leaves", "나가는 선수"],
  comes: ["Who comes", "들어오는 선수"],
  person: ["A person, by a link", "사람 (링크로 초대)"],
  bot: [(level) => `Bot: ${level}`, (level) => `봇: ${level}`],
  seat: [(number) => `Seat ${number}`, (number) => `${number}번 자리`],
  link: [(name) => `Give this to ${name}`, (name) => `${name} 님에게 전달하세요`],
  callTime: ["Call time", "시간 종료 선언"],
  callTimeHint: [
    "The match ends now, and the game ranks the position as it stands.",
    "경기를 지금 끝내고 현재 상황으로 순위를 정합니다.",
  ],
  adjudicate: ["Adjudicate", "결과 판정"],
  correct: ["Correct the result", "결과 정정"],
});

export const DESK = text.title;

/** @param {{matchId: string, tournamentId: string}} match */
export async function openDesk({ matchId, tournamentId }) {
  const match = await liveInfo(matchId, tournamentId);
  const game = await loadGame(match.game);
  const names = match.seats.map(
    ({ person, plan }, seat) => (person ?? plan?.person)?.name ?? text.seat(seat + 1),
  );
  /** @type {Rule} */
  const rule = (ruling, reason, more) => {
    const request = { requestId: newRequestId(), matchId, ruling: { ...ruling, reason }, ...more };
    return call("ArbiterService/Rule", request);
  };
  const plain = (kind, label, hint) => ({ label, hint, work: (why) => rule({ [kind]: {} }, why) });
  const [over, playing] = [match.stage === "STAGE_OVER", match.stage === "STAGE_PLAYING"];
  const callers = match.callingSeats.map((seat) => names[seat]).join(", ");
  const result = game.info.cooperative
    ? teamForm(names.length, match.result)
    : placesForm(names, match.result);

  const choices = [
    !over &&
      (match.held
        ? plain("resume", text.resume, text.resumeHint)
        : plain("hold", text.hold, text.holdHint)),
    playing && addingTime(rule),
    playing && (await takingBack(rule, game, match)),
    !over && substituting(rule, game, match, names),
    playing && plain("callTime", text.callTime, text.callTimeHint),
    {
      label: over ? text.correct : text.adjudicate,
      fields: result.fields,
      work: (reason) => rule({ result: result.read() }, reason),
    },
    plain("note", callers ? text.answer : text.note, text.noteHint),
  ];
  const intro = [
    html("p", { class: "soft" }, `${game.title} · ${names.join(", ")}`),
    callers && html("p", { class: "warning-line" }, icon("warning"), text.calling(callers)),
  ];
  return askWhich(
    text.title,
    intro,
    choices.map((one) => one && { ...one, reason: "required" }),
  );
}

/** The organizer watches behind the broadcast delay, but must rule on the match as it is. */
async function liveInfo(matchId, tournamentId) {
  if (!tournamentId) return getMatch(matchId);
  const { view } = await Tournament.open(tournamentId, { asPublic: false });
  const live = view.liveTables.find(({ info }) => info.matchId === matchId);
  return live?.info ?? getMatch(matchId);
}

/** @param {Rule} rule */
function addingTime(rule) {
  const seconds = input({ type: "number", min: 1, max: 3600, value: 60, required: true });
  return {
    label: text.addTime,
    fields: field(text.seconds, seconds),
    work: (reason) => rule({ addTimeMs: seconds.valueAsNumber * 1000 }, reason),
  };
}

/** @param {Rule} rule @param {import("../../lib/games.js").Game} game @param {any} match */
async function takingBack(rule, game, match) {
  const updates = await listUpdates({ matchId: match.matchId });
  const points = updates.flatMap(({ number, stage, events, names, matchTimeMs }) => {
    const told = events.map((event) => eventWords(game, event, names)).filter(Boolean);
    const label = `${clockWords(matchTimeMs)} ${told.at(-1) ?? ""}`;
    return stage === "playing" && (told.length || match.boardsHidden)
      ? { value: number, label }
      : [];
  });
  const point = menu(points.slice(-POINTS_OFFERED).reverse(), undefined, {
    size: 6,
    required: true,
  });
  const afresh = input({ type: "checkbox" });
  const more = () => ({ toUpdate: Number(point.value), dealAfresh: afresh.checked });
  return {
    label: text.takeBack,
    fields: [field(text.point, point), !match.sharedDeal && field(text.afresh, afresh)],
    work: (reason) => rule({ takeBack: {} }, reason, more()),
  };
}

/**
 * @param {Rule} rule
 * @param {import("../../lib/games.js").Game} game
 * @param {any} match
 * @param {string[]} names
 */
function substituting(rule, game, { matchId }, names) {
  const seat = menu(names.map((label, value) => ({ value, label })));
  const name = input({ required: true, maxlength: 40, autocomplete: "off" });
  const nameField = field(words.name, name);
  const bots = game.info.botLevels.map((value) => ({ value, label: text.bot(value) }));
  const onchange = () => {
    name.disabled = nameField.hidden = Boolean(comer.value);
  };
  const comer = menu([{ value: "", label: text.person }, ...bots], "", { onchange });

  async function work(reason) {
    const seatFor = (plan) => rule({ substitute: { seat: Number(seat.value), plan } }, reason);
    if (comer.value) return seatFor({ bot: comer.value });
    const { person, token } = await call("MatchmakingService/SignUp", { name: name.value }, "");
    await seatFor({ person });
    showDialog(text.link(person.name), await shareCard(`/login?to=/m/${matchId}#${token}`));
  }

  const who = html(
    "div",
    { class: "field-pair" },
    field(text.leaves, seat),
    field(text.comes, comer),
  );
  return { label: text.substitute, hint: text.substituteHint, fields: [who, nameField], work };
}
