// Finding a match: what to play, and then the wait. A party's link has its code as the fragment.

import { call } from "../../lib/api.js";
import { newRequestId } from "../../lib/bytes.js";
import { fill, html } from "../../lib/dom.js";
import { loadGames } from "../../lib/games.js";
import { me } from "../../lib/identity.js";
import { catalogue } from "../../lib/language.js";
import { goToTable, holdsSeat } from "../../lib/seating.js";
import { prepareSound } from "../../lib/sound.js";
import { getMatch } from "../../lib/updates.js";
import { button, hint, panel } from "../../parts/controls.js";
import { invitationNotice } from "../../parts/invitation.js";
import { setTitle } from "../../parts/messages.js";
import { ensureName } from "../../parts/name.js";
import { queueForm, queueList } from "./queues.js";
import { isLive, ticketCard } from "./ticket.js";

const { find: text, common } = catalogue;

/** @param {HTMLElement} main */
export async function render(main) {
  const [games, uninvited] = await Promise.all([loadGames(), invitationNotice()]);
  setTitle(common.findMatch);
  main.className = "page stack";
  if (uninvited) return fill(main, html("h1", {}, common.findMatch), uninvited);

  const partyCode = location.hash.slice(1);
  const ending = html("p", { class: "problem", role: "alert" });
  const invitation =
    partyCode &&
    panel(
      text.invited,
      button(text.joinParty, () => enter({ partyCode }), "primary large"),
    );
  const choices = html(
    "div",
    { class: "columns" },
    panel(text.choose, queueForm(games, enter)),
    panel(text.waiting, queueList(games, enter)),
  );
  const choosing = html("div", { class: "stack" }, ending, invitation || null, choices);
  const heading = [html("h1", {}, common.findMatch), hint(text.promise)];
  prepareSound();
  addEventListener("hashchange", () => location.reload());
  fill(main, html("div", {}, heading), choosing);

  const { ticket: held } = me.person && !partyCode ? await call("PlayersService/GetTicket") : {};
  if (isLive(held)) follow(held);
  else await sitDown(held);

  /** @param {object} request An EnterQueueRequest. */
  async function enter(request) {
    if (!(await ensureName())) return;
    const identified = { requestId: newRequestId(), ...request };
    const { ticket } = await call("PlayersService/EnterQueue", identified);
    history.replaceState(null, "", location.pathname + location.search);
    if (invitation) invitation.remove();
    follow(ticket);
  }

  /** Waits on the server, not on a timer, which a background tab would slow. @param {any} first */
  async function follow(first) {
    let ticket = first;
    const card = ticketCard(games);
    choosing.replaceWith(card.element);
    try {
      while (isLive(ticket)) {
        card.show(ticket);
        ({ ticket } = await call("PlayersService/GetTicket", { waitWhile: ticket.state }));
      }
      await sitDown(ticket);
    } finally {
      card.close();
      card.element.replaceWith(choosing);
    }
    setTitle(common.findMatch);
    ending.textContent = text[ticket?.state] ?? "";
  }
}

/** Goes to the ticket's table, if its seat is still waiting for us. @param {any} ticket */
async function sitDown(ticket) {
  if (!ticket?.matchId) return;
  const match = await getMatch(ticket.matchId);
  if (match.stage === "STAGE_WAITING" && !holdsSeat(match)) await goToTable(match, undefined);
}
