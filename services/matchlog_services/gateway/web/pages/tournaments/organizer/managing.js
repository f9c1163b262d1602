// What the organizer can do about one player or team.

import { field, input } from "../../../parts/controls.js";
import { askChoice } from "../arbiters/choices.js";
import { warningLine } from "../parts/notices.js";
import { words } from "../parts/words.js";
import { showCard, teamField } from "./registration.js";

/**
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 * @typedef {import("../arbiters/choices.js").Choice} Choice
 */

const text = words.managing;

/** @param {Tournament} tournament @param {string} id */
export function offerManaging(tournament, id) {
  const entrant = tournament.entrant(id);
  const isPlayer = !entrant.members.length;
  const title = [entrant.label, entrant.external_id].filter(Boolean).join(" · ");
  return askChoice(title, null, [
    ...(isPlayer && !entrant.bot ? cardChoices(tournament, entrant) : []),
    renaming(tournament, entrant),
    isPlayer && tournament.duplicate && changingTeam(tournament, entrant),
    mayBeExcused(tournament, entrant) && excusing(tournament, entrant),
    ...statusChoices(tournament, entrant),
    entrant.removable && {
      label: text.remove,
      hint: withProposalWarning(tournament, id, text.removeHint),
      work: () => tournament.direct({ remove: { player: id } }),
    },
  ]);
}

/** @param {any} table @param {string} id */
const seats = ({ entrants, members }, id) => entrants.includes(id) || members.includes(id);

/** @param {Tournament} tournament @param {string} id @param {string} hint */
function withProposalWarning({ report: { proposal }, duplicate }, id, hint) {
  if (!proposal) return hint;
  const proposed = proposal.byes.includes(id) || proposal.tables.some((one) => seats(one, id));
  return proposed || duplicate ? `${hint} ${text.discards}` : hint;
}

/** @param {Tournament} tournament @param {any} player @returns {Choice[]} */
function cardChoices(tournament, { id, label }) {
  const table = tournament.report.rounds
    .flatMap(({ tables }) => tables)
    .find((one) => !one.done && seats(one, id) && !one.absent.includes(id) && !one.stand_ins[id]);
  const warning = table && text.atTable(label, words.table(table.number));
  const reissue = async () => {
    await tournament.direct({ link: { player: id } });
    await showCard(tournament, id);
  };
  return [
    { label: text.card, hint: text.cardHint, work: () => showCard(tournament, id) },
    {
      label: text.newCard,
      hint: text.newCardHint,
      fields: warning && warningLine(warning),
      work: reissue,
    },
  ];
}

/** @param {Tournament} tournament @param {any} entrant @returns {Choice} */
function renaming(tournament, { id, name }) {
  const control = input({ required: true, maxlength: 40, value: name, autocomplete: "off" });
  return {
    label: text.rename,
    hint: text.renameHint,
    fields: field(words.name, control),
    work: () => tournament.direct({ rename: { id, name: control.value } }),
  };
}

/** @param {Tournament} tournament @param {any} player @returns {Choice} */
function changingTeam(tournament, { id, team }) {
  const { control, fields } = teamField(tournament, tournament.entrant(team)?.name);
  const work = () => tournament.direct({ joinTeam: { player: id, team: control.value } });
  const hint = withProposalWarning(tournament, id, text.moveHint);
  return { label: text.move, hint, fields, work };
}

/** @param {Tournament} tournament @param {any} player */
function mayBeExcused({ settings, report, round }, { status, excused }) {
  const goesOn = report.rounds.length < (settings.rounds || report.planned_rounds || Infinity);
  const swissAhead = settings.format === "swiss" && goesOn && !round?.knockout;
  return excused || (status === "active" && swissAhead);
}

/** @param {Tournament} tournament @param {any} player @returns {Choice} */
function excusing(tournament, { id, excused }) {
  return {
    label: excused ? text.unexcuse : text.excuse,
    hint: withProposalWarning(tournament, id, excused ? text.unexcuseHint : text.excuseHint),
    work: () => tournament.direct({ excuse: { player: id, excused: !excused } }),
  };
}

/** @param {Tournament} tournament @param {any} entrant @returns {(Choice | false)[]} */
function statusChoices(tournament, { id, status, team }) {
  const become = (status) => (reason) => tournament.direct({ setStatus: { id, status } }, reason);
  const leaving = (hint) => withProposalWarning(tournament, id, team ? text.leavesTeam : hint);
  return [
    status === "active"
      ? {
          label: text.withdraw,
          hint: leaving(text.withdrawHint),
          reason: "optional",
          work: become("STATUS_WITHDRAWN"),
        }
      : {
          label: text.restore,
          hint: text.restoreHint,
          reason: "optional",
          work: become("STATUS_ACTIVE"),
        },
    status !== "disqualified" && {
      label: text.disqualify,
      hint: leaving(text.disqualifyHint),
      reason: "required",
      work: become("STATUS_DISQUALIFIED"),
    },
  ];
}
