// A knockout, laid out in ems so that a screen can scale it by its font size.

import { html, svg } from "../../../lib/dom.js";
import { icon } from "../../../parts/icons.js";
import { syncItem } from "./redraw.js";
import { describeTable } from "./table-cards.js";
import { words } from "./words.js";

const [WIDTH, GUTTER, LINE, SPACE, TITLE] = [13, 2.5, 2, 0.8, 2.2];

const text = words.bracketView;

/**
 * @param {import("../data/tournament.js").Tournament} tournament
 * @returns {any[]} The report's nodes, each with the lines that it shows.
 */
export function describeBracket(tournament) {
  const { bracket, rounds } = tournament.report;
  const played = new Map(rounds.flatMap((r) => r.tables.map((table) => [table.key, [r, table]])));
  return bracket.map((node) => {
    const card = played.has(node.table) && describeTable(tournament, ...played.get(node.table));
    const lines = node.entrants.map((id, index) => ({
      label: id ? tournament.label(id) : "",
      series: card ? card.sides[index]?.series : "",
      first: node.finish[0] === id,
      beaten: node.finish.indexOf(id) >= Math.ceil(node.finish.length / 2),
    }));
    const from = node.sources.map(([id]) => id);
    return { id: node.id, side: node.side, title: node.title, from, lines };
  });
}

/** Draws the winners' side and the final, with the losers' side below. @param {any[]} nodes */
export function drawBracket(nodes) {
  const [titles, boxes] = [[], new Map()];
  let bottom = 0;
  for (const losers of [false, true]) {
    const top = bottom && bottom + SPACE;
    const half = nodes.filter(({ side }) => (side === "L") === losers);
    for (const [column, title] of [...new Set(half.map((node) => node.title))].entries()) {
      const x = column * (WIDTH + GUTTER);
      let free = top + TITLE;
      titles.push(placed(html("h3", {}, title), x, top));
      for (const node of half.filter((one) => one.title === title)) {
        const height = node.lines.length * LINE;
        const from = node.side === "R" ? ["F"] : node.from;
        const feeders = from.map((id) => boxes.get(id)).filter((box) => box?.losers === losers);
        const middle = feeders.reduce((sum, box) => sum + box.middle, 0) / (feeders.length || 1);
        const y = Math.max(free, middle - height / 2);
        boxes.set(node.id, { node, losers, feeders, x, y, middle: y + height / 2 });
        free = y + height + SPACE;
      }
      bottom = Math.max(bottom, free);
    }
  }
  const right = Math.max(0, ...[...boxes.values()].map(({ x }) => x)) + WIDTH;
  const joins = [...boxes.values()].flatMap(({ feeders, x, middle }) =>
    feeders.map((box) => `M${box.x + WIDTH} ${box.middle}H${x - GUTTER / 2}V${middle}H${x}`),
  );
  return html(
    "div",
    { class: "bracket", style: { "--across": right, "--down": bottom } },
    svg(
      "svg",
      { viewBox: `0 0 ${right} ${bottom}`, "aria-hidden": "true" },
      svg("path", { d: joins.join("") }),
    ),
    titles,
    [...boxes.values()].map(({ node, x, y }) => placed(drawNode(node), x, y)),
  );
}

/** @param {HTMLElement} element @param {number} x @param {number} y */
function placed(element, x, y) {
  Object.assign(element.style, { left: `${x}em`, top: `${y}em`, width: `${WIDTH}em` });
  return element;
}

/** @param {any} node */
function drawNode({ title, lines }) {
  const line = ({ label, series, first, beaten }) =>
    html(
      "li",
      { class: first ? "first" : beaten || !label ? "soft" : null },
      html("bdi", {}, label || text.open),
      lines.length === 1 && html("small", {}, words.bye),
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
