// Shows which sheet, header and columns of a roster were read, and lets the organizer pick others.

import { fill, html } from "../../../lib/dom.js";
import { field, input, menu } from "../../../parts/controls.js";
import { words } from "../parts/words.js";

const text = words.rosterLayout;

/** For each field, the one whose earlier choice no longer holds once it is chosen. */
const DISPLACED = { name: "family name", rating: "seed", seed: "rating" };

export class LayoutForm {
  /** @type {any} A RosterLayout, of only what the organizer chose. The server chooses the rest. */
  chosen = {};
  element = html("details", { class: "roster-layout", hidden: true });
  #summary = html("summary");
  #controls = html("div", { class: "roster-choices" });
  #fields;
  #onChange;

  /** @param {boolean} teams @param {() => unknown} onChange */
  constructor(teams, onChange) {
    const details = teams ? { team: words.team } : { rating: text.rating, seed: text.seed };
    this.#fields = { name: words.name, "family name": text.familyName, id: text.id, ...details };
    this.#onChange = onChange;
    fill(this.element, this.#summary, this.#controls);
  }

  /** For another file. */
  reset() {
    this.chosen = {};
    this.element.hidden = true;
  }

  /** @param {any} roster A PreviewRosterResponse. @param {boolean} refused */
  show({ layout, outline }, refused) {
    const focused = this.#controls.querySelector(":focus")?.name;
    fill(this.#summary, html("strong", {}, text.title), this.#describe(layout, outline));
    fill(
      this.#controls,
      outline.sheets.length > 1 && this.#sheetMenu(layout, outline),
      this.#headerMenu(layout, outline),
      Object.keys(this.#fields).map((kind) => this.#columnMenu(kind, layout, outline)),
      "sideBySide" in layout && this.#checkbox("sideBySide", text.sideBySide, layout),
      "allSections" in layout && this.#checkbox("allSections", text.allSections, layout),
    );
    this.element.hidden = false;
    this.element.open ||= refused;
    this.#controls.querySelector(`[name="${focused}"]`)?.focus();
  }

  #describe({ sheet, columns }, outline) {
    const read = Object.entries(this.#fields).flatMap(([kind, label]) => {
      const column = outline.columns.find(({ letter }) => letter === columns[kind]);
      return column ? [`${label}: ${column.header || text.column(column.letter)}`] : [];
    });
    const parts = outline.sheets.length > 1 ? [`${text.sheet}: ${sheet}`, ...read] : read;
    return html("small", {}, parts.join(" · "));
  }

  #sheetMenu({ sheet }, { sheets }) {
    const choices = sheets.map((name) => ({ value: name, label: name }));
    return this.#menu("sheet", text.sheet, choices, sheet, (value) => ({ sheet: value }));
  }

  #headerMenu({ headerRow }, { rows }) {
    const choices = [
      { value: 0, label: text.none },
      ...rows.map((row) => ({ value: row.number, label: `${row.number}: ${row.text}` })),
    ];
    const choose = (value) => ({ ...this.chosen, headerRow: Number(value) });
    return this.#menu("header", text.header, choices, headerRow, choose);
  }

  #columnMenu(kind, layout, outline) {
    const choices = outline.columns.map(({ letter, header, example }) => ({
      value: letter,
      label: header ? `${letter}: ${header} (${example})` : `${letter}: ${example}`,
    }));
    if (kind !== "name") choices.unshift({ value: "", label: text.none });
    else if (!layout.columns.name) choices.unshift({ value: "", label: text.choose });
    const choose = (value) => {
      const columns = { ...this.chosen.columns, [kind]: value };
      if (value) delete columns[DISPLACED[kind]];
      return { ...this.chosen, columns };
    };
    return this.#menu(kind, this.#fields[kind], choices, layout.columns[kind], choose);
  }

  #menu(name, label, choices, shown, choose) {
    const onchange = ({ target }) => this.#change(choose(target.value));
    return field(label, menu(choices, shown, { name, onchange }));
  }

  #checkbox(name, label, layout) {
    const onchange = ({ target }) => this.#change({ ...this.chosen, [name]: target.checked });
    return field(label, input({ type: "checkbox", name, checked: layout[name], onchange }));
  }

  #change(chosen) {
    this.chosen = chosen;
    this.#onChange();
  }
}
