// The box with the next step and the reminders, and the signs of it where it cannot be seen.

import { html } from "../../../lib/dom.js";
import { button } from "../../../parts/controls.js";
import { flagTitle } from "../../../parts/messages.js";
import { setText, syncItem } from "../parts/redraw.js";
import { words } from "../parts/words.js";
import { comingRound, nextStep, stepButton } from "./next-step.js";
import { reminderList, remindersOf } from "./reminders.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const text = words.stepBox;

/** @param {Tournament} tournament @returns {HTMLElement[]} */
export function stepBox(tournament) {
  const [title, hint] = [html("h2", { "aria-live": "polite" }), html("p", { class: "sentence" })];
  const [warning, controls] = [html("p", { class: "warning" }), html("div")];
  const showActions = syncItem(controls, ({ actions }) => {
    const draw = (name, index) => stepButton(tournament, name, index ? "" : "primary large");
    return html("div", { class: "row" }, actions.map(draw));
  });
  const list = reminderList(tournament);
  const lines = html("div", {}, html("small", {}, text.next), title, warning, hint);
  const box = html("section", { class: "next-step panel" }, lines, controls, list.element);
  const bar = alertBar(tournament, box, { step: title, reminders: list.element });
  // The button is replaced after a click, so a double click would also take the following step.
  for (const part of [controls, bar.element]) {
    part.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  }

  tournament.follow(() => {
    const [step, reminders] = [nextStep(tournament), remindersOf(tournament)];
    const { actions } = step;
    box.classList.toggle("urgent", Boolean(step.urgent));
    setText(title, step.title);
    setText(warning, step.warning ?? "");
    setText(hint, step.hint);
    showActions(actions.length > 0 && { actions, round: comingRound(tournament) });
    list.show(reminders);

    const alert = step.urgent && { title: step.warning ?? step.title, action: actions[0] };
    const waiting = alert ? [...reminders, alert] : reminders;
    bar.show(alert, reminders);
    flagTitle(waiting.length ? `(${waiting.length}) ${waiting[0].title}` : "");
  });
  return [box, bar.element];
}

/**
 * Repeats what waits at the edge of the window, while its part of the box is out of view.
 * @param {Tournament} tournament
 * @param {HTMLElement} box
 * @param {{step: HTMLElement, reminders: HTMLElement}} parts
 */
function alertBar(tournament, box, parts) {
  const bars = { step: html("div"), reminders: html("div") };
  const line = ({ title, action }) =>
    html(
      "p",
      {},
      html("b", {}, title),
      action ? stepButton(tournament, action) : button(text.show, () => box.scrollIntoView()),
    );
  const [showStep, showReminders] = [syncItem(bars.step, line), syncItem(bars.reminders, line)];
  for (const [name, part] of Object.entries(parts)) {
    const onChange = (changes) => {
      bars[name].hidden = changes.at(-1).isIntersecting;
    };
    new IntersectionObserver(onChange).observe(part);
  }

  /**
   * @param {{title: string, action?: string} | false | undefined} step
   * @param {import("./reminders.js").Reminder[]} reminders
   */
  function show(step, [first, ...others]) {
    showStep(step);
    showReminders(first && { title: text.andMore(first.title, others.length) });
  }
  return { element: html("aside", { class: "alert-bar" }, bars.reminders, bars.step), show };
}
