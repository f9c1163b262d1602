// Buttons, fields and menus.

import { html } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @typedef {import("../lib/dom.js").Child} Child */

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

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  const caption = html("span", { class: "field-label" }, label);
  if (control.type === "checkbox") return html("label", { class: "check" }, control, caption);
  return html("label", { class: "field" }, caption, control, hint && html("small", {}, hint));
}

/**
 * @param {{value: string | number, label: string}[]} choices
 * @param {string | number} [chosen]
 * @param {import("../lib/dom.js").Attributes} [attributes]
 * @returns {HTMLSelectElement}
 */
export function menu(choices, chosen, attributes = {}) {
  const option = ({ value, label }) => html("option", { value, selected: value === chosen }, label);
  return html("select", { class: "input", ...attributes }, choices.map(option));
}

/** @param {import("../lib/dom.js").Attributes} attributes @returns {HTMLInputElement} */
export function input(attributes) {
  return html("input", { class: attributes.type === "checkbox" ? null : "input", ...attributes });
}

/** @param {string} title @param {...Child} children */
export function panel(title, ...children) {
  return html("section", { class: "panel stack" }, html("h2", {}, title), children);
}
