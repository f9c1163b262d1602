// The staff's controls for the whole event: pause, time, announcements, settings and screens.

import { html } from "../../../lib/dom.js";
import { loadGame } from "../../../lib/games.js";
import { isOrganizer } from "../../../lib/identity.js";
import { language } from "../../../lib/language.js";
import { button } from "../../../parts/controls.js";
import { icon } from "../../../parts/icons.js";
import { ask, showDialog } from "../../../parts/messages.js";
import { copyableLink, publicLink } from "../../../parts/share.js";
import { setText } from "../parts/redraw.js";
import { tournamentClock } from "../parts/round-clock.js";
import { words } from "../parts/words.js";
import { offerAnnouncing } from "./announcing.js";
import { listArbiters, settingsForm } from "./settings-form.js";
import { hasLimit, offerTime } from "./table-actions.js";

/** @typedef {import("../data/tournament.js").Tournament} Tournament */

const text = words.eventControls;

/** @param {Tournament} tournament */
export function eventControls(tournament) {
  const pause = button([icon("pause"), text.pause], () => tournament.direct({ pause: true }));
  const addTime = button([icon("clock"), text.addTime], () =>
    offerTime(tournament, text.addTime, text.timeHint, (addTimeMs) => ({ addTimeMs })),
  );
  const announce = button([icon("sound"), words.announcing.announce], () =>
    offerAnnouncing(tournament),
  );
  const boards = button("", () => toggleBoards(tournament));
  tournament.follow(() => {
    const running = tournament.report.rounds.filter(({ done }) => !done);
    pause.hidden = !running.length || tournament.paused;
    addTime.hidden = !running.some(({ tables }) => tables.some(hasLimit));
    boards.hidden = !running.length || !tournament.duplicate || !isOrganizer();
    setText(boards, tournament.settings.showBoards ? text.hideBoards : text.showBoards);
  });
  const controls = html("div", { class: "row" }, pause, addTime, boards, announce);
  return html("div", { class: "event-controls row" }, tournamentClock(tournament), controls);
}

/** @param {Tournament} tournament */
function toggleBoards(tournament) {
  const showBoards = !tournament.settings.showBoards;
  const work = () => tournament.direct({ configure: { ...tournament.settings, showBoards } });
  if (!showBoards) return work();
  const content = html("p", {}, text.showWarning);
  return ask({ title: text.showBoards, content, confirm: text.showBoards, work });
}

/** @param {Tournament} tournament */
export function settingsButton(tournament) {
  return button(text.settings, async () => {
    const [game, arbiters] = await Promise.all([
      loadGame(tournament.settings.game),
      listArbiters(),
    ]);
    const begun = Boolean(tournament.round);
    const form = settingsForm(game.info, arbiters, tournament.settings, begun);
    const before = form.read();
    // Only what was edited is taken from the form, as another tab may have changed the rest.
    const edited = () =>
      Object.entries(form.read()).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key]),
      );
    await ask({
      title: text.settings,
      content: [begun && html("p", { class: "soft" }, text.begun), form.main, form.more()],
      confirm: text.save,
      work: () =>
        tournament.direct({
          configure: { ...tournament.settings, ...Object.fromEntries(edited()) },
        }),
    });
  });
}

/** @param {Tournament} tournament */
export function screensButton({ id }) {
  return button(text.screens, async () => {
    const base = await publicLink(`/t/${id}`);
    const link = (label, href) =>
      html(
        "div",
        { class: "field" },
        html("a", { href, target: "_blank" }, label),
        copyableLink(href, label),
      );
    const overlay = (part) =>
      link(words[part] ?? text[part], `${base}/overlay/${part}?lang=${language}`);
    const content = html(
      "div",
      { class: "stack" },
      link(words.publicPage, base),
      link(text.projector, `${base}/projector?lang=${language}`),
      html("h3", {}, text.overlays),
      html("small", {}, text.overlayHint),
      ["pairings", "bracket", "standings", "clock"].map(overlay),
    );
    showDialog(text.screens, content);
  });
}
