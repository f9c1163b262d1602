// What the projector and the overlays show. Nobody can scroll there, so long lists are paged.

import { html } from "../../../lib/dom.js";
import { describeBracket, drawBracket } from "../parts/bracket.js";
import { setText, syncItem, syncList } from "../parts/redraw.js";
import { criterionNames, standingsHead, standingsRow } from "../parts/standings.js";
import { byeCard, describeRound, tableCard } from "../parts/table-cards.js";
import { words } from "../parts/words.js";
import { bracketPages } from "./bracket-pages.js";

/**
 * @typedef {import("../data/tournament.js").Tournament} Tournament
 * @typedef {{scene: keyof typeof SCENES, content: any}} Slide
 */

const SLIDE_MS = 10_000;
const ROWS = 10;
const TIE_BREAKS_SHOWN = 2;
/** The smallest legible text, as a part of a 16:9 screen's height: 25 px at 1080p. */
const LEGIBLE = 1 / 43;

/** @template T @param {T[]} items @param {number} most @returns {T[][]} */
function pages(items, most) {
  const count = Math.ceil(items.length / most);
  return Array.from({ length: count }, (_, page) => items.slice(page * most, (page + 1) * most));
}

const SCENES = {
  /** @param {Tournament} tournament */
  pairings(tournament) {
    const shown = tournament.report.rounds.filter((one) => !one.done || one === tournament.round);
    const items = shown.flatMap((round) => describeRound(tournament, round));
    const byes = pages(
      items.flatMap((item) => item.byes ?? []),
      2,
    ).map((byes) => ({ byes }));
    const cards = items.filter((item) => !item.byes);
    const roomy = cards.some(({ sides }) => sides.length !== 2);
    return pages([...cards, ...byes], roomy ? 6 : 12);
  },
  /** @param {Tournament} tournament */
  standings({ report: { standings } }) {
    const all = criterionNames(standings);
    const dropped = all.filter((name) => name in words.tieBreaks).slice(TIE_BREAKS_SHOWN);
    const names = all.filter((name) => !dropped.includes(name));
    const grouped = standings.some(({ group }) => group);
    return pages(standings, ROWS).map((rows) => ({ rows, names, grouped }));
  },
  /** @param {Tournament} tournament @param {{across: number, down: number}} room */
  bracket: (tournament, room) => bracketPages(describeBracket(tournament), room),
};

function drawStandings({ rows, names, grouped }) {
  const line = (row) => standingsRow(row, names, grouped, html("bdi", {}, row.label));
  const head = html("thead", {}, standingsHead(names, grouped));
  return html("table", { class: "standings" }, head, html("tbody", {}, rows.map(line)));
}

/**
 * @param {Tournament} tournament
 * @param {() => (keyof typeof SCENES)[]} wanted The scenes to go through just now.
 */
export function slideShow(tournament, wanted) {
  const caption = html("h2");
  const parts = {
    pairings: html("div", { class: "table-grid" }),
    standings: html("div"),
    bracket: html("div", { class: "bracket-frame" }),
  };
  const draw = {
    pairings: syncList(parts.pairings, (item) =>
      item.byes ? byeCard(item.byes) : tableCard(item),
    ),
    standings: syncItem(parts.standings, drawStandings),
    bracket: syncItem(parts.bracket, drawBracket),
  };
  const element = html("section", { class: "slides" }, caption, Object.values(parts));
  let [roundShown, since, room] = [0, 0, { across: Infinity, down: Infinity }];

  function show() {
    // A new round starts from the first page, since people are looking for their tables.
    if (roundShown !== tournament.report.rounds.length) since = performance.now();
    roundShown = tournament.report.rounds.length;
    const slides = wanted().flatMap((scene) =>
      SCENES[scene](tournament, room).map((content, page, all) => {
        return { scene, content, count: all.length > 1 ? ` ${page + 1}/${all.length}` : "" };
      }),
    );
    const slide = slides[Math.floor((performance.now() - since) / SLIDE_MS) % slides.length];
    element.hidden = !slide;
    for (const [scene, part] of Object.entries(parts)) part.hidden = scene !== slide?.scene;
    if (parts.pairings.hidden) draw.pairings([]);
    if (!slide) return;
    setText(caption, words[slide.scene] + slide.count);
    draw[slide.scene](slide.content);
  }

  tournament.follow(show);
  new ResizeObserver(([{ contentRect }]) => {
    if (element.hidden) return;
    const em = Math.min(innerHeight, (innerWidth * 9) / 16) * LEGIBLE;
    room = {
      across: contentRect.width / em,
      down: (contentRect.height - caption.offsetHeight) / em,
    };
    show();
  }).observe(element);
  return element;
}
