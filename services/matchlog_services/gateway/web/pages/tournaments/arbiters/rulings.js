// The dialog in which an arbiter rules on one match. Each ruling is appended to the match's log.

import { call } from "../../../lib/api.js";
import { newRequestId, newRetrySecret } from "../../../lib/bytes.js";
import { html } from "../../../lib/dom.js";
import { whyVoided } from "../../../lib/event-words.js";
import { loadGame } from "../../../lib/games.js";
import { getMatch } from "../../../lib/updates.js";
import { field, input, menu } from "../../../parts/controls.js";
import { icon } from "../../../parts/icons.js";
import { seatName } from "../../../parts/match-list.js";
import { showDialog } from "../../../parts/messages.js";
import { shareCard } from "../../../parts/share.js";
import { Tournament } from "../data/tournament.js";
import { words } from "../parts/words.js";
import { askChoice } from "./choices.js";
import { placesForm, reportedResult, teamForm } from "./result-form.js";
import { takingBack } from "./take-back.js";

/** @typedef {(ruling: object, reason: string, more?: object) => Promise<unknown>} Rule */

const text = words.rulings;

/** @param {{matchId: string, tournamentId: string}} match */
export async function offerRuling({ matchId, tournamentId }) {
  const tournament = tournamentId ? await Tournament.open(tournamentId, { asPublic: false }) : null;
  const match = await presentInfo(matchId, tournament);
  const game = await loadGame(match.game);
  const names = match.seats.map((one, seat) => seatName(one) || text.seat(seat + 1));
  /** @type {Rule} */
  const rule = (ruling, reason, more) => {
    const request = { requestId: newRequestId(), matchId, ruling: { ...ruling, reason }, ...more };
    return call("ArbiterService/Rule", request);
  };
  const plain = (kind, label, hint) => ({ label, hint, work: (why) => rule({ [kind]: {} }, why) });
  const [over, playing] = [match.stage === "STAGE_OVER", match.stage === "STAGE_PLAYING"];
  const callers = match.callingSeats.map((seat) => names[seat]).join(", ");

  const choices = [
    callers && plain("note", text.answer, text.noteHint),
    !over && !match.held && plain("hold", text.hold, text.holdHint),
    match.held && !match.heldByTournament && plain("resume", text.resume, text.resumeHint),
    playing && addingTime(rule),
    playing && (await takingBack(rule, game, match)),
    !over && substituting(rule, game, match, names),
    playing && plain("callTime", text.callTime, text.callTimeHint),
    !match.voided && deciding(rule, game, match, names),
    !callers && plain("note", text.note, text.noteHint),
  ];
  const warnings = [
    callers && text.calling(callers),
    tournament?.paused ? !over && text.allPaused : match.heldByTournament && text.countdown,
    match.voided && text.voided(whyVoided(match.voided)),
  ];
  const intro = [
    html("p", { class: "soft" }, `${game.title} · ${names.join(", ")}`),
    warnings
      .filter(Boolean)
      .map((one) => html("p", { class: "warning-line" }, icon("warning"), one)),
  ];
  return askChoice(
    text.title,
    intro,
    choices.map((one) => one && { ...one, reason: "required" }),
  );
}

/**
 * The organizer watches behind the broadcast delay, but must rule on the match as it is.
 * @param {string} matchId
 * @param {Tournament | null} tournament
 */
async function presentInfo(matchId, tournament) {
  const live = tournament?.view.liveTables.find(({ info }) => info.matchId === matchId);
  if (live) return live.info;
  const info = await getMatch(matchId);
  const reported = tournament?.report.rounds
    .flatMap(({ tables }) => tables.flatMap(({ matches }) => matches))
    .find((match) => match.match_id === matchId);
  if (info.stage === "STAGE_OVER" || !["over", "cancelled"].includes(reported?.state)) return info;
  const ending = reported.state === "over" ? { result: reportedResult(reported) } : { voided: {} };
  return { ...info, stage: "STAGE_OVER", held: false, heldByTournament: false, ...ending };
}

/**
 * @param {Rule} rule
 * @param {import("../../../lib/games.js").Game} game
 * @param {any} match
 * @param {string[]} names
 */
function deciding(rule, game, { stage, result: standing }, names) {
  const form = game.info.cooperative
    ? teamForm(names.length, standing)
    : placesForm(names, standing);
  function work(reason) {
    const result = form.read();
    // A result that is left as it was is no correction, but its reason still answers a call.
    return rule(result === standing ? { note: {} } : { result }, reason);
  }
  return {
    label: stage === "STAGE_OVER" ? text.correct : text.adjudicate,
    fields: form.fields,
    work,
  };
}

/** @param {Rule} rule */
function addingTime(rule) {
  const seconds = input({ type: "number", min: 1, max: 3600, value: 60, required: true });
  return {
    label: words.addTime,
    fields: field(text.seconds, seconds),
    work: (reason) => rule({ addTimeMs: seconds.valueAsNumber * 1000 }, reason),
  };
}

/**
 * @param {Rule} rule
 * @param {import("../../../lib/games.js").Game} game
 * @param {any} match
 * @param {string[]} names
 */
function substituting(rule, game, { matchId, seats }, names) {
  const empty = [...seats.keys()].filter((one) => !seats[one].person);
  const caption = (label, one) =>
    empty.includes(one) ? words.tableActions.notSeated(label) : label;
  const leavers = names.map((label, value) => ({ value, label: caption(label, value) }));
  const seat = menu(leavers, empty[0] ?? 0);
  const name = input({ required: true, maxlength: 40, autocomplete: "off" });
  const nameField = field(words.name, name);
  const bots = game.info.botLevels.map((value) => ({ value, label: words.bot(value) }));
  const onchange = () => {
    name.disabled = nameField.hidden = Boolean(replacement.value);
  };
  const replacement = menu([{ value: "", label: text.person }, ...bots], "", { onchange });

  async function work(reason) {
    const seatFor = (plan) => rule({ substitute: { seat: Number(seat.value), plan } }, reason);
    if (replacement.value) return seatFor({ bot: replacement.value });
    const request = { name: name.value, retrySecret: newRetrySecret() };
    const { person, token } = await call("MatchmakingService/SignUp", request, "");
    await seatFor({ person });
    showDialog(text.link(person.name), await shareCard(`/login?to=/m/${matchId}#${token}`));
  }

  const who = html(
    "div",
    { class: "field-pair" },
    field(text.leaves, seat),
    field(text.comes, replacement),
  );
  return { label: text.substitute, hint: text.substituteHint, fields: [who, nameField], work };
}
