// One card for each player, to print and cut out.

import { call } from "../../../lib/api.js";
import { fill, html } from "../../../lib/dom.js";
import { deviceStore } from "../../../lib/storage.js";
import { button, linkButton } from "../../../parts/controls.js";
import { setTitle } from "../../../parts/messages.js";
import { localWarning, publicLink, qrCode } from "../../../parts/share.js";
import { Tournament } from "../data/tournament.js";
import { words } from "../parts/words.js";
import { cardsSeenKey } from "./next-step.js";
import { cardPath } from "./registration.js";

/** How many codes are asked for at once. */
const BATCH = 16;

const text = words.cards;

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const { cards } = await call("TournamentService/ListCards", { tournamentId: id });
  const { report } = await Tournament.open(id);
  const sheet = html("div", { class: "card-sheet" });
  const printer = button(text.print, () => print(), "primary");
  const intro = html(
    "div",
    { class: "stack unprinted" },
    html("h1", {}, text.title),
    html("p", { class: "soft" }, cards.length ? text.hint : text.none),
    localWarning(await publicLink("/")),
    html("div", { class: "row" }, printer, linkButton(text.back, `/t/${id}/run`)),
  );

  async function draw(card) {
    const link = await publicLink(cardPath(id, card));
    const { rows } = await call("GatewayService/GetQrCode", { text: link });
    const lines = [
      html("small", {}, report.name),
      html("h2", {}, card.label),
      card.externalId && html("p", {}, words.entrants.externalId(card.externalId)),
      html("p", {}, card.team),
    ];
    const caption = html("div", {}, lines, html("small", {}, text.scan));
    return html("article", { class: "player-card", "data-link": link }, qrCode(rows), caption);
  }

  setTitle(text.title);
  main.className = "page stack";
  printer.disabled = true;
  fill(main, intro, sheet);
  deviceStore.set(cardsSeenKey(id), true);
  cards.sort(
    (one, other) => one.team.localeCompare(other.team) || one.label.localeCompare(other.label),
  );
  for (let start = 0; start < cards.length; start += BATCH) {
    sheet.append(...(await Promise.all(cards.slice(start, start + BATCH).map(draw))));
  }
  printer.disabled = !cards.length;
}
