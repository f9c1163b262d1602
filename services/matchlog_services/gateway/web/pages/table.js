// One match, live: its waiting room, its table and its end, for a seat or a spectator.

import { call, endRefusedPage, ownToken } from "../lib/api.js";
import { endPage } from "../lib/connectivity.js";
import { fill, html } from "../lib/dom.js";
import { refusalWords } from "../lib/event-words.js";
import { loadGame } from "../lib/games.js";
import { isMe, mayBroadcast, me } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { keepReceipt } from "../lib/receipts.js";
import { holdsSeat, takeSeat } from "../lib/seating.js";
import { MatchStream } from "../lib/stream.js";
import { durationWords, poll } from "../lib/time.js";
import { getMatch, listUpdates } from "../lib/updates.js";
import { boardBox } from "../parts/board.js";
import { chatForm } from "../parts/chat.js";
import { button, field, iconButton, input } from "../parts/controls.js";
import { ending } from "../parts/ending.js";
import { icon } from "../parts/icons.js";
import { ask, showDialog, toast } from "../parts/messages.js";
import { moderation } from "../parts/moderation.js";
import { ensureName } from "../parts/name.js";
import { reportButton } from "../parts/problem-report.js";
import { seatList } from "../parts/seats.js";
import { shareCard } from "../parts/share.js";
import { liveStory } from "../parts/story.js";
import { turnStatus } from "../parts/turn-status.js";
import { waitingRoom } from "../parts/waiting-room.js";
import { matchToolbar } from "./tournaments/arbiters/match-toolbar.js";

/** How many past updates are shown to someone who arrives late. The replay has all of it. */
const STORY_UPDATES = 200;
const INSIGHT_MS = 700;

const { table: text, common } = catalogue;

/** @param {HTMLElement} main @param {string} matchId */
export async function render(main, matchId) {
  const match = await getMatch(matchId);
  const [game, moderator] = await Promise.all([loadGame(match.game), moderation(match)]);
  // An arbiter watches by their own token, so that no delay holds them back from their matches.
  const token = me.role === "ROLE_ARBITER" ? ownToken : undefined;
  const audience = holdsSeat(match) ? await takeSeat(match) : { matchId, seat: null, token };
  new Table(main, game, match, audience, moderator);
}

class Table {
  #closed = false;

  /**
   * @param {HTMLElement} main
   * @param {import("../lib/games.js").Game} game
   * @param {any} match
   * @param {import("../lib/updates.js").Audience} audience
   * @param {Awaited<ReturnType<typeof moderation>>} moderator
   */
  constructor(main, game, match, audience, moderator) {
    Object.assign(this, { main, game, match, audience, moderator });
    const { seat } = audience;
    const seated = seat !== null;
    const now = () => this.stream.now();
    const act = (action) => this.#act(action);

    this.board = boardBox(game, match, { mode: seated ? "play" : "watch", seat, now, act });
    this.room = waitingRoom(game, match, seated ? null : () => this.#sitDown(), () =>
      this.#showGuide(),
    );
    this.status = turnStatus(game, seat, now);
    this.seats = seatList(game, match, { own: seat, extra: moderator?.nameButton });
    this.story = liveStory(game, moderator?.lineButton);
    this.chat = seated && game.chat ? chatForm(game.chat, act) : null;
    this.ending = ending(game, match, audience);
    this.toolbar = matchToolbar(match, audience, this.ending.showOutcome);
    this.resign = button([icon("flag"), text.resign], () => this.#offerResigning(), "quiet");
    this.seatActions = html(
      "div",
      { class: "seat-actions", hidden: true },
      seated && reportButton(match, audience, () => this.stream.newest),
      this.resign,
    );
    this.element = this.#layOut();
    fill(main, this.element);

    this.stream = new MatchStream(audience, {
      onUpdate: (update, fresh) => this.#receive(update, fresh),
      onRedaction: () => this.#reloadStory(),
      onReceipt: (receipt) => keepReceipt(match, receipt),
      onFailure: (error) => this.#leave(error),
    });
  }

  #layOut() {
    const { game, match, audience } = this;
    const watching = audience.seat === null;
    const share = async () => showDialog(text.share, await shareCard(`/m/${match.matchId}`));
    const head = html(
      "div",
      { class: "match-head" },
      html("h1", {}, game.title),
      iconButton("help", common.howToPlay, () => this.#showGuide()),
      iconButton("link", text.share, share),
    );
    return html(
      "div",
      { class: "match table", "data-seat": audience.seat },
      html("div", { class: "match-main" }, this.room.element, this.board.element),
      html(
        "div",
        { class: "match-side" },
        head,
        watching && this.#watchingNote(),
        this.status.element,
        this.ending.element,
        this.toolbar?.element,
        this.seats.element,
        html("div", { class: "talk panel" }, this.story.element, this.chat?.element),
        this.seatActions,
      ),
    );
  }

  #watchingNote() {
    const { broadcastDelayMs, arbiters } = this.match;
    const delayed = broadcastDelayMs > 0 && !arbiters.some(isMe);
    const words = delayed ? text.delayed(durationWords(broadcastDelayMs)) : text.watching;
    return html(
      "div",
      { class: "watching row" },
      html("span", { class: delayed ? "tag delay" : "tag" }, words),
      delayed && mayBroadcast() && this.#insightSwitch(),
    );
  }

