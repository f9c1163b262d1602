// A knockout, laid out in ems so that a screen can scale it by its font size.

import { html, svg } from "../../../lib/dom.js";
import { icon } from "../../../parts/icons.js";
import { syncItem } from "./redraw.js";
import { describeTable } from "./table-cards.js";
import { words } from "./words.js";

/** @typedef {ReturnType<typeof describeBracket>[number]} Node */

const [WIDTH, GUTTER, LINE, SPACE, TITLE] = [14, 2, 1.55, 0.45, 1.7];

const text = words.bracketView;

/**
 * The report's nodes, each with the lines that it shows.
 * @param {import("../data/tournament.js").Tournament} tournament
 */
export function describeBracket(tournament) {
  const { bracket, rounds } = tournament.report;
  const played = new Map(rounds.flatMap((r) => r.tables.map((table) => [table.key, [r, table]])));
  return bracket.map((node) => {
    const card = played.has(node.table)
      ? describeTable(tournament, ...played.get(node.table))
      : null;
    const seats = node.entrants.map((id, index) => {
      const side = card?.sides[index];
      return {
        id,
        label: id ? tournament.label(id) : text.open,
        series: side?.series,
        forfeited: side?.forfeited,
        first: node.finish[0] === id,
        beaten: node.finish.indexOf(id) >= Math.ceil(node.entrants.length / 2),
      };
    });
    // Nobody goes on by forfeiting, and the report leaves out a seat that so stays empty.
    const empty = node.sources.slice(seats.length).map(() => ({ id: null, label: text.empty }));
    // The final's reset has no sources, since the same entrants meet again.
    const sources = node.side === "R" ? [["F", 0]] : node.sources;
    return {
      id: node.id,
      side: node.side,
      title: node.title,
      from: sources.map(([id]) => id),
      winnersOf: sources.filter(([, position]) => position === 0).map(([id]) => id),
      settled: Boolean(card?.done) || node.finish.length > 0 || seats.length < 2,
      bye: seats.length === 1 && node.side !== "F",
      lines: [...seats, ...empty],
    };
  });
}

/** The columns of one side. The final is on the winners'. @param {Node[]} nodes @param {boolean} losers */
export function stagesOf(nodes, losers) {
  const half = nodes.filter(({ side }) => (side === "L") === losers);
  return [...Map.groupBy(half, ({ title }) => title).values()];
}

/** Places the winners' side and the final, with the losers' side below. @param {Node[]} nodes */
export function layOutBracket(nodes) {
  const [titles, boxes] = [[], new Map()];
  let [across, down] = [0, 0];
  for (const losers of [false, true]) {
    const top = down && down + SPACE;
    for (const [column, stage] of stagesOf(nodes, losers).entries()) {
      const x = column * (WIDTH + GUTTER);
      let free = top + TITLE;
      titles.push({ title: stage[0].title, x, y: top });
      for (const node of stage) {
        const height = node.lines.length * LINE;
        const feeders = node.from
          .map((id) => boxes.get(id))
          .filter((box) => box?.losers === losers);
        const middle = feeders.reduce((sum, box) => sum + box.middle, 0) / (feeders.length || 1);
        const y = Math.max(free, middle - height / 2);
        boxes.set(node.id, { node, losers, feeders, x, y, middle: y + height / 2 });
        free = y + height + SPACE;
      }
      [across, down] = [Math.max(across, x + WIDTH), Math.max(down, free)];
    }
  }
  return { titles, boxes: [...boxes.values()], across, down };
}

/** @param {Node[]} nodes */
export function drawBracket(nodes) {
  const { titles, boxes, across, down } = layOutBracket(nodes);
  const joins = boxes.flatMap(({ feeders, x, middle }) =>
    feeders.map((box) => `M${box.x + WIDTH} ${box.middle}H${x - GUTTER / 2}V${middle}H${x}`),
  );
  return html(
    "div",
    { class: "bracket", style: { "--across": across, "--down": down } },
    svg(
      "svg",
      { viewBox: `0 0 ${across} ${down}`, "aria-hidden": "true" },
      svg("path", { d: joins.join("") }),
    ),
    titles.map(({ title, x, y }) => placed(html("h3", {}, title), x, y)),
    boxes.map(({ node, x, y }) => placed(drawNode(node), x, y)),
  );
}

/** @param {HTMLElement} element @param {number} x @param {number} y */
function placed(element, x, y) {
  Object.assign(element.style, { left: `${x}em`, top: `${y}em`, width: `${WIDTH}em` });
  return element;
}

/** @param {Node} node */
function drawNode({ title, lines, bye }) {
  const line = ({ id, label, series, forfeited, first, beaten }, index) =>
    html(
      "li",
      { class: first ? "first" : beaten || forfeited || !id ? "soft" : null },
      html("bdi", {}, label),
      bye && index === 0 && html("small", {}, words.bye),
      forfeited && html("small", {}, words.tableCard.forfeit),
      first && [icon("check"), html("span", { class: "visually-hidden" }, text.first)],
      series && html("b", {}, series),
    );
  return html(
    "ul",
    { "aria-label": title, style: { "--line-height": `${LINE}em` } },
    lines.map(line),
  );
}

/** @param {import("../data/tournament.js").Tournament} tournament */
export function bracketView(tournament) {
  const attributes = { role: "region", "aria-label": words.bracket, tabindex: 0 };
  const element = html("div", { class: "panel scrolls", ...attributes });
  const show = syncItem(element, drawBracket);
  return {
    element,
    wanted: () => tournament.report.bracket.length > 0,
    show: () => show(describeBracket(tournament)),
  };
}
