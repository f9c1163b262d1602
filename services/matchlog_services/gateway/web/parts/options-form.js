// A game's options as a form, made from their JSON Schema and the board's words for them.

import { html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { field, input, menu } from "./controls.js";
import { Mistake } from "./messages.js";

/**
 * A control, and what it holds: undefined leaves the option as it is.
 * @typedef {{control: HTMLElement, read: () => any, hint?: string}} Editor
 */

const MAX_FILE_BYTES = 128 << 10;

const { optionsForm: text, common } = catalogue;

/** @param {import("../lib/games.js").Game} game */
export function optionsForm(game) {
  const { properties = {} } = JSON.parse(game.info.optionsSchemaJson);
  const wording = game.optionWords(game.language);
  const [main, more] = [[], []];
  /** @type {[string, Editor][]} */
  const editors = [];

  for (const name of new Set([...Object.keys(wording), ...Object.keys(properties)])) {
    const schema = properties[name];
    const { label = schema.description ?? name, main: isMain, choices } = wording[name] ?? {};
    const takesFile = game.info.fileOptions.includes(name);
    const editor = editorFor(schema, choices, takesFile);
    if (editor) {
      editors.push([name, editor]);
      (isMain ? main : more).push(field(label, editor.control, editor.hint));
    }
    if (takesFile) {
      const upload = fileEditor();
      editors.push([name, upload]);
      more.push(field(editor ? text.ownFile(label) : label, upload.control));
    }
  }

  return {
    main: html("div", { class: "option-fields" }, main),
    more: html("div", { class: "option-fields" }, more),
    /** @returns {Promise<Record<string, any>>} */
    async read() {
      const options = {};
      for (const [name, editor] of editors) {
        const value = await editor.read();
        if (value !== undefined) options[name] = value;
      }
      return options;
    },
  };
}

/** Folds away the less common options. @param {HTMLElement} fields */
export function moreOptions(fields) {
  const more = html("details", { class: "more" }, html("summary", {}, common.moreOptions), fields);
  // The browser can only point out an invalid field that is visible.
  more.addEventListener("invalid", () => more.setAttribute("open", ""), { capture: true });
  return more;
}

/**
 * @param {any} schema
 * @param {{value: any, label: string}[] | undefined} choices
 * @param {boolean} takesFile Then its text comes from the file.
 * @returns {Editor | null}
 */
function editorFor(schema, choices, takesFile) {
  const shape = (schema.anyOf ?? [schema]).find(({ type }) => type !== "null");
  const offered = choices ?? shape.enum?.map((value) => ({ value, label: `${value}` }));
  if (offered) return choiceEditor(offered, schema.default);
  if (shape.type === "boolean") {
    const control = input({ type: "checkbox", checked: schema.default });
    return { control, read: () => control.checked };
  }
  if (shape.type === "integer") {
    const limits = { min: shape.minimum, max: shape.maximum };
    const control = input({
      type: "number",
      ...limits,
      value: schema.default,
      placeholder: text.usual,
    });
    return { control, read: () => (control.value ? control.valueAsNumber : undefined) };
  }
  if (takesFile) return null;
  if (shape.type === "string") return textEditor((typed) => typed);
  if (shape.type === "array") return textEditor((typed) => items(typed).map(plainValue), text.list);
  return textEditor((typed) => Object.fromEntries(items(typed).map(pair)), text.table);
}

/** @param {{value: any, label: string}[]} offered @param {any} usual @returns {Editor} */
function choiceEditor(offered, usual) {
  const hasUsual = offered.some(({ value }) => value === usual);
  const choices = hasUsual ? offered : [{ value: usual, label: text.usual }, ...offered];
  const numbered = choices.map(({ label }, value) => ({ value, label }));
  const control = menu(
    numbered,
    choices.findIndex(({ value }) => value === usual),
  );
  return { control, read: () => choices[control.selectedIndex].value };
}

/** @param {(typed: string) => any} parse @param {string} [hint] @returns {Editor} */
function textEditor(parse, hint) {
  const control = input({ placeholder: text.usual, autocapitalize: "off", spellcheck: "false" });
  return { control, hint, read: () => (control.value.trim() ? parse(control.value) : undefined) };
}

/** @returns {Editor} */
function fileEditor() {
  const control = input({ type: "file" });
  async function read() {
    const [file] = control.files;
    if (!file) return undefined;
    if (file.size > MAX_FILE_BYTES) throw new Mistake(text.badFile(file.name));
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      throw new Mistake(text.badFile(file.name));
    }
  }
  return { control, read };
}

/** @param {string} typed */
function items(typed) {
  return typed
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** @param {string} item */
function plainValue(item) {
  return /^-?\d+$/.test(item) ? Number(item) : item;
}

/** @param {string} item */
function pair(item) {
  const parts = item.split("=").map((part) => part.trim());
  if (parts.length !== 2) throw new Mistake(text.badPair(item));
  return [parts[0], plainValue(parts[1])];
}
