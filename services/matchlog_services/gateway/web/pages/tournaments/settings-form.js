// How a tournament is played, as a form that shows only the fields that apply.

import { call } from "../../lib/api.js";
import { html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import {
  arbitersSetting,
  decimal,
  formatSetting,
  nameSetting,
  number,
  pick,
  pointsSetting,
  tick,
  tieBreaksSetting,
} from "./setting-controls.js";
import { FORMATS, words } from "./words.js";

/** @typedef {import("./setting-controls.js").Setting} Setting */

const MAX_TABLE_SIZE = 4;
const MINUTE_MS = 60_000;

const text = translate({
  tableSize: ["Players at a table", "테이블 인원"],
  teamSize: ["Players in a drawn team", "추첨 팀의 인원"],
  rounds: ["Rounds", "라운드 수"],
  deals: ["Deals", "딜 수"],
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
  drawPoints: ["Points for a draw", "무승부 승점"],
  byePoints: ["Points for a bye", "부전승 승점"],
  delay: ["Broadcast delay in seconds", "중계 지연(초)"],
  signUpClosed: ["Close the sign-up link", "참가 신청 마감"],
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
    roundLimitMs: { ...number(text.limit, old.roundLimitMs, words.none, MINUTE_MS), main: true },
    checkIn: { ...tick(text.checkIn, old.checkIn), main: true, fixed: true },
    broadcastDelayMs: number(text.delay, old.broadcastDelayMs, words.none, 1000),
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
    rounds: { ...number(text.rounds, old.rounds, words.automatic), applies: isLeague, main: true },
    topCut: { ...number(text.topCut, old.topCut, words.none), applies: isLeague, main: true },
    bestOf: { ...number(text.bestOf, old.bestOf, "1"), fixed: true },
    groups: {
      ...number(text.groups, old.groups, "1"),
      applies: ({ format }) => format === "round-robin",
      fixed: true,
    },
    cutTableSize: {
      ...number(text.cutTableSize, old.cutTableSize, words.automatic),
      applies: hasCut,
    },
    cutBestOf: { ...number(text.cutBestOf, old.cutBestOf, words.automatic), applies: hasCut },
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
