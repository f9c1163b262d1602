// Magic Maze for the pages: the BoardModule of /static/lib/board-contract.js.

import { glyph, picture } from "./icons.js";
import { moved, square } from "./spaces.js";
import { Table } from "./table.js";
import { say, scenarioWords, words } from "./words.js";

export { cover, howToPlay } from "./guide.js";
export { eventWords, refusalWords } from "./words.js";

/** @typedef {import("/static/lib/board-contract.js").BoardModule} BoardModule */

const KEY_MOMENTS = ["started", "flipped", "stole", "hero-left", "sand-ran-out", "remodel-failed"];

/** @type {BoardModule["mount"]} */
export function mount(root, host) {
  return new Table(root, host);
}

/** @type {BoardModule["about"]} */
export const about = () => ({ title: words.title, tagline: words.tagline });

/** @type {BoardModule["optionWords"]} */
export function optionWords() {
  const { options } = words;
  const scenarios = words.scenarios.map((_, index) => {
    const { title, summary } = scenarioWords(index + 1);
    return { value: index + 1, label: `${title} — ${summary}` };
  });
  const solo = ["pile", "free"].map((value) => ({ value, label: options[value] }));
  return {
    scenario: { label: options.scenario, main: true, choices: scenarios },
    sand_seconds: { label: options.sand_seconds, main: true },
    solo: { label: options.solo, choices: solo },
    talk: { label: options.talk },
    auto_steal: { label: options.auto_steal },
    side: { label: options.side },
    last_tile: { label: options.last_tile },
    tiles: { label: options.tiles },
  };
}

/** @type {BoardModule["isKeyMoment"]} */
export function isKeyMoment({ code }) {
  return KEY_MOMENTS.includes(code);
}

/** @type {BoardModule["seatBadge"]} */
export function seatBadge({ view, events }, seat) {
  const hand = view?.hands[seat] ?? [];
  // There are no turns. The pawn stays put long after it was needed, so only its arrival counts.
  const nudged = events.some(({ code, values }) => code === "nudged" && values.other_seat === seat);
  const emptyHanded = view ? say(view.pile ? "none-turned" : "leader") : "";
  return {
    icon: picture(24, square(24, { rx: 5, fill: "#2d3150" }), drawPowers(hand)),
    status: hand.length ? say("hand", { hand: hand.join(", ") }) : emptyHanded,
    awaited: nudged || view?.phase === "waiting",
  };
}

/** @type {BoardModule["resultWords"]} */
export function resultWords({ view }) {
  return view?.sheet ? say(`result-${view.phase}`, view.sheet) : "";
}

/** @type {BoardModule["chat"]} */
export const chat = {
  allowed: ({ view }) => view?.channels.includes("say") ?? false,
  action: (text) => `say ${text}`,
  line: ({ code, values }) => (code === "said" ? { seat: values.seat, text: values.text } : null),
};

/** An action tile in miniature: its first four powers, two to a row. */
function drawPowers(hand) {
  if (hand.length < 2) return glyph(hand[0] ?? "pawn", 16, "#ffffff");
  return hand.slice(0, 4).map((power, place) => {
    const y = hand.length === 2 ? 0 : place < 2 ? -5 : 5;
    return moved(place % 2 ? 5 : -5, y, glyph(power, 10, "#ffffff"));
  });
}
