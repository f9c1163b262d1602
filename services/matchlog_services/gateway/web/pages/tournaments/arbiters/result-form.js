// The fields in which an arbiter gives a match its result. Each form opens with the result that
// stands, and gives back that very result unless a field was changed.

import { html } from "../../../lib/dom.js";
import { field, input, menu } from "../../../parts/controls.js";
import { words } from "../parts/words.js";

/**
 * @typedef {{places: number[], scores: (number | string)[], won?: boolean, rank: (number | string)[]}} Result
 * @typedef {{fields: import("../../../lib/dom.js").Child, read: () => Result}} ResultForm
 */

const text = words.resultForm;

const wholeNumber = (value) => input({ type: "number", step: 1, required: true, value });

/**
 * @param {any} match A match of the report.
 * @returns {Result | undefined} Undefined if it has none, or its deal is still sealed.
 */
export function reportedResult({ places, scores, won, rank }) {
  return places.length ? { places, scores, won: won ?? undefined, rank } : undefined;
}

/** @param {() => Result} read @param {Result} [standing] @returns {() => Result} */
function unlessUnchanged(read, standing) {
  const atFirst = JSON.stringify(read());
  return () => (standing && JSON.stringify(read()) === atFirst ? standing : read());
}

/**
 * @param {string[]} names Of the seats.
 * @param {Result} [standing]
 * @returns {ResultForm}
 */
export function placesForm(names, standing) {
  const { places = [], scores = [] } = standing ?? {};
  const choices = [
    { value: "", label: "" },
    ...names.map((_, i) => ({ value: i + 1, label: `${i + 1}` })),
  ];
  const seats = names.map((name, seat) => ({
    name,
    place: menu(choices, places[seat] ?? "", { required: true }),
    score: wholeNumber(scores[seat] ?? 0),
  }));
  const row = ({ name, place, score }) =>
    html(
      "div",
      { class: "field-pair" },
      field(text.place(name), place),
      field(text.score(name), score),
    );
  const read = () => {
    const given = seats.map(({ place }) => Number(place.value));
    return {
      places: given.map((place) => 1 + given.filter((other) => other < place).length),
      scores: seats.map(({ score }) => score.valueAsNumber),
      rank: [],
    };
  };
  return {
    fields: [seats.map(row), html("small", {}, text.tie)],
    read: unlessUnchanged(read, standing),
  };
}

/**
 * Teams are compared by a list of numbers that only the game understands, so the arbiter places
 * the team among its rivals instead.
 * @param {number} seats
 * @param {Result} [standing] Without one, the score must be filled in.
 * @param {{label: string, rank: number[]}[]} [rivals] Those whose results are known.
 * @returns {ResultForm}
 */
export function teamForm(seats, standing, rivals = []) {
  const success = input({ type: "checkbox", checked: standing?.won });
  const score = wholeNumber(standing && (standing.scores[0] ?? 0));
  const asNow = { label: text.unchanged, rank: standing?.rank };
  const placings = [
    { label: text.byScore },
    ...(standing?.rank.length ? [asNow] : []),
    ...rivals.flatMap((rival) => [
      { label: text.ahead(rival.label), rank: [...rival.rank, 1] },
      { label: text.level(rival.label), rank: rival.rank },
    ]),
  ];
  const placing = menu(placings.map(({ label }, value) => ({ value, label })));

  // Until the arbiter chooses a placing, it follows the score: another score has another rank.
  let isChosen = false;
  function suggestPlacing() {
    const isSame = score.value === score.defaultValue && success.checked === success.defaultChecked;
    if (!isChosen) placing.selectedIndex = isSame ? Math.max(0, placings.indexOf(asNow)) : 0;
  }
  suggestPlacing();
  for (const control of [success, score]) control.addEventListener("input", suggestPlacing);
  placing.addEventListener("change", () => {
    isChosen = true;
  });

  const read = () => ({
    places: Array(seats).fill(1),
    scores: Array(seats).fill(score.valueAsNumber),
    won: success.checked,
    rank: placings[placing.selectedIndex].rank ?? [score.valueAsNumber],
  });
  return {
    fields: [
      field(text.won, success),
      field(text.teamScore, score),
      field(text.compared, placing, text.byScoreHint),
    ],
    read: unlessUnchanged(read, standing),
  };
}