  /** @param {import("../lib/updates.js").Update} update @param {boolean} fresh */
  #receive(update, fresh) {
    const isFirst = !this.element.dataset.update;
    this.story.add(update);
    this.toolbar?.show(update);
    if (isFirst && update.number > 1) this.#loadEarlierStory(update.number);
    this.#show(update, fresh ? 1 : 0);
    const ruling = update.events.find(({ code }) => code === "match/ruled")?.values.kind;
    if (ruling === "substitute") this.#readSeats();
    if (ruling === "appoint") this.#checkAppointment();
  }

  /** An arbiter's page has a desk and no delay, so it starts afresh when they gain or lose those. */
  async #checkAppointment() {
    if (me.role !== "ROLE_ARBITER") return;
    const { arbiters } = await getMatch(this.match.matchId);
    const [was, is] = [this.match.arbiters, arbiters].map((people) => people.some(isMe));
    if (was && !is) endPage(catalogue.errors.dismissed);
    if (is && !was) location.reload();
  }

  /** A tournament's player who has lost this seat must still hear of their next table. */
  async #leave(error) {
    const ownPage = error.code === "PERMISSION_DENIED" && (await this.toolbar?.ownPage());
    if (ownPage) location.replace(ownPage);
    else endRefusedPage(error);
  }

  async #readSeats() {
    this.match.seats = (await getMatch(this.match.matchId)).seats;
    for (const part of [this.room, this.seats]) part.show(this.stream.newest);
  }

  /** @param {import("../lib/updates.js").Update} update @param {number} speed */
  async #show(update, speed) {
    Object.assign(this.element.dataset, { stage: update.stage, update: update.number });
    for (const part of [this.room, this.status, this.seats, this.chat]) part?.show(update);
    this.seatActions.hidden = this.audience.seat === null;
    this.resign.hidden = update.stage !== "playing";
    await this.board.show(update, speed);
    if (update.result) this.ending.show(update);
  }

  /** @param {number} first The number of the first update that the stream gave. */
  async #loadEarlierStory(first) {
    const after = Math.max(0, first - 1 - STORY_UPDATES);
    this.story.merge(await listUpdates(this.audience, after, first - 1));
  }

  async #reloadStory() {
    if (!this.stream.newest) return;
    const last = this.stream.newest.number;
    const updates = await listUpdates(this.audience, this.story.oldest() - 1, last);
    this.story.merge(updates);
    if (updates.at(-1)?.number === this.stream.newest.number) await this.#show(updates.at(-1), 0);
  }

  /** @type {import("../lib/board-contract.js").Host["act"]} */
  async #act(action) {
    const { accepted, reason, events } = await this.stream.act(action);
    if (accepted) return { accepted, reason };
    const refusal = events?.find(({ code }) => code === "match/refused");
    const { names } = this.stream.newest;
    const words = refusal ? refusalWords(this.game, JSON.parse(refusal.valuesJson), names) : reason;
    toast(words);
    return { accepted, reason: words };
  }

  async #sitDown() {
    if (!(await ensureName())) return;
    const audience = await takeSeat(this.match);
    this.#close();
    new Table(this.main, this.game, this.match, audience, this.moderator);
  }

  #showGuide() {
    const guide = html("div", { tabindex: 0 }, this.game.howToPlay(this.game.language));
    showDialog(common.howToPlay, guide).classList.add("wide");
  }

  #offerResigning() {
    const content = html("p", {}, text.resignWarning);
    const work = () => this.#act("resign");
    return ask({ title: text.resignTitle, content, confirm: text.resign, work });
  }

  #insightSwitch() {
    const wanted = input({ type: "checkbox", checked: true });
    const { matchId } = this.match;
    poll(INSIGHT_MS, async () => {
      const asks = wanted.checked && this.stream?.newest?.stage === "playing";
      const answer = asks ? await call("BroadcastService/GetInsight", { matchId }) : {};
      this.board.showInsight(answer.insight);
      return this.#closed;
    });
    return field(text.insight, wanted);
  }

  #close() {
    this.#closed = true;
    this.stream.close();
    this.status.destroy();
    this.toolbar?.destroy();
    this.board.destroy();
  }
}
