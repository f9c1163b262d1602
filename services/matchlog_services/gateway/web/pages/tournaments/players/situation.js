// The card at the top of a player's page: where they stand just now, and what they can do next.

import { randomBytes } from "../../../lib/bytes.js";
import { html } from "../../../lib/dom.js";
import { button, linkButton } from "../../../parts/controls.js";
import { stateLabel } from "../parts/table-cards.js";
import { roundName, words } from "../parts/words.js";
import { seatButton, sitByWords } from "./next-table.js";
import { outcomeWords } from "./outcome.js";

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
 * @param {any} own An Attendance, with `out`, `stage` and `requestedBye` added from the report.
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
  if (own.table) return atTable(tournament, own);
  if (own.status === "STATUS_WITHDRAWN" && !own.finished) {
    const headline = own.teamLeft ? text.teamWithdrawn : text.withdrawn;
    return { headline, lines: [text.missed], action: action(text.comeBack, { signUp: {} }) };
  }
  const outcome = outcomeWords(own);
  if (own.finished) {
    const last = outcome && [html("strong", {}, outcome.headline), html("br"), outcome.detail];
    return { headline: text.over, lines: [last, text.thanks] };
  }
  if (own.mustCheckIn) {
    const checkIn = action(text.here, { checkIn: randomBytes(32) });
    return { headline: text.checkIn, lines: [text.checkInHint], action: checkIn };
  }
  if (outcome) {
    const next = own.out ? text.noMore : own.excused ? text.excused : text.stay;
    return {
      headline: outcome.headline,
      lines: [outcome.detail, own.stage && text.next(own.stage), next],
    };
  }
  if (own.out) return { headline: text.out, lines: [text.thanks] };
  return { headline: waitingWords(own), lines: [own.excused ? text.excused : text.stay] };
}

/** @param {any} own */
function waitingWords({ bye, requestedBye, round }) {
  if (bye) return requestedBye ? text.requestedBye : text.bye;
  return round ? text.between : text.entered;
}

/** @param {Tournament} tournament @param {any} own @returns {Situation} */
function atTable(tournament, { table, stage }) {
  const others = table.names.filter((_, seat) => seat !== table.seat).join(", ");
  const facts = [
    roundName(tournament, table.round),
    stage,
    table.bestOf > 1 && text.series(table.game, table.bestOf),
    others && (tournament.duplicate ? text.together : text.against)(others),
  ];
  return {
    headline: words.table(table.number),
    lines: [facts.filter(Boolean).join(" · "), stateLabel(table.state), sitByWords(table)],
    action: seatButton(table, "primary large"),
  };
}

/** @param {any} call An Attendance.Call. */
export function drawCall({ matchId, answered }) {
  return html(
    "div",
    { class: "panel row spread own-call" },
    html("strong", {}, answered ? text.answered : text.called),
    answered && linkButton(text.readAnswer, `/m/${matchId}`),
  );
}
