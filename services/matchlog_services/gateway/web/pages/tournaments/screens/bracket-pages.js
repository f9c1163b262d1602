// Cuts a bracket into pages whose names can be read from across a hall.
//
// A bracket that fits is one page. Otherwise the winners' and the losers' sides part, each keeps
// the stages around the one in play, and a stage that is still too tall is split into its branches.

import { layOutBracket, stagesOf } from "../parts/bracket.js";

/** @typedef {import("../parts/bracket.js").Node} Node */
/** @typedef {(nodes: Node[]) => boolean} Fits */

/**
 * @param {Node[]} nodes
 * @param {{across: number, down: number}} room In ems of the smallest legible text.
 * @returns {Node[][]}
 */
export function bracketPages(nodes, room) {
  /** @type {Fits} */
  const fits = (some) => {
    const { across, down } = layOutBracket(some);
    return across <= room.across && down <= room.down;
  };
  const fitsAcross = (stages) => layOutBracket(stages.flat()).across <= room.across;
  if (!nodes.length) return [];
  if (fits(nodes)) return [nodes];
  return [false, true]
    .map((losers) => stagesOf(nodes, losers))
    .filter((stages) => stages.length)
    .flatMap((stages) => branches(currentStages(stages, fitsAcross, fits), fits))
    .filter(hasNames);
}

/** @param {Node[]} nodes */
const hasNames = (nodes) => nodes.some(({ lines }) => lines.some(({ id }) => id));

/**
 * The stages from the first that is not over to the first that nobody has reached, as far as there
 * is width. Earlier ones and then later ones are added while they need no further page.
 * @param {Node[][]} stages @param {(stages: Node[][]) => boolean} fitsAcross @param {Fits} fits
 */
function currentStages(stages, fitsAcross, fits) {
  const open = stages.findIndex((stage) => stage.some(({ settled }) => !settled));
  let first = open < 0 ? stages.length - 1 : open;
  let end = first + 1;
  const last = Math.min(stages.findLastIndex(hasNames) + 1, stages.length - 1);
  while (end <= last && fitsAcross(stages.slice(first, end + 1))) end++;
  while (first > 0 && fits(stages.slice(first - 1, end).flat())) first--;
  while (end < stages.length && fits(stages.slice(first, end + 1).flat())) end++;
  return stages.slice(first, end).flat();
}

/**
 * Halves the tables that nothing here leads to, each with its winner's way on, until they fit.
 * @param {Node[]} nodes Each after its sources. @param {Fits} fits
 * @returns {Node[][]}
 */
function branches(nodes, fits) {
  const ids = new Set(nodes.map(({ id }) => id));
  const starts = nodes.filter(({ winnersOf }) => !winnersOf.some((id) => ids.has(id)));
  if (starts.length < 2 || fits(nodes)) return [nodes];
  const half = Math.ceil(starts.length / 2);
  return [starts.slice(0, half), starts.slice(half)].flatMap((some) => {
    const reached = new Set(some.map(({ id }) => id));
    for (const { id, winnersOf } of nodes) {
      if (winnersOf.some((source) => reached.has(source))) reached.add(id);
    }
    const branch = nodes.filter(({ id }) => reached.has(id));
    return branches(branch, fits);
  });
}
