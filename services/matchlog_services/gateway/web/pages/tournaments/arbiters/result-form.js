// The fields in which an arbiter gives a match its result.

import { html } from "../../../lib/dom.js";
import { field, input, menu } from "../../../parts/controls.js";
import { words } from "../parts/words.js";

/** @typedef {{fields: import("../../../lib/dom.js").Child, read: () => object}} ResultForm */

const text = words.resultForm;

const wholeNumber = (value) => input({ type: "number", step: 1, required: true, value });

/**
 * @param {string[]} names Of the seats.
 * @param {{places?: number[], scores?: (number | string)[]}} [old]
 * @returns {ResultForm}
 */
export function placesForm(names, { places = [], scores = [] } = {}) {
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
  return {
    fields: [seats.map(row), html("small", {}, text.tie)],
    read() {
      const given = seats.map(({ place }) => Number(place.value));
      return {
        places: given.map((place) => 1 + given.filter((other) => other < place).length),
        scores: seats.map(({ score }) => score.valueAsNumber),
      };
    },
  };
}

/**
 * Teams are compared by a list of numbers that only the game understands, so the arbiter places
 * the team among its rivals instead.
 * @param {number} seats
 * @param {{won?: boolean, scores?: (number | string)[], rank?: (number | string)[]}} [old]
 * @param {{label: string, rank: number[]}[]} [rivals] Those whose results are known.
 * @returns {ResultForm}
 */
export function teamForm(seats, { won, scores = [], rank = [] } = {}, rivals = []) {
  const [success, score] = [input({ type: "checkbox", checked: won }), wholeNumber(scores[0] ?? 0)];
  const placings = [
    { label: text.byScore },
    ...(rank.length ? [{ label: text.unchanged, rank }] : []),
    ...rivals.flatMap((rival) => [
      { label: text.ahead(rival.label), rank: [...rival.rank, 1] },
      { label: text.level(rival.label), rank: rival.rank },
    ]),
  ];
  const placing = menu(placings.map(({ label }, value) => ({ value, label })));
  return {
    fields: [
      field(text.won, success),
      field(text.teamScore, score),
      field(text.compared, placing, text.byScoreHint),
    ],
    read: () => ({
      places: Array(seats).fill(1),
      scores: Array(seats).fill(score.valueAsNumber),
      won: success.checked,
      rank: placings[placing.selectedIndex].rank ?? [score.valueAsNumber],
    }),
  };
}
