// The heading and the tabs of a tournament's pages.

import { html } from "../../../lib/dom.js";
import { loadGame } from "../../../lib/games.js";
import { durationWords } from "../../../lib/time.js";
import { setTitle } from "../../../parts/messages.js";
import { setText } from "./redraw.js";
import { stageWords, words } from "./words.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} show Brings it up to date.
 * @property {() => boolean} [wanted] Whether it has anything to show.
 */

const MINUTE_MS = 60_000;

const text = words.heading;

/**
 * @param {import("../data/tournament.js").Tournament} tournament
 * @param {import("../../../lib/dom.js").Child} [actions]
 */
export async function heading(tournament, actions) {
  const game = await loadGame(tournament.settings.game);
  const [name, facts] = [html("h1"), html("p", { class: "soft" })];
  tournament.follow(() => {
    setText(name, tournament.report.name);
    setText(facts, [game.title, ...factsOf(tournament)].filter(Boolean).join(" · "));
  });
  setTitle(tournament.report.name);
  return html(
    "header",
    { class: "tournament-head" },
    html("div", { class: "cover", "aria-hidden": "true" }, game.cover()),
    html("div", { class: "tournament-name" }, name, facts),
    html("div", { class: "row" }, actions),
  );
}

/** @param {import("../data/tournament.js").Tournament} tournament */
function factsOf(tournament) {
  const { report, settings, view } = tournament;
  const minutes = Math.ceil(report.estimate_ms / MINUTE_MS);
  const hours = Math.floor(minutes / 60);
  const left = hours ? text.hoursLeft(hours, minutes % 60) : text.minutesLeft(minutes);
  return [
    [words.formats[settings.format], settings.topCut && text.cut(settings.topCut)]
      .filter(Boolean)
      .join(", "),
    words.players(report.players.length),
    stageWords(tournament),
    minutes && report.players.length > 1 && left,
    !view.staff &&
      settings.broadcastDelayMs &&
      text.delayed(durationWords(settings.broadcastDelayMs)),
  ];
}

/**
 * Shows one view at a time, and switches to the suggested one whenever the suggestion changes.
 * @param {import("../data/tournament.js").Tournament} tournament
 * @param {Record<string, [string, View]>} views Each with its label.
 * @param {() => string} suggest The name of the view that suits the tournament's current stage.
 */
export function tabs(tournament, views, suggest) {
  let [current, suggested] = ["", ""];
  const body = html("div");
  const buttons = Object.entries(views).map(([name, [label]]) => {
    return html("button", { type: "button", "data-tab": name, onclick: () => turnTo(name) }, label);
  });

  /** @param {string} name */
  function turnTo(name) {
    const [, view] = views[name];
    if (name !== current) body.append(view.element);
    for (const child of body.children) child.hidden = child !== view.element;
    for (const one of buttons) one.setAttribute("aria-pressed", one.dataset.tab === name);
    current = name;
    view.show();
  }

  tournament.follow(() => {
    const isWanted = (name) => views[name][1].wanted?.() ?? true;
    for (const one of buttons) one.hidden = !isWanted(one.dataset.tab);
    const stays = suggested === suggest() && isWanted(current);
    suggested = suggest();
    turnTo(stays ? current : suggested);
  });
  return html("div", { class: "stack" }, html("div", { class: "tabs" }, buttons), body);
}
