// A released match, entry by entry, as the spectators or any one seat saw it.

import { call } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { resultWords } from "../lib/event-words.js";
import { loadGame } from "../lib/games.js";
import { isMe } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { isKeyMoment, nextStop, pauseBetween } from "../lib/playback.js";
import { MatchStream } from "../lib/stream.js";
import { poll } from "../lib/time.js";
import { decodeUpdate, getMatch, listUpdates, seatNames } from "../lib/updates.js";
import { boardBox } from "../parts/board.js";
import {
  button,
  field,
  iconButton,
  input,
  linkButton,
  menu,
  menuOptions,
} from "../parts/controls.js";
import { exportButton } from "../parts/export-button.js";
import { familyButton } from "../parts/fork-family.js";
import { offerFork } from "../parts/forking.js";
import { icon } from "../parts/icons.js";
import { notice, setTitle, showDialog } from "../parts/messages.js";
import { moderation } from "../parts/moderation.js";
import { parseSeat, seatList, viewChoices } from "../parts/seats.js";
import { shareCard } from "../parts/share.js";
import { seekableStory } from "../parts/story.js";
import { timeline } from "../parts/timeline.js";
import { fileVerdict, serverVerdict } from "../parts/verdict.js";

/** @typedef {import("../lib/updates.js").Update} Update */

const RELEASE_POLL_MS = 1000;

const { replay: text, common } = catalogue;

/** @param {HTMLElement} main @param {string} matchId */
export async function render(main, matchId) {
  const found = await getMatch(matchId);
  if (found.tournamentId && !found.imported) watchForNextTable(found.tournamentId);
  const match = found.sealed ? await released(main, matchId) : found;
  const [game, moderator, updates] = await Promise.all([
    loadGame(match.game),
    moderation(match),
    listUpdates({ matchId }),
  ]);
  setTitle(`${common.replay} · ${game.title}`);
  await new Replay(main, game, match, updates, moderator).followAddress();
}

/** Players pass the time between rounds here. @param {string} tournamentId */
async function watchForNextTable(tournamentId) {
  const [{ Attendance }, { nextTableBar }] = await Promise.all([
    import("./tournaments/data/attendance.js"),
    import("./tournaments/players/next-table.js"),
  ]);
  nextTableBar(new Attendance(tournamentId));
}

/** Waits until the log is released. @param {HTMLElement} main @param {string} matchId */
async function released(main, matchId) {
  let match;
  await poll(RELEASE_POLL_MS, async () => {
    match = await getMatch(matchId);
    if (match.sealed && !main.hasChildNodes()) {
      const table = linkButton(common.toTable, `/m/${matchId}`, "primary");
      const actions = [table, match.arbiters.some(isMe) && exportButton(matchId)];
      fill(main, notice(text.sealed, text.sealedHint, actions));
    }
    return !match.sealed;
  });
  return match;
}

export class Replay {
  /** The entry on show. If it sent this audience no update, the one before is shown. */
  at = 0;
  /** @type {number | null} */
  seat = null;
  /** @type {Update[]} The audience's updates, with the refused actions if they are asked for. */
  listed = [];

  /**
   * @param {HTMLElement} main
   * @param {import("../lib/games.js").Game} game
   * @param {any} match
   * @param {Update[]} updates The spectators'.
   * @param {Awaited<ReturnType<typeof moderation>>} moderator
   * @param {{entryCount: number}} [file] Given when the match is read from an export file.
   */
  constructor(main, game, match, updates, moderator, file) {
    const lastEntry = file ? file.entryCount - 1 : updates.at(-1).index;
    Object.assign(this, { game, match, updates, file, lastEntry });
    const seek = (entry) => this.seek(entry);
    this.timeline = timeline(this.lastEntry, {
      seek,
      step: (direction) => this.move(direction, this.stops, direction > 0),
      skip: (direction) =>
        this.move(direction, [this.start, ...this.keyMoments, this.lastEntry], false),
      play: (signal) => this.play(signal),
    });
    this.seats = seatList(game, match, { extra: moderator?.nameButton });
    this.story = seekableStory(game, seek, moderator?.lineButton);
    this.result = html("strong", { class: "replay-result" });
    this.stage = html("div", { class: "match-main" });
    this.undealt = html("p", { class: "panel undealt soft" }, text.undealt);
    this.views = menu([], "", { "aria-label": common.whoseView });
    this.views.addEventListener("change", () =>
      this.load(parseSeat(this.views.value, match), this.at),
    );
    this.refused = input({ type: "checkbox", onchange: () => this.load(this.seat, this.at) });
    this.fork = button([icon("fork"), text.fork], () => this.offerFork(), "primary");
    fill(main, this.layOut());

    addEventListener("hashchange", () => this.followAddress());
    const onRedaction = () => this.load(this.seat, this.at);
    if (!file) new MatchStream({ matchId: match.matchId }, { onRedaction });
  }

