// Magic Maze for the pages: the BoardModule of /static/lib/board-contract.js.

import { glyph, picture } from "./icons.js";
import { moved, square } from "./spaces.js";
import { Table } from "./table.js";
import { inLanguage, speaker } from "./words.js";

export { cover, howToPlay } from "./guide.js";
export { optionWords } from "./scenarios.js";
export { eventWords, refusalWords } from "./story.js";

/** @typedef {import("/static/lib/board-contract.js").BoardModule} BoardModule */

const KEY_MOMENTS = ["started", "flipped", "stole", "hero-left", "sand-ran-out", "remodel-failed"];

/** @type {BoardModule["mount"]} */
export function mount(root, host) {
  return new Table(root, host);
}

/** @type {BoardModule["about"]} */
export function about(language) {
  const english = {
    title: "Magic Maze",
    tagline: "Rob a mall together, in silence, before the sand runs out.",
  };
  const korean = {
    title: "매직 메이즈",
    tagline: "모래가 다 떨어지기 전에, 말없이 함께 마트를 터세요.",
  };
  return inLanguage([english, korean], language);
}

/** @type {BoardModule["isKeyMoment"]} */
export function isKeyMoment({ code }) {
  return KEY_MOMENTS.includes(code);
}

/** @type {BoardModule["seatBadge"]} */
export function seatBadge({ view, events }, seat, language) {
  const say = speaker(language);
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
export function resultWords({ view }, language) {
  return view?.sheet ? speaker(language)(`result-${view.phase}`, view.sheet) : "";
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
