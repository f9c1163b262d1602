// The card at the top of a player's page: where they stand just now, and what they can do next.

import { randomBytes } from "../../../lib/bytes.js";
import { html } from "../../../lib/dom.js";
import { button, linkButton } from "../../../parts/controls.js";
import { stateLabel } from "../parts/table-cards.js";
import { roundName, timeOfDay, words } from "../parts/words.js";
import { seatButton } from "./next-table.js";

/**
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 * @typedef {(step: object) => Promise<void>} Attend Takes a step of AttendTournament.
 * @typedef {object} Situation
 * @property {string} headline
 * @property {import("../../../lib/dom.js").Child[]} lines
 * @property {HTMLElement} [action] What they are asked to do.
 */

const text = words.player;

/**
 * @param {Tournament} tournament
 * @param {any} own An Attendance, with `out` and `requestedBye` added from the report.
 * @param {Attend} attend
 */
export function drawSituation(tournament, own, attend) {
  const { headline, lines, action } = situation(tournament, own, attend);
  const lastMatch = !action && own.outcome?.matchId;
  return html(
    "section",
    { class: `situation panel stack ${action ? "due" : ""}` },
    html("bdi", { class: "soft" }, own.label),
    html("h2", {}, headline),
    lines.filter(Boolean).map((line) => html("p", {}, line)),
    action,
    lastMatch && linkButton(text.lastMatch, `/m/${lastMatch}`, "quiet"),
    own.team && html("small", {}, text.team(own.team, own.teamMembers.join(", "))),
  );
}

/** @param {Tournament} tournament @param {any} own @param {Attend} attend @returns {Situation} */
function situation(tournament, own, attend) {
  const action = (label, step) => button(label, () => attend(step), "primary large");
  if (own.status === "STATUS_DISQUALIFIED") {
    return { headline: text.disqualified, lines: [text.askStaff] };
  }
  if (own.table) return atTable(tournament, own.table);
  if (own.status === "STATUS_WITHDRAWN" && !own.finished) {
    const headline = own.teamLeft ? text.teamWithdrawn : text.withdrawn;
    return { headline, lines: [text.missed], action: action(text.comeBack, { signUp: {} }) };
  }
  const outcome = outcomeOf(tournament, own);
  if (own.finished) return { headline: text.over, lines: [outcome?.detail, text.thanks] };
  if (own.mustCheckIn) {
    const checkIn = action(text.here, { checkIn: randomBytes(32) });
    return { headline: text.checkIn, lines: [text.checkInHint], action: checkIn };
  }
  if (outcome) {
    const next = own.out ? text.noMore : own.excused ? text.excused : text.stay;
    return { headline: outcome.headline, lines: [outcome.detail, next] };
  }
  if (own.out) return { headline: text.out, lines: [text.thanks] };
  return { headline: waitingWords(own), lines: [own.excused ? text.excused : text.stay] };
}

/** @param {any} own */
function waitingWords({ bye, requestedBye, round }) {
  if (bye) return requestedBye ? text.requestedBye : text.bye;
  return round ? text.between : text.entered;
}

/** @param {Tournament} tournament @param {any} table @returns {Situation} */
function atTable(tournament, table) {
  const others = table.names.filter((_, seat) => seat !== table.seat).join(", ");
  const facts = [
    roundName(tournament, table.round),
    table.bestOf > 1 && text.series(table.game, table.bestOf),
    others && (tournament.duplicate ? text.together : text.against)(others),
  ];
  // While the table is paused, its time of forfeit is still moving.
  const isDue = table.forfeitsAtMs !== undefined && table.pausedAtMs === undefined;
  return {
    headline: words.table(table.number),
    lines: [
      facts.filter(Boolean).join(" · "),
      stateLabel(table.state),
      isDue && text.sitBy(timeOfDay(table.forfeitsAtMs)),
    ],
    action: seatButton(table, "primary large"),
  };
}

/** What became of their last table, unless they simply played it. @param {Tournament} tournament */
function outcomeOf(tournament, { outcome, team }) {
  const kind = outcome?.kind === "forfeited" && team ? "teamForfeited" : outcome?.kind;
  const said = words.outcomes[kind];
  if (!said) return null;
  const where = `${roundName(tournament, outcome.round)} · ${words.table(outcome.number)}`;
  return { headline: said.headline, detail: said.detail(where) };
}
