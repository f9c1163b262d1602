// A place in a queue, from gathering a party to the ready check.

import { call } from "../../lib/api.js";
import { isOffline } from "../../lib/connectivity.js";
import { fill, html } from "../../lib/dom.js";
import { catalogue } from "../../lib/language.js";
import { play } from "../../lib/sound.js";
import { clockWords } from "../../lib/time.js";
import { button, coverArt } from "../../parts/controls.js";
import { setTitle } from "../../parts/messages.js";
import { shareCard } from "../../parts/share.js";
import { personName } from "./people.js";
import { optionFacts, queueName } from "./queues.js";

const [WAITING, CALLED, READY] = ["WAITING", "CALLED", "READY"].map((one) => `TICKET_STATE_${one}`);
const TICK_MS = 250;

const { ticket: text, common } = catalogue;

/** @param {any} ticket */
export const isLive = (ticket) => [WAITING, CALLED, READY].includes(ticket?.state);

/** @param {Map<string, import("../../lib/games.js").Game>} games */
export function ticketCard(games) {
  const element = html("section", { class: "ticket panel stack" });
  const clock = html("p", { class: "ticket-clock", role: "timer" });
  const detail = html("p", { class: "soft" });
  let [shown, shownAt, drawn] = [null, 0, ""];
  const ticking = setInterval(() => isOffline() || showClock(), TICK_MS);

  function showClock() {
    const [since, waiting] = [performance.now() - shownAt, shown.state === WAITING];
    const ms = waiting ? Number(shown.waitedMs) + since : Number(shown.readyWithinMs) - since;
    clock.textContent = clockWords(ms);
  }

  /** @param {any} ticket @param {number} missing How many of its party have yet to come. */
  function draw({ state, queue, party, called, requeued, partyCode }, missing) {
    const game = games.get(queue.game);
    const searching = missing ? text.gathering : text.searching;
    const title = { [CALLED]: text.found, [READY]: text.others }[state] ?? searching;
    const heading = html("h2", { tabindex: -1 }, title);
    const company = state === WAITING ? party : called;
    const names = company.map((person) => html("li", {}, personName(person)));
    const invitation = missing > 0 && html("div", { class: "ticket-invitation" });
    if (invitation) shareCard(`/find#${partyCode}`).then((card) => invitation.append(card));
    fill(
      element,
      coverArt(game),
      heading,
      html("p", {}, [queueName(game, queue), ...optionFacts(game, queue)].join(" · ")),
      clock,
      names.length > 1 && html("ul", { class: "ticket-company row" }, names),
      requeued && state === WAITING && html("p", {}, text.requeued),
      detail,
      invitation,
      html("div", { class: "row" }, actions(state)),
    );
    element.dataset.state = state;
    setTitle(title);
    heading.focus();
  }

  return {
    element,
    close: () => clearInterval(ticking),
    /** @param {any} ticket */
    show(ticket) {
      const { state, party, called, queue } = ticket;
      [shown, shownAt] = [ticket, performance.now()];
      const missing = state === WAITING ? ticket.partySize - party.length : 0;
      const rated = !games.get(queue.game).info.cooperative;
      if (state !== WAITING) detail.textContent = text.count(ticket.readyCount, called.length);
      else if (missing) detail.textContent = text.invite(missing);
      else detail.textContent = rated ? text.window(ticket.window) : "";
      showClock();

      const look = JSON.stringify([state, ticket.partyCode, party, called, ticket.requeued]);
      if (look === drawn) return; // Drawing again would take the focus away.
      drawn = look;
      draw(ticket, missing);
      if (state !== CALLED) return;
      if (called.length === 1) call("PlayersService/ConfirmReady");
      else play("turn");
    },
  };
}

/** The buttons only send a request. Its result arrives with the next ticket. @param {string} state */
function actions(state) {
  const ask = (label, method, kind) => button(label, () => call(`PlayersService/${method}`), kind);
  if (state === WAITING) return [ask(text.fill, "FillWithBots"), ask(text.cancel, "LeaveQueue")];
  const ready = state === CALLED && ask(common.ready, "ConfirmReady", "primary large");
  return [ready, ask(text.decline, "LeaveQueue", "quiet")];
}
