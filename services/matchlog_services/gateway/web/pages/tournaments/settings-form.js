// How a tournament is played, as a form that shows only the fields that apply.

import { call } from "../../lib/api.js";
import { html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { field, input, menu } from "../../parts/controls.js";
import { FORMATS, TIE_BREAKS, words } from "./words.js";

/**
 * One setting. It is shown, and sent, only while it `applies`; a `fixed` one stays once play begins.
 * @typedef {{element: HTMLElement, read: () => any}} Control
 * @typedef {Control & {applies?: (chosen: any) => boolean, fixed?: boolean, main?: boolean}} Setting
 */

const MAX_TABLE_SIZE = 4;
const MINUTE_MS = 60_000;

const text = translate({
  format: ["Format", "방식"],
  tableSize: ["Players at a table", "테이블 인원"],
  teamSize: ["Players in a drawn team", "추첨 팀의 인원"],
  rounds: ["Rounds", "라운드 수"],
  deals: ["Deals", "딜 수"],
  automatic: ["Automatic", "자동"],
  none: ["None", "없음"],
  topCut: ["Top cut (players)", "본선 진출 인원"],
  limit: ["Minutes for a round", "라운드 제한 시간(분)"],
  checkIn: ["Pair only players who have checked in", "체크인한 선수만 대진에 넣기"],
  rankBySize: ["One ranking for each size of team", "팀 인원별로 순위 매기기"],
  staggered: ["Each team starts when it is ready", "준비된 팀부터 시작하기"],
  showBoards: ["Show the boards once all teams have started", "모든 팀이 시작하면 보드 공개하기"],
  more: ["More settings", "추가 설정"],
  bestOf: ["Best of", "최대 게임 수"],
  groups: ["Groups", "조의 수"],
  cutTableSize: ["Table size in the cut", "본선 테이블 인원"],
  cutBestOf: ["Best of, in the cut", "본선 최대 게임 수"],
  cutDouble: ["The cut is a double elimination", "본선을 더블 엘리미네이션으로 하기"],
  points: ["Points by place", "순위별 승점"],
  pointsHint: ["Such as 3, 0", "예: 3, 0"],
  drawPoints: ["Points for a draw", "무승부 승점"],
  byePoints: ["Points for a bye", "부전승 승점"],
  tieBreaks: ["Tie-breaks, in order", "동점 처리 순서"],
  tieBreak: [(number) => `Tie-break ${number}`, (number) => `동점 처리 ${number}`],
  delay: ["Broadcast delay in seconds", "중계 지연(초)"],
  signUpClosed: ["Close the sign-up link", "참가 신청 마감"],
  arbiters: ["Arbiters", "심판"],
});

const ABOUT = translate({
  swiss: [
    "Everyone plays every round, against a like score.",
    "모두가 매 라운드 비슷한 성적끼리 겨룹니다.",
  ],
  "round-robin": ["Everyone meets everyone.", "모두가 서로 한 번씩 겨룹니다."],
  "single-elimination": ["One loss and you are out.", "한 번 지면 탈락합니다."],
  "double-elimination": ["Two losses and you are out.", "두 번 지면 탈락합니다."],
  duplicate: ["All teams play the same deals.", "모든 팀이 같은 딜로 겨룹니다."],
});

const isLeague = ({ format }) => format === "swiss" || format === "round-robin";
const hasCut = (chosen) => isLeague(chosen) && chosen.topCut > 0;

/** @returns {Promise<import("../../lib/identity.js").Person[]>} */
export async function listArbiters() {
  const { invited } = await call("MatchmakingService/ListInvited");
  return invited.filter(({ role }) => role === "ROLE_ARBITER").map(({ person }) => person);
}

/**
 * @param {any} info The game's GameInfo.
 * @param {import("../../lib/identity.js").Person[]} arbiters Those who can be chosen.
 * @param {any} [old] The settings so far.
 * @param {boolean} [begun]
 */
export function settingsForm(info, arbiters, old = {}, begun = false) {
  const all = {
    name: nameSetting(old.name),
    ...(info.cooperative ? teamSettings(info, old) : rivalSettings(info, old)),
    roundLimitMs: { ...number(text.limit, old.roundLimitMs, text.none, MINUTE_MS), main: true },
    checkIn: { ...tick(text.checkIn, old.checkIn), main: true, fixed: true },
    broadcastDelayMs: number(text.delay, old.broadcastDelayMs, text.none, 1000),
    signUpClosed: tick(text.signUpClosed, old.signUpClosed),
    ...(arbiters.length > 0 && { arbiters: arbitersSetting(arbiters, old.arbiters) }),
  };
  const settings = Object.entries(all).filter(([, { fixed }]) => !(begun && fixed));
  const chosen = () => ({
    ...old,
    ...Object.fromEntries(settings.map(([key, one]) => [key, one.read()])),
  });
  const unused = () => settings.filter(([, { applies }]) => applies && !applies(chosen()));

  function adapt() {
    const hidden = new Set(unused().map(([key]) => key));
    for (const [key, { element }] of settings) element.hidden = hidden.has(key);
  }

  const group = (wanted) => {
    const shown = settings.filter(([, { main = false }]) => main === wanted);
    return html(
      "div",
      { class: "settings", oninput: adapt },
      shown.map(([, one]) => one.element),
    );
  };
  adapt();
  return {
    main: group(true),
    /** @param {...import("../../lib/dom.js").Child} extra */
    more: (...extra) =>
      html(
        "details",
        { class: "more" },
        html("summary", {}, text.more),
        html("div", { class: "stack" }, group(false), extra),
      ),
    read() {
      const result = {
        ...chosen(),
        ...Object.fromEntries(unused().map(([key]) => [key, undefined])),
      };
      // The old points, which the server filled in, were for another size of table.
      const stale =
        result.tableSize !== old.tableSize && `${result.pointsByPlace}` === `${old.pointsByPlace}`;
      return stale ? { ...result, pointsByPlace: undefined } : result;
    },
  };
}

/** @returns {Record<string, Setting>} */
function rivalSettings(info, old) {
  const sizes = range(2, Math.min(info.maxPlayers, MAX_TABLE_SIZE));
  const formats = Object.keys(FORMATS).filter((format) => format !== "duplicate");
  const scoring = { applies: isLeague, fixed: true };
  return {
    format: { ...formatSetting(formats, old.format), main: true, fixed: true },
    tableSize: {
      ...pick(text.tableSize, sizes, old.tableSize),
      applies: ({ format }) => format !== "round-robin",
      main: true,
      fixed: true,
    },
    rounds: { ...number(text.rounds, old.rounds, text.automatic), applies: isLeague, main: true },
    topCut: { ...number(text.topCut, old.topCut, text.none), applies: isLeague, main: true },
    bestOf: { ...number(text.bestOf, old.bestOf, "1"), fixed: true },
    groups: {
      ...number(text.groups, old.groups, "1"),
      applies: ({ format }) => format === "round-robin",
      fixed: true,
    },
    cutTableSize: {
      ...number(text.cutTableSize, old.cutTableSize, text.automatic),
      applies: hasCut,
    },
    cutBestOf: { ...number(text.cutBestOf, old.cutBestOf, text.automatic), applies: hasCut },
    cutDouble: { ...tick(text.cutDouble, old.cutDouble), applies: hasCut },
    pointsByPlace: { ...pointsSetting(old.pointsByPlace), ...scoring },
    drawPoints: {
      ...decimal(text.drawPoints, old.drawPoints),
      applies: (chosen) =>
        chosen.format === "round-robin" || (isLeague(chosen) && chosen.tableSize === 2),
      fixed: true,
    },
    byePoints: {
      ...decimal(text.byePoints, old.byePoints),
      applies: ({ format }) => format === "swiss",
      fixed: true,
    },
    tieBreaks: { ...tieBreaksSetting(old.tieBreaks), ...scoring },
  };
}

/** @returns {Record<string, Setting>} */
function teamSettings(info, old) {
  const sizes = range(info.minPlayers, info.maxPlayers);
  return {
    format: { ...formatSetting(["duplicate"]), main: true, fixed: true },
    rounds: { ...number(text.deals, old.rounds, "3"), main: true },
    tableSize: {
      ...pick(text.teamSize, sizes, old.tableSize ?? info.defaultPlayers),
      main: true,
      fixed: true,
    },
    rankBySize: tick(text.rankBySize, old.rankBySize),
    staggered: tick(text.staggered, old.staggered),
    showBoards: tick(text.showBoards, old.showBoards),
  };
}

const range = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);

