// Buttons, fields, menus, and the small blocks that pages are laid out with.

import { html } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {{value: string | number, label: string}} Choice */

/**
 * Makes a listener that ignores further events, and shows its control as busy, while it works.
 * @param {(event: Event) => unknown} work
 * @returns {(event: Event) => Promise<void>}
 */
export function oneAtATime(work) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (control.classList.contains("busy")) return;
    control.classList.add("busy");
    try {
      await work(event);
    } finally {
      control.classList.remove("busy");
    }
  };
}

/** @param {Child} label @param {() => unknown} work @param {string} [kind] Such as "primary". */
export function button(label, work, kind = "") {
  const attributes = { type: "button", class: `button ${kind}`, onclick: oneAtATime(work) };
  return html("button", attributes, label);
}

/** @param {Parameters<typeof icon>[0]} name @param {string} label @param {() => unknown} work */
export function iconButton(name, label, work) {
  return relabel(button(null, work, "quiet square"), name, label);
}

/** @param {HTMLElement} control @param {Parameters<typeof icon>[0]} name @param {string} label */
export function relabel(control, name, label) {
  control.replaceChildren(icon(name));
  control.title = label;
  control.setAttribute("aria-label", label);
  return control;
}

/** @param {Child} label @param {string} href @param {string} [kind] */
export function linkButton(label, href, kind = "") {
  return html("a", { class: `button ${kind}`, href }, label);
}

/** @param {Child} label */
export function submitButton(label) {
  return html("button", { type: "submit", class: "button primary" }, label);
}

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
export function field(label, control, help) {
  const caption = html("span", { class: "field-label" }, label);
  if (control.type === "checkbox") return html("label", { class: "check" }, control, caption);
  return html("label", { class: "field" }, caption, control, help && html("small", {}, help));
}

/** @param {Choice[]} choices @param {Choice["value"]} [chosen] */
export function menuOptions(choices, chosen) {
  return choices.map(({ value, label }) =>
    html("option", { value, selected: value === chosen }, label),
  );
}

/** @param {number} least @param {number} most @param {(value: number) => string} [label] */
export function numberChoices(least, most, label = String) {
  const numbers = Array.from({ length: most - least + 1 }, (_, more) => least + more);
  return numbers.map((value) => ({ value, label: label(value) }));
}

/**
 * @param {Choice[]} choices
 * @param {Choice["value"]} [chosen]
 * @param {import("../lib/dom.js").Attributes} [attributes]
 * @returns {HTMLSelectElement}
 */
export function menu(choices, chosen, attributes = {}) {
  return html("select", { class: "input", ...attributes }, menuOptions(choices, chosen));
}

/** @param {import("../lib/dom.js").Attributes} attributes @returns {HTMLInputElement} */
export function input(attributes) {
  return html("input", { class: attributes.type === "checkbox" ? null : "input", ...attributes });
}

/** @param {string} title @param {...Child} children */
export function panel(title, ...children) {
  return html("section", { class: "panel stack" }, html("h2", {}, title), children);
}

/** A paragraph of secondary text. @param {Child} content */
export function hint(content) {
  return html("p", { class: "soft" }, content);
}

/** @param {import("../lib/games.js").Game} game */
export function coverArt(game) {
  return html("div", { class: "cover", "aria-hidden": "true" }, game.cover());
}