  layOut() {
    const { file, match } = this;
    const share = async () => showDialog(text.share, await shareCard(this.address));
    const tag = html("span", { class: "tag" }, match.sealed ? text.secret : common.replay);
    const title = [html("h1", {}, this.game.title), tag];
    const side = html(
      "div",
      { class: "match-side" },
      html("div", { class: "match-head" }, title, !file && iconButton("link", text.share, share)),
      this.result,
      this.seats.element,
      this.views,
      html("div", { class: "talk panel" }, this.story.element),
      field(text.refused, this.refused),
      file ? fileVerdict(match, file.entryCount) : this.platformTools(),
    );
    return html("div", { class: "match replay" }, this.stage, side, this.timeline.element);
  }

  platformTools() {
    const { match } = this;
    const { matchId, parentId, forkedAt } = match;
    return [
      parentId && html("a", { href: `/replay/${parentId}#at=${forkedAt}` }, text.parent),
      serverVerdict(match),
      html("div", { class: "replay-tools" }, this.fork, familyButton(match), exportButton(matchId)),
    ];
  }

  get address() {
    const seat = this.seat === null ? "" : `&seat=${this.seat}`;
    return `${location.pathname}#at=${this.at}${seat}`;
  }

  /** The entry at which there is first something to see. */
  get start() {
    return this.updates.find(({ view }) => view)?.index ?? 0;
  }

  get shown() {
    return this.updates.findLast(({ index }) => index <= this.at);
  }

  followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const at = /^\d+$/.test(wanted.get("at")) ? Number(wanted.get("at")) : this.start;
    const seat = parseSeat(wanted.get("seat"), this.match);
    return this.board && seat === this.seat ? this.seek(at) : this.load(seat, at);
  }

  /** Loads the match as one audience saw it. @param {number | null} seat @param {number} at */
  async load(seat, at) {
    const { matchId } = this.match;
    const loading = {};
    this.loading = loading;
    this.timeline.stop();
    const [updates, { refusals }] = await Promise.all([
      this.board || seat !== null ? listUpdates({ matchId, seat }) : this.updates,
      this.refused.checked ? call("ReplayService/ListRefusals", { matchId }) : { refusals: [] },
    ]);
    if (this.loading !== loading) return;

    const { names } = updates.at(-1);
    const isRefusal = ({ events }) => events.some(({ code }) => code === "match/refused");
    const refused = refusals.map((sent) => ({ ...decodeUpdate(sent), names }));
    this.listed = [...updates.filter((one) => !isRefusal(one)), ...refused];
    this.listed.sort((one, other) => one.index - other.index);
    this.stops = this.listed.map(({ index }) => index);
    this.keyMoments = updates
      .filter((one) => isKeyMoment(this.game, one))
      .map(({ index }) => index);
    Object.assign(this, { seat, updates, drawn: null });

    this.board?.destroy();
    this.board = boardBox(this.game, this.match, {
      mode: "replay",
      seat,
      now: () => this.shown.matchTimeMs,
    });
    fill(this.stage, this.undealt, this.board.element);
    fill(this.views, menuOptions(viewChoices(seatNames(updates.at(-1))), seat ?? ""));
    this.story.show(this.listed);
    this.timeline.mark(this.keyMoments);
    await this.seek(at);
  }

  /** @param {number} entry */
  seek(entry) {
    this.timeline.stop();
    return this.show(Math.min(entry, this.lastEntry), 0);
  }

  /** @param {1 | -1} direction @param {number[]} stops In order. @param {boolean} animated */
  move(direction, stops, animated) {
    const entry = nextStop(stops, this.at, direction);
    this.timeline.stop();
    if (entry !== undefined) this.show(entry, animated ? this.timeline.speed() : 0);
  }

  /** @param {AbortSignal} signal */
  async play(signal) {
    if (this.at === this.lastEntry) await this.show(this.start, 0);
    for (const next of this.listed.filter(({ index }) => index > this.at)) {
      await pauseBetween(this.shown, next, this.timeline.speed());
      if (signal.aborted) return;
      await this.show(next.index, this.timeline.speed());
    }
  }

  /** @param {number} entry @param {number} speed */
  async show(entry, speed) {
    this.at = entry;
    const update = this.shown;
    const { matchTimeMs } = this.listed.findLast(({ index }) => index <= entry);
    this.timeline.show(entry, matchTimeMs, this.address);
    if (update !== this.drawn) this.seats.show(update);
    this.result.textContent = update.result ? resultWords(this.game, update) : "";
    const end = this.updates.find(({ result }) => result)?.index ?? Infinity;
    this.fork.disabled = !update.view || entry > end;
    this.undealt.hidden = Boolean(update.view);
    this.board.element.hidden = !update.view;
    const drawing = update !== this.drawn && this.board.show(update, speed);
    this.drawn = update;
    this.story.highlight(entry); // Last, because it measures the page, which forces a layout.
    await drawing;
  }

  offerFork() {
    this.timeline.stop();
    const { at, seat, match, shown } = this;
    const { names, result } = shown;
    return offerFork(this.game, { matchId: match.matchId, at, seat, names, over: Boolean(result) });
  }
}