/** @param {HTMLElement} element */
function wide(element) {
  element.classList.add("across");
  return element;
}

/** @returns {Setting} */
function nameSetting(value) {
  const control = input({ required: true, maxlength: 80, value, autocomplete: "off" });
  return { element: wide(field(words.name, control)), read: () => control.value, main: true };
}

/** @returns {Control} */
function formatSetting(formats, value) {
  const control = menu(
    formats.map((value) => ({ value, label: FORMATS[value] })),
    value,
  );
  const element = wide(field(text.format, control, ABOUT[control.value]));
  control.addEventListener("input", () => element.lastChild.replaceChildren(ABOUT[control.value]));
  return { element, read: () => control.value };
}

/** @returns {Control} */
function pick(label, numbers, value) {
  const control = menu(
    numbers.map((value) => ({ value, label: `${value}` })),
    value,
  );
  return { element: field(label, control), read: () => Number(control.value) };
}

/** Empty stands for 0, which asks for the default. @returns {Control} */
function number(label, value, placeholder, unit = 1) {
  const limits = { min: 0, max: 4096, step: unit === 1 ? 1 : "any" };
  const control = input({ type: "number", ...limits, placeholder, value: value / unit || null });
  return { element: field(label, control), read: () => Math.round(Number(control.value) * unit) };
}

