// Changing a table's result, and asking what becomes of the play that rested on it.

import { html } from "../../lib/dom.js";
import { isOrganizer } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { Mistake } from "../../parts/messages.js";
import { askWhich } from "./choices.js";
import { placesForm, teamForm } from "./result-form.js";
import { roundName, words } from "./words.js";

/** @typedef {import("./tournament.js").Tournament} Tournament */

const text = translate({
  set: ["Set the result", "결과 입력"],
  again: ["Play it again", "재경기"],
  againHint: [
    "The match no longer counts, and its players get a new one.",
    "이 경기는 무효가 되고 새 경기가 열립니다.",
  ],
  laterTitle: ["Later play rests on this result", "이 결과를 바탕으로 이후 경기가 시작되었습니다"],
  laterWhy: [
    "With the right result, later tables might have been paired otherwise.",
    "결과가 처음부터 맞았다면 이후 대진이 달라졌을 수 있습니다.",
  ],
  keep: ["Keep the later tables", "이후 경기 유지"],
  keepHint: [
    "The result changes. Later pairings and results stand, and so does who went on.",
    "결과만 정정합니다. 이후의 대진과 결과, 진출자는 그대로입니다.",
  ],
  replay: ["Annul them and pair again", "무효로 하고 다시 대진"],
  replayHint: [
    "The later tables stop and no longer count, even if finished. You then pair them anew.",
    "이후 경기는 끝났더라도 모두 무효가 됩니다. 그런 다음 대진을 다시 짭니다.",
  ],
  unchanged: ["The result was not changed.", "결과를 바꾸지 않았습니다."],
  ruled: [
    ({ name, reason }) => `${name} ruled a new result: ${reason}`,
    ({ name, reason }) => `${name} 님의 판정: ${reason}`,
  ],
  overrule: ["Let the old result stand", "기존 결과 유지"],
});

/** @param {Tournament} tournament @param {(table: any) => boolean} wanted */
function findTable({ report }, wanted) {
  const round = report.rounds.find(({ tables }) => tables.some(wanted));
  return { round, table: round.tables.find(wanted) };
}

/** @param {Tournament} tournament @param {string} tableKey */
export function offerCorrection(tournament, tableKey) {
  const { round, table } = findTable(tournament, ({ key }) => key === tableKey);
  const choices = table.matches.map((match, index) => {
    const form = formFor(tournament, round, table, match);
    const game = table.matches.length > 1 ? `${words.game(index + 1)}: ` : "";
    const correct = (result, reason) =>
      sendCorrection(tournament, { match: match.key, result }, reason);
    const mayReplay = match.state !== "waiting" && (!tournament.duplicate || round.sealed);
    return [
      {
        label: game + text.set,
        fields: form.fields,
        work: (reason) => correct(form.read(), reason),
      },
      mayReplay && {
        label: game + text.again,
        hint: text.againHint,
        work: (reason) => correct(undefined, reason),
      },
    ];
  });
  const title = `${roundName(tournament, round.number)} · ${words.table(table.number)}`;
  const latestFirst = choices.reverse().flat().filter(Boolean);
  return askWhich(
    title,
    null,
    latestFirst.map((choice) => ({ ...choice, reason: "required" })),
  );
}

function formFor(tournament, round, table, match) {
  const names = match.seats.map((id) => tournament.label(id));
  if (!tournament.duplicate) return placesForm(names, match);
  const rivals = round.tables
    .filter((other) => other !== table)
    .map((other) => ({
      label: tournament.label(other.entrants[0]),
      rank: other.matches.at(-1)?.rank,
    }))
    .filter(({ rank }) => rank?.length);
  return teamForm(names.length, match, rivals);
}

/** @param {Tournament} tournament @param {object} correction @param {string} reason */
async function sendCorrection(tournament, correction, reason) {
  try {
    await tournament.direct({ correct: correction }, reason);
  } catch (error) {
    if (error.code !== "FAILED_PRECONDITION" || !isOrganizer()) throw error;
    const why = html("p", {}, text.laterWhy);
    const settled = await askWhich(
      text.laterTitle,
      why,
      laterChoices(tournament, correction, reason),
    );
    if (!settled) throw new Mistake(text.unchanged);
  }
}

function laterChoices(tournament, correction, reason) {
  const send = (later) => () => tournament.direct({ correct: { ...correction, later } }, reason);
  return [
    { label: text.keep, hint: text.keepHint, work: send("LATER_KEEP") },
    { label: text.replay, hint: text.replayHint, work: send("LATER_REPLAY") },
  ];
}

/**
 * Decides on a result that was ruled at a match's own desk.
 * @param {Tournament} tournament
 * @param {any} question A DeskQuestion.
 */
export function offerDecision(tournament, { match, ruling, problem }) {
  const isIt = ({ key }) => key === match;
  const { round, table } = findTable(tournament, ({ matches }) => matches.some(isIt));
  const { places, scores, rank } = table.matches.find(isIt);
  const old = { match, result: { places, scores, rank } };
  const intro = [html("p", {}, text.ruled(ruling)), html("p", { class: "soft sentence" }, problem)];
  return askWhich(`${roundName(tournament, round.number)} · ${words.table(table.number)}`, intro, [
    ...laterChoices(tournament, { match, result: ruling.result }, ruling.reason),
    places.length > 0 && {
      label: text.overrule,
      reason: "required",
      work: (reason) => tournament.direct({ correct: old }, reason),
    },
  ]);
}
