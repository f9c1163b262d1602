// The whole board: it puts the parts side by side, and hands each update to all of them.

import { fill, html } from "/static/lib/dom.js";
import { drawDeck, drawRules } from "./briefing.js";
import { Dock } from "./dock.js";
import { Hourglass } from "./hourglass.js";
import { icon } from "./icons.js";
import { cameraKey, isForSomethingElse, playerKey } from "./keys.js";
import { Notices } from "./notices.js";
import { Player } from "./player.js";
import { redrawer } from "./redraw.js";
import { allowsMotion, Stage } from "./stage.js";
import { Team } from "./team.js";
import { say } from "./words.js";

/** @typedef {import("/static/lib/board-contract.js").Update} Update */

/** How long a hero's glide takes at the usual speed. Other animations are multiples of it. */
const GLIDE_MS = 220;
/** The actions that get one big button, with its icon and its key. */
const BIG_BUTTONS = { start: ["timer", "T"], steal: ["loot", "G"] };

/** @implements {import("/static/lib/board-contract.js").Board} */
export class Table {
  #goal = html("p", { class: "magic-maze-goal" });
  #call = html("div", { class: "magic-maze-call" });
  #deck = html("div", { class: "magic-maze-deck" });
  #rules = html("details", { class: "magic-maze-rules magic-maze-card", open: true });
  #redraw = {
    goal: redrawer(this.#goal),
    call: redrawer(this.#call),
    deck: redrawer(this.#deck),
    rules: redrawer(this.#rules),
  };
  #listening = new AbortController();
  /** @type {Update | undefined} */
  #update;
  #host;
  #player;
  #stage;
  #dock;
  #team;
  #hourglass;
  #notices;
  #element;

  /**
   * @param {HTMLElement} root
   * @param {import("/static/lib/board-contract.js").Host} host
   */
  constructor(root, host) {
    const [playing, overlay] = [host.mode === "play", host.mode === "overlay"];
    const player = new Player(
      (action) => host.act(action),
      () => this.#update && this.#showChoices(true),
    );
    const input = {
      take: ({ action }) => host.act(action),
      tap: (hero, spot) => playing && player.tap(hero, spot),
      pick: (colour) => player.pick(colour),
      next: () => host.act("next"),
    };
    [this.#host, this.#player] = [host, player];
    this.#stage = new Stage(overlay ? null : input);
    this.#dock = playing ? new Dock(input) : null;
    this.#team = new Team(host, () => this.#togglePointing());
    this.#hourglass = new Hourglass(() => host.now());
    this.#notices = new Notices(host);
    this.#element = html(
      "div",
      { class: "magic-maze", "data-mode": host.mode },
      html(
        "div",
        { class: "magic-maze-supply magic-maze-card" },
        this.#hourglass.element,
        this.#deck,
      ),
      html(
        "div",
        { class: "magic-maze-stage" },
        html("div", { class: "magic-maze-bar" }, this.#goal, !overlay && this.#stage.controls),
        this.#stage.element,
        this.#notices.element,
        this.#call,
      ),
      this.#dock?.element,
      html("div", { class: "magic-maze-side" }, this.#team.element, this.#rules),
    );
    fill(root, this.#element);
    // A player's keys work wherever the focus is; a replay's page needs the keys for itself.
    const listener = playing ? document : this.#stage.element;
    const { signal } = this.#listening;
    listener.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /**
   * @param {Update} update
   * @param {number} speed
   */
  async show(update, speed) {
    const { view, names } = update;
    const events = speed ? update.events : [];
    const glideMs = speed && this.#update && allowsMotion() ? GLIDE_MS / speed : 0;
    const turned = events.some(({ code }) => code === "flipped" || code === "started");
    this.#update = update;
    this.#element.dataset.update = update.number;
    this.#element.classList.toggle("magic-maze-alarm", view.stolen && !view.sheet);
    if (this.#dock) this.#player.see(update);
    this.#stage.show(view, events, glideMs);
    this.#hourglass.show(view, turned ? 3 * glideMs : 0);
    if (speed) this.#notices.show(events, names);
    else this.#notices.clear();
    this.#redraw.deck(view.deck, () => drawDeck(view.deck));
    this.#redraw.rules([view.scenario, view.rules], () => drawRules(view));
    this.#showChoices(glideMs > 0);
    if (glideMs) await new Promise((rest) => setTimeout(rest, (turned ? 3 : 1.5) * glideMs));
  }

  destroy() {
    this.#listening.abort();
    this.#stage.destroy();
    this.#hourglass.destroy();
  }

  #showChoices(glide) {
    const { view } = this.#update;
    const { picked, pointing, offers, offersOnMall } = this.#player;
    this.#element.classList.toggle("magic-maze-pointing", pointing);
    this.#stage.offer(picked, offersOnMall, glide);
    this.#dock?.show(view, offers, picked);
    this.#team.show(this.#update, pointing);
    const [picture, goal] = goalOf(view, this.#player);
    const text = say(goal, { hero: picked, due: view.discards_due });
    this.#redraw.goal(text, () => [icon(picture), text]);
    const call = offers.find(({ kind }) => kind in BIG_BUTTONS)?.kind;
    this.#redraw.call([call], () => call && this.#callButton(call));
  }

  #callButton(action) {
    const [picture, key] = BIG_BUTTONS[action];
    return html(
      "button",
      {
        type: "button",
        class: "button primary",
        "data-action": action,
        "aria-keyshortcuts": key,
        onclick: () => this.#host.act(action),
      },
      icon(picture),
      say(action),
      html("kbd", { "aria-hidden": "true" }, key),
    );
  }

  #togglePointing() {
    this.#player.togglePointing();
    if (!this.#player.pointing) return;
    this.#stage.focus();
    this.#stage.element.scrollIntoView({ block: "nearest" });
  }

  #press(event) {
    if (!this.#update || isForSomethingElse(event)) return;
    const played = this.#dock && playerKey(event, this.#player, this.#stage);
    if (!played && !cameraKey(event, this.#stage)) return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** The icon and the words for what matters most just now. */
function goalOf(view, { picked, pointing, offers }) {
  if (pointing) return ["point", "goal-point"];
  if (view.sheet) return view.sheet.won ? ["yes", "goal-won"] : ["no", "goal-lost"];
  if (view.phase === "waiting") return ["timer", "goal-start"];
  if (view.discards_due) return ["discard", "goal-discard"];
  if (offers.some(({ kind }) => kind === "conjure")) return ["ball", "goal-conjure"];
  if (picked && !offers.some(({ hero }) => hero === picked)) return ["wait", "goal-stuck"];
  if (view.stolen) return ["exit", "goal-escape"];
  return ["loot", view.rules.includes("decoys") ? "goal-decoys" : "goal-items"];
}