/** @returns {Control} */
function decimal(label, value) {
  const control = input({
    type: "number",
    min: 0,
    step: "any",
    placeholder: text.automatic,
    value,
  });
  return {
    element: field(label, control),
    read: () => (control.value ? control.valueAsNumber : undefined),
  };
}

/** @returns {Control} */
function tick(label, checked) {
  const control = input({ type: "checkbox", checked });
  return { element: wide(field(label, control)), read: () => control.checked };
}

/** @returns {Control} */
function pointsSetting(points = []) {
  const pattern = String.raw`\s*\d+(\.\d+)?([,\s]+\d+(\.\d+)?)*\s*`;
  const control = input({ value: points.join(", "), pattern, placeholder: text.automatic });
  const read = () => (control.value.match(/[\d.]+/g) ?? []).map(Number);
  return { element: field(text.points, control, text.pointsHint), read };
}

/** @returns {Control} */
function tieBreaksSetting(old = []) {
  const known = Object.entries(TIE_BREAKS).map(([value, label]) => ({ value, label }));
  const firstOnly = [
    { value: "", label: text.automatic },
    { value: "none", label: text.none },
  ];
  const menus = known.map((_, index) => {
    const choices = [...(index ? [{ value: "", label: "–" }] : firstOnly), ...known];
    return menu(choices, old[index] ?? "", { "aria-label": text.tieBreak(index + 1) });
  });
  const values = () => menus.map(({ value }) => value).filter(Boolean);
  return {
    element: legend(text.tieBreaks, html("div", { class: "settings" }, menus)),
    read: () => (menus[0].value === "none" ? ["none"] : values()),
  };
}

/** @returns {Setting} */
function arbitersSetting(people, old = []) {
  const isNamed = ({ personId }) => old.some((one) => one.personId === personId);
  const boxes = people.map((person) => input({ type: "checkbox", checked: isNamed(person) }));
  return {
    element: legend(
      text.arbiters,
      people.map(({ name }, index) => field(name, boxes[index])),
    ),
    read: () => people.filter((_, index) => boxes[index].checked),
  };
}

function legend(label, content) {
  return wide(html("fieldset", { class: "group" }, html("legend", {}, label), content));
}
