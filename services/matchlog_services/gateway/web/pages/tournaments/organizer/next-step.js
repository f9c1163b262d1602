// The one thing that the organizer should do now.

import { randomBytes } from "../../../lib/bytes.js";
import { isOrganizer } from "../../../lib/identity.js";
import { deviceStore } from "../../../lib/storage.js";
import { button, linkButton } from "../../../parts/controls.js";
import { exportButton } from "../parts/exports.js";
import { roundName, words } from "../parts/words.js";
import { offerDecision } from "./corrections.js";
import { checkEveryoneIn, hasPlayersWithoutTeam, unchecked } from "./entrants.js";
import { showSignUpLink } from "./registration.js";
import { offerRoster } from "./roster.js";

/**
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 * @typedef {object} Step
 * @property {string} title
 * @property {string} hint
 * @property {string[]} actions The first is put forward.
 * @property {boolean} [urgent]
 * @property {string} [warning] Why the organizer is back at this step.
 */

const MAX_NAMES = 3;

const text = words.nextStep;

/** @param {string} tournamentId */
export const cardsSeenKey = (tournamentId) => `cards.${tournamentId}`;

/** What interrupts the usual order. @param {Tournament} tournament @returns {Step | undefined} */
function interruption(tournament) {
  const urgently = (title, hint, action) => ({ title, hint, actions: [action], urgent: true });
  const [question] = tournament.view.questions;
  if (question?.ruling) return urgently(text.question, text.questionHint, "decide");
  if (question) return urgently(text.lost, text.lostHint, "decide");
  if (tournament.paused) return urgently(text.paused, text.pausedHint, "resume");
}

/** What comes before the first pairing. @param {Tournament} tournament @returns {Step | undefined} */
function preparation(tournament) {
  const { players, discarded, next_step: asked } = tournament.report;
  if (tournament.round || asked === "start") return;
  const awaited = unchecked(tournament).length;
  const or = (...actions) => (asked === "pair" ? [...actions, "pair"] : actions);
  if (players.length < 2)
    return { title: text.enter, hint: text.enterHint, actions: ["import", "link"] };
  const pastCards = discarded || deviceStore.get(cardsSeenKey(tournament.id));
  if (!pastCards && players.some(({ bot }) => !bot)) {
    return { title: text.cards, hint: text.cardsHint, actions: or("cards") };
  }
  if (awaited) {
    return {
      title: text.checkIn,
      hint: text.checkInHint(words.players(awaited)),
      actions: or("everyone"),
    };
  }
  if (hasPlayersWithoutTeam(tournament))
    return { title: text.teams, hint: text.teamsHint, actions: or("draw") };
}

/** @param {Tournament} tournament @returns {Step} */
function usualStep(tournament) {
  const { report } = tournament;
  switch (report.next_step) {
    case "pair":
      return {
        title: text.ready(comingRound(tournament)),
        hint: text.readyHint,
        actions: ["pair"],
      };
    case "start":
      return review(tournament);
    case "wait":
      return roundInPlay(tournament);
    case "done": {
      const winners = report.standings.filter(({ rank }) => rank === 1).map(({ label }) => label);
      const hint = winners.length ? text.first(winners.join(", ")) : text.noWinner;
      return { title: text.done, hint, actions: ["export"] };
    }
    default:
      return { title: text.blocked, hint: report.obstacle, actions: [] };
  }
}

/** @param {Tournament} tournament @returns {Step} */
function review(tournament) {
  const late = tournament.report.proposal.left_out.map((id) => tournament.label(id));
  if (late.length) {
    const names = words.stepBox.andMore(
      late.slice(0, MAX_NAMES).join(", "),
      late.slice(MAX_NAMES).length,
    );
    const actions = ["pairAgain", "start"];
    return { title: text.leftOut(names), hint: text.leftOutHint, actions, urgent: true };
  }
  const awaited = unchecked(tournament).length;
  const hint = sentences(text.reviewHint, awaited && text.unchecked(words.players(awaited)));
  return { title: text.review, hint, actions: ["start", "pairAgain"] };
}

/** @param {Tournament} tournament @returns {Step} */
function roundInPlay(tournament) {
  const { report, view } = tournament;
  const round = report.rounds.find(({ done }) => !done);
  const empty = view.liveTables
    .flatMap(({ info }) => (info?.result ? [] : (info?.seats ?? [])))
    .filter((seat) => !seat.person);
  const name = roundName(tournament, round.number);
  return {
    title: tournament.now() < round.starts_at_ms ? text.countdown(name) : text.playing(name),
    hint: sentences(
      text.playingHint(round.tables.filter(({ done }) => done).length, round.tables.length),
      empty.length && text.absent(words.players(empty.length)),
    ),
    actions: report.obstacle ? [] : ["pair"],
  };
}

const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** @param {Tournament} tournament */
export const comingRound = (tournament) =>
  roundName(tournament, tournament.report.rounds.length + 1);

/** @type {Record<string, (tournament: Tournament, kind: string) => HTMLElement>} */
const ACTIONS = {
  import: (t, kind) => button(words.registration.import, () => offerRoster(t), kind),
  link: (t, kind) => button(words.registration.link, () => showSignUpLink(t), kind),
  cards: (t, kind) => linkButton(words.registration.cards, `/t/${t.id}/cards`, kind),
  everyone: (t, kind) => button(words.entrants.everyone, () => checkEveryoneIn(t), kind),
  draw: (t, kind) => button(words.entrants.draw, () => t.direct({ drawTeams: {} }), kind),
  pair: (t, kind) => button(text.pair(comingRound(t)), () => t.direct({ pair: {} }), kind),
  pairAgain: (t, kind) => button(text.pairAgain, () => t.direct({ pair: {} }), kind),
  start: (t, kind) =>
    button(
      text.start(comingRound(t)),
      () => t.direct({ start: { randomness: randomBytes(32) } }),
      kind,
    ),
  resume: (t, kind) => button(text.resume, () => t.direct({ pause: false }), kind),
  decide: (t, kind) => button(text.decide, () => offerDecision(t, t.view.questions[0]), kind),
  export: exportButton,
};
const FOR_ARBITERS = ["everyone", "resume", "export"];

/** @param {Tournament} tournament @param {string} action @param {string} [kind] */
export const stepButton = (tournament, action, kind = "") => ACTIONS[action](tournament, kind);

/** @param {Tournament} tournament @returns {Step} With the actions that this person may take. */
export function nextStep(tournament) {
  const { discarded, next_step: asked } = tournament.report;
  const usual = preparation(tournament) ?? usualStep(tournament);
  const warned = discarded && asked !== "done" && { warning: discarded, urgent: true };
  const step = interruption(tournament) ?? { ...usual, ...warned };
  const actions = step.actions.filter((name) => isOrganizer() || FOR_ARBITERS.includes(name));
  return { ...step, actions };
}
