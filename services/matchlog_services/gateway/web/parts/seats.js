// Who sits where, and how each of them stands.

import { fill, html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { icon } from "./icons.js";

const { seats: text, common } = catalogue;

/**
 * @param {import("../lib/games.js").Game} game
 * @param {any} match
 * @param {{own?: number | null, extra?: (seat: number) => import("../lib/dom.js").Child}} [settings]
 */
export function seatList(game, match, { own, extra } = {}) {
  const element = html("ul", { class: "seats", "aria-label": text.players });

  /** @param {import("../lib/updates.js").Update} update @param {number} seat */
  function row(update, seat) {
    const name = update.names[seat];
    const { bot } = match.seats[seat].plan ?? {};
    const badge =
      update.view && update.stage !== "waiting"
        ? game.seatBadge(update, seat, game.language)
        : {
            icon: icon(bot ? "bot" : "person"),
            status: name && update.stage === "waiting" && text.ready,
            awaited: false,
          };
    const awaited = badge.awaited && !update.result && !update.held;
    const ranked = update.result && update.result.won === undefined && !update.voided;
    const place = ranked && update.result.places[seat];
    return html(
      "li",
      { class: `seat${awaited ? " awaited" : ""}${name ? "" : " empty"}` },
      html("span", { class: "seat-icon", "aria-hidden": "true" }, badge.icon),
      html(
        "span",
        { class: "seat-words" },
        html("bdi", { class: "seat-name" }, name || vacancyWords(update, seat, bot)),
        html("span", { class: "seat-status" }, badge.status),
      ),
      seat === own && html("span", { class: "tag" }, common.you),
      awaited &&
        html(
          "span",
          { class: "seat-turn", role: "img", "aria-label": text.awaited },
          icon("clock"),
        ),
      place && html("strong", { class: "seat-place" }, text.place(place)),
      name && extra?.(seat),
    );
  }

  return {
    element,
    /** @param {import("../lib/updates.js").Update} update */
    show(update) {
      element.classList.toggle("crowded", update.names.length > 4);
      fill(
        element,
        update.names.map((_, seat) => row(update, seat)),
      );
    },
  };
}

/** @param {import("../lib/updates.js").Update} update @param {number} seat @param {string} [bot] */
function vacancyWords({ keptFor, result }, seat, bot) {
  const name = keptFor[seat];
  if (result) return name || text.empty;
  if (bot) return text.botComing;
  return name ? text.kept(name) : text.empty;
}

/** The views of a finished match, for a menu. @param {string[]} names */
export function viewChoices(names) {
  const seats = names.map((name, value) => ({ value, label: common.viewOf(name) }));
  return [{ value: "", label: common.spectatorsView }, ...seats];
}

/** @param {string | null} written @param {any} match @returns {number | null} */
export function parseSeat(written, match) {
  return /^\d+$/.test(written) && Number(written) < match.seats.length ? Number(written) : null;
}
