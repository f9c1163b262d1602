// A dialog that asks which of several things to do, and why.

import { html } from "../../../lib/dom.js";
import { field, input } from "../../../parts/controls.js";
import { ask } from "../../../parts/messages.js";
import { words } from "../parts/words.js";

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {string} [hint] What it will do.
 * @property {import("../../../lib/dom.js").Child} [fields] Shown while it is chosen.
 * @property {"required" | "optional"} [reason]
 * @property {(reason: string) => unknown} work
 */

const MAX_REASON_CHARS = 300;

const text = words.choices;

/**
 * The first choice is selected to begin with.
 * @param {string} title
 * @param {import("../../../lib/dom.js").Child} intro
 * @param {(Choice | false)[]} offered
 * @returns {Promise<boolean>} Whether one was carried out.
 */
export function askChoice(title, intro, offered) {
  const choices = offered.filter(Boolean);
  const reason = input({ maxlength: MAX_REASON_CHARS, autocomplete: "off" });
  const reasonField = field(text.required, reason, text.public);
  const details = choices.map(({ hint, fields }) =>
    html("fieldset", { class: "group stack" }, hint && html("p", { class: "soft" }, hint), fields),
  );
  let chosen = choices[0];

  /** @param {Choice} choice */
  function select(choice) {
    chosen = choice;
    for (const [index, part] of details.entries()) {
      part.disabled = part.hidden = choices[index] !== choice;
    }
    reasonField.hidden = !choice.reason;
    reason.required = choice.reason === "required";
    reasonField.firstChild.textContent = text[choice.reason] ?? "";
  }

  const option = (choice) => {
    const state = { checked: choice === chosen, onchange: () => select(choice) };
    const radio = html("input", { type: "radio", name: "choice", ...state });
    return html("label", { class: "check" }, radio, choice.label);
  };
  const group = { class: "choices", role: "radiogroup", "aria-label": text.what };
  const options = choices.length > 1 && html("div", group, choices.map(option));
  select(chosen);
  return ask({
    title,
    content: [intro, options, details, reasonField],
    confirm: text.confirm,
    work: () => chosen.work(chosen.reason ? reason.value : ""),
  });
}
