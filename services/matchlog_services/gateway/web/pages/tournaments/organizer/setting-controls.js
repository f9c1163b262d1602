// The kinds of control in a tournament's settings.

import { html } from "../../../lib/dom.js";
import { field, input, menu } from "../../../parts/controls.js";
import { words } from "../parts/words.js";

/**
 * One setting. It is shown, and sent, only while it `applies`; a `fixed` one is locked by round 1.
 * @typedef {{element: HTMLElement, read: () => any}} Control
 * @typedef {Control & {applies?: (chosen: any) => boolean, fixed?: boolean, main?: boolean}} Setting
 */

const text = words.settingControls;

/** @param {HTMLElement} element */
function wide(element) {
  element.classList.add("across");
  return element;
}

/** @returns {Setting} */
export function nameSetting(value) {
  const control = input({ required: true, maxlength: 80, value, autocomplete: "off" });
  return { element: wide(field(words.name, control)), read: () => control.value, main: true };
}

/** @returns {Control} */
export function formatSetting(formats, value) {
  const control = menu(
    formats.map((value) => ({ value, label: words.formats[value] })),
    value,
  );
  const element = wide(field(text.format, control, words.formatHints[control.value]));
  control.addEventListener("input", () =>
    element.lastChild.replaceChildren(words.formatHints[control.value]),
  );
  return { element, read: () => control.value };
}

/** @returns {Control} */
export function numberMenu(label, numbers, value) {
  const control = menu(
    numbers.map((value) => ({ value, label: `${value}` })),
    value,
  );
  return { element: field(label, control), read: () => Number(control.value) };
}

/** Empty stands for 0, which asks for the default. @returns {Control} */
export function number(label, value, placeholder, unit = 1) {
  const limits = { min: 0, max: 4096, step: unit === 1 ? 1 : "any" };
  const control = input({ type: "number", ...limits, placeholder, value: value / unit || null });
  return { element: field(label, control), read: () => Math.round(Number(control.value) * unit) };
}

/** @returns {Control} */
export function decimal(label, value) {
  const control = input({
    type: "number",
    min: 0,
    step: "any",
    placeholder: words.automatic,
    value,
  });
  return {
    element: field(label, control),
    read: () => (control.value ? control.valueAsNumber : undefined),
  };
}

/** @returns {Control} */
export function checkbox(label, checked) {
  const control = input({ type: "checkbox", checked });
  return { element: wide(field(label, control)), read: () => control.checked };
}

/** @returns {Control} */
export function pointsSetting(points = []) {
  const pattern = String.raw`\s*\d+(\.\d+)?([,\s]+\d+(\.\d+)?)*\s*`;
  const control = input({ value: points.join(", "), pattern, placeholder: words.automatic });
  const read = () => (control.value.match(/[\d.]+/g) ?? []).map(Number);
  return { element: field(text.points, control, text.pointsHint), read };
}

/** @returns {Control} */
export function tieBreaksSetting(old = []) {
  const known = Object.entries(words.tieBreaks).map(([value, label]) => ({ value, label }));
  const firstOnly = [
    { value: "", label: words.automatic },
    { value: "none", label: words.none },
  ];
  const menus = known.map((_, index) => {
    const choices = [...(index ? [{ value: "", label: "–" }] : firstOnly), ...known];
    return menu(choices, old[index] ?? "", { "aria-label": text.tieBreak(index + 1) });
  });
  const values = () => menus.map(({ value }) => value).filter(Boolean);
  return {
    element: legend(text.tieBreaks, html("div", { class: "settings" }, menus)),
    read: () => (menus[0].value === "none" ? ["none"] : values()),
  };
}

/** @returns {Setting} */
export function arbitersSetting(people, old = []) {
  const isNamed = ({ personId }) => old.some((one) => one.personId === personId);
  const boxes = people.map((person) => input({ type: "checkbox", checked: isNamed(person) }));
  return {
    element: legend(
      text.arbiters,
      people.map(({ name }, index) => field(name, boxes[index])),
    ),
    read: () => people.filter((_, index) => boxes[index].checked),
  };
}

function legend(label, content) {
  return wide(html("fieldset", { class: "group" }, html("legend", {}, label), content));
}
