// A place in a queue, from gathering a party to the ready check.

import { call } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { play } from "../../lib/sound.js";
import { clockWords } from "../../lib/time.js";
import { button } from "../../parts/controls.js";
import { setTitle } from "../../parts/messages.js";
import { shareCard } from "../../parts/share.js";
import { personName } from "./people.js";
import { optionFacts, queueName } from "./queues.js";

const [WAITING, CALLED, READY] = ["WAITING", "CALLED", "READY"].map((one) => `TICKET_STATE_${one}`);
const TICK_MS = 250;

const text = translate({
  gathering: ["Gathering your party", "파티를 모으는 중"],
  searching: ["Looking for players", "플레이어를 찾는 중"],
  found: ["Your table is ready", "테이블을 찾았습니다"],
  others: ["Waiting for the others", "다른 플레이어를 기다리는 중"],
  invite: [
    (count) => `Send this link to ${count} more ${count === 1 ? "friend" : "friends"}.`,
    (count) => `친구 ${count}명에게 이 링크를 보내세요.`,
  ],
  window: [
    (points) => `Within ${points} rating points of you, and widening`,
    (points) => `레이팅 차이 ${points}점 이내에서 범위를 넓혀 가며 찾습니다`,
  ],
  requeued: [
    "Someone was not ready. You are back at the front of the queue.",
    "준비하지 않은 사람이 있어 대기열 맨 앞으로 돌아왔습니다.",
  ],
  count: [
    (ready, all) => `${ready} of ${all} ready`,
    (ready, all) => `${all}명 중 ${ready}명 준비`,
  ],
  ready: ["I’m ready", "준비 완료"],
  decline: ["Decline", "거절"],
  fill: ["Fill up with bots", "봇으로 채우기"],
  cancel: ["Leave the queue", "대기 취소"],
});

/** @param {any} ticket */
export const isLive = (ticket) => [WAITING, CALLED, READY].includes(ticket?.state);

/** @param {Map<string, import("../../lib/games.js").Game>} games */
export function ticketCard(games) {
  const element = html("section", { class: "ticket panel stack" });
  const clock = html("p", { class: "ticket-clock", role: "timer" });
  const detail = html("p", { class: "soft" });
  let [shown, shownAt, drawn] = [null, 0, ""];
  const ticking = setInterval(showClock, TICK_MS);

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
      html("div", { class: "cover", "aria-hidden": "true" }, game.cover()),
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

/** Each only asks: what comes of it arrives with the next ticket. @param {string} state */
function actions(state) {
  const ask = (label, method, kind) => button(label, () => call(`PlayersService/${method}`), kind);
  if (state === WAITING) return [ask(text.fill, "FillWithBots"), ask(text.cancel, "LeaveQueue")];
  const ready = state === CALLED && ask(text.ready, "ConfirmReady", "primary large");
  return [ready, ask(text.decline, "LeaveQueue", "quiet")];
}
