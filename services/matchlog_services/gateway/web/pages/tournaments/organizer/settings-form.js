// How a tournament is played, as a form that shows only the fields that apply.

import { call } from "../../../lib/api.js";
import { html } from "../../../lib/dom.js";
import { words } from "../parts/words.js";
import {
  arbitersSetting,
  checkbox,
  decimal,
  formatSetting,
  nameSetting,
  number,
  numberMenu,
  pointsSetting,
  tieBreaksSetting,
} from "./setting-controls.js";

/** @typedef {import("./setting-controls.js").Setting} Setting */

const MAX_TABLE_SIZE = 4;
const MINUTE_MS = 60_000;

const text = words.settingsForm;

const isLeague = ({ format }) => format === "swiss" || format === "round-robin";
const hasCut = (chosen) => isLeague(chosen) && chosen.topCut > 0;

/** @returns {Promise<import("../../../lib/identity.js").Person[]>} */
export async function listArbiters() {
  const { invited } = await call("MatchmakingService/ListInvited");
  return invited.filter(({ role }) => role === "ROLE_ARBITER").map(({ person }) => person);
}

/**
 * @param {any} info The game's GameInfo.
 * @param {import("../../../lib/identity.js").Person[]} arbiters Those who can be chosen.
 * @param {any} [old] The settings so far.
 * @param {boolean} [begun]
 */
export function settingsForm(info, arbiters, old = {}, begun = false) {
  const all = {
    name: nameSetting(old.name),
    ...(info.cooperative ? teamSettings(info, old) : rivalSettings(info, old)),
    roundLimitMs: { ...number(text.limit, old.roundLimitMs, words.none, MINUTE_MS), main: true },
    noShowMs: { ...number(text.noShow, old.noShowMs, words.none, MINUTE_MS), main: true },
    checkIn: { ...checkbox(text.checkIn, old.checkIn), main: true, fixed: true },
    broadcastDelayMs: number(text.delay, old.broadcastDelayMs, words.none, 1000),
    signUpClosed: checkbox(text.signUpClosed, old.signUpClosed),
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
    /** @param {...import("../../../lib/dom.js").Child} extra */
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
  const formats = Object.keys(words.formats).filter((format) => format !== "duplicate");
  const scoring = { applies: isLeague, fixed: true };
  return {
    format: { ...formatSetting(formats, old.format), main: true, fixed: true },
    tableSize: {
      ...numberMenu(text.tableSize, sizes, old.tableSize),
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
    cutDouble: { ...checkbox(text.cutDouble, old.cutDouble), applies: hasCut },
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
      ...numberMenu(text.teamSize, sizes, old.tableSize ?? info.defaultPlayers),
      main: true,
      fixed: true,
    },
    rankBySize: checkbox(text.rankBySize, old.rankBySize),
    staggered: checkbox(text.staggered, old.staggered),
    showBoards: checkbox(text.showBoards, old.showBoards),
  };
}

const range = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);
