// What the staff can do at one table.

import { html } from "../../../lib/dom.js";
import { button, field, input, linkButton } from "../../../parts/controls.js";
import { Mistake } from "../../../parts/messages.js";
import { askChoice } from "../arbiters/choices.js";
import { offerRuling } from "../arbiters/rulings.js";
import { setText } from "../parts/redraw.js";
import { tableCard } from "../parts/table-cards.js";
import { words } from "../parts/words.js";
import { offerCorrection } from "./corrections.js";

/**
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 * @typedef {import("../parts/table-cards.js").Card} Card
 */

const MINUTE_MS = 60_000;

const text = words.tableActions;

/** @param {Tournament} tournament @param {Card} card */
export function staffCard(tournament, card) {
  const { key, matchId, state } = card;
  const table = tournament.report.rounds.flatMap(({ tables }) => tables).find((t) => t.key === key);
  const watch = matchId && linkButton(words.watch, `/m/${matchId}`, "quiet");
  if (!table) return tableCard(card, { actions: watch }); // It is annulled.

  const action = (label, work) => button(label, work, "quiet");
  const present = card.sides.filter(({ id }) => !table.absent.includes(id));
  const wasPlayed = table.done && table.matches.some((match) => match.state === "over");
  const addTime = (addedMs) => ({ addTableTime: { table: key, addedMs } });
  const actions = [
    watch,
    matchId &&
      (!table.done || state === "called") &&
      action(text.desk, () => offerRuling({ matchId, tournamentId: tournament.id })),
    action(text.result, () => offerCorrection(tournament, key)),
    present.length > 0 &&
      !wasPlayed &&
      action(text.forfeit, () => offerForfeit(tournament, card, present)),
    hasLimit(table) &&
      action(words.addTime, () =>
        offerTime(tournament, titleAt(card, words.addTime), text.timeHint, addTime),
      ),
  ];
  return tableCard(card, { actions });
}

/** Whether a table has a limit that added time would put off. @param {any} table */
export const hasLimit = (table) => (table.ends_at_ms ?? table.forfeits_at_ms) !== null;

/** @param {Card} card @param {string} title */
const titleAt = ({ number }, title) => `${words.table(number)} · ${title}`;

/** @param {Tournament} tournament @param {Card} card @param {Card["sides"]} sides Not yet out. */
function offerForfeit(tournament, card, sides) {
  const consequence = html("p", { class: "soft", "aria-live": "polite" });
  const boxes = sides.map(({ missing }) =>
    input({ type: "checkbox", checked: missing || sides.length === 1, onchange: explain }),
  );
  const chosen = () => sides.filter((_, index) => boxes[index].checked).map(({ id }) => id);

  function explain() {
    const leavesNobody = chosen().length === sides.length && !tournament.duplicate;
    setText(consequence, leavesNobody ? text.allForfeit : text.someForfeit);
  }

  function work(reason) {
    const [entrant, ...others] = chosen();
    if (!entrant) throw new Mistake(text.chooseWho);
    return tournament.direct({ forfeit: { table: card.key, entrant, others } }, reason);
  }

  const caption = ({ label, missing }) => (missing ? text.notSeated(label) : label);
  const who = html(
    "fieldset",
    { class: "group" },
    html("legend", {}, text.who),
    sides.map((side, index) => field(caption(side), boxes[index])),
  );
  explain();
  return askChoice(titleAt(card, text.forfeit), null, [
    { label: text.forfeit, fields: [who, consequence], reason: "optional", work },
  ]);
}

/**
 * Asks how much time to add, to one table or to all.
 * @param {Tournament} tournament
 * @param {string} title
 * @param {string} hint
 * @param {(addedMs: number) => object} step
 */
export function offerTime(tournament, title, hint, step) {
  const minutes = input({ type: "number", min: 1, max: 60, value: 5, required: true });
  const work = (reason) => tournament.direct(step(minutes.valueAsNumber * MINUTE_MS), reason);
  const fields = field(words.minutes, minutes);
  return askChoice(title, null, [{ label: title, hint, fields, reason: "optional", work }]);
}
