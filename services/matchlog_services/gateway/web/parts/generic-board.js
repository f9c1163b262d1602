// The board of a game that brings none: its view as text, and its legal actions as buttons.

import { fill, html, svg } from "../lib/dom.js";
import { plainResultWords } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { button, field, input, oneAtATime, submitButton } from "./controls.js";

const { genericBoard: text, common } = catalogue;

/** @param {any} info A GameInfo. @returns {import("../lib/board-contract.js").BoardModule} */
export function genericBoard(info) {
  return {
    mount,
    about: () => ({ title: info.title, tagline: "" }),
    cover: () => lettered(info.title[0], 160, 100),
    howToPlay: () => {
      const examples = info.notation.map(({ action, words }) => [action, words]);
      return html("div", {}, html("h2", {}, text.actions), outline(Object.fromEntries(examples)));
    },
    optionWords: () => ({}),
    eventWords: (event) => event.words,
    refusalWords: () => null,
    isKeyMoment: (event) => event.heading,
    seatBadge: (_, seat) => ({ icon: lettered(`${seat}`, 32, 32), status: "", awaited: false }),
    resultWords: plainResultWords,
  };
}

/** @type {import("../lib/board-contract.js").BoardModule["mount"]} */
function mount(root, host) {
  const [view, actions] = [html("div"), html("div", { class: "row" })];
  const typed = input({ required: true, maxlength: 500 });
  const onsubmit = oneAtATime(async () => {
    if ((await host.act(typed.value)).accepted) typed.value = "";
  });
  const form = html("form", { class: "row", onsubmit }, field(text.typed, typed));
  form.append(submitButton(common.send));
  const controls = host.mode === "play" && [html("h2", {}, text.actions), actions, form];
  fill(root, html("div", { class: "generic-board panel stack" }, controls, view));

  const offer = ({ action, words }) =>
    button([action, words && html("small", {}, words)], () => host.act(action));
  return {
    async show(update) {
      fill(view, outline(update.view));
      fill(actions, update.legal.map(offer));
    },
    destroy: () => root.replaceChildren(),
  };
}

/** Any JSON value, laid out for reading. @param {any} value @returns {HTMLElement | string} */
function outline(value) {
  const isPlain = (one) => one === null || typeof one !== "object";
  if (isPlain(value)) return `${value ?? "–"}`;
  if (Array.isArray(value) && value.every(isPlain))
    return catalogue.list(value.map(outline)) || "–";
  const rows = Object.entries(value).map(([key, part]) => [
    html("dt", {}, key.replaceAll("_", " ")),
    html("dd", {}, outline(part)),
  ]);
  return html("dl", { class: "outline" }, rows);
}

/** @param {string} letter @param {number} width @param {number} height */
function lettered(letter, width, height) {
  return svg(
    "svg",
    { class: "lettered", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("rect", { width, height }),
    svg("text", { x: width / 2, y: height * 0.7, "font-size": height * 0.6 }, letter),
  );
}
