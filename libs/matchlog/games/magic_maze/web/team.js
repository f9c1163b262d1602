// Everyone's action tiles, and the few ways in which players may signal to each other.

import { html } from "/static/lib/dom.js";
import { icon } from "./icons.js";
import { redrawer } from "./redraw.js";
import { say } from "./words.js";

const GESTURES = ["yes", "no", "wait", "hurry", "shrug"];

/**
 * An action tile.
 * @param {string[]} hand
 * @param {any} view
 */
export function drawHand(hand, view) {
  const vortexesAreOff = view.stolen || view.rules.includes("no-vortex");
  const powers = hand.map((power) => {
    const off = power === "vortex" && vortexesAreOff;
    const label = say(off ? "power-off" : "power", { power });
    const attributes = { role: "img", "aria-label": label, title: label };
    return html("span", { ...attributes, class: off && "magic-maze-off" }, icon(power));
  });
  const empty = html("em", {}, say(view.pile ? "none-turned" : "leader"));
  return html("span", { class: "magic-maze-hand" }, hand.length ? powers : empty);
}

export function drawPawn() {
  const label = say("do-something");
  const attributes = { class: "magic-maze-pawn", role: "img", "aria-label": label, title: label };
  return html("span", attributes, icon("pawn"));
}

export class Team {
  #seats = html("ul", { class: "magic-maze-seats" });
  #talk = html("p", { class: "magic-maze-talk" });
  #redrawTalk = redrawer(this.#talk);
  #rows = [];
  #host;
  #signs;

  /**
   * @param {import("/static/lib/board-contract.js").Host} host
   * @param {() => void} togglePointing
   */
  constructor(host, togglePointing) {
    this.#host = host;
    this.#signs = [
      ...GESTURES.map((gesture) =>
        iconButton(gesture, say("gesture", { gesture }), () => host.act(`gesture ${gesture}`)),
      ),
      iconButton("point", say("point"), togglePointing),
    ];
    const signs = html("div", { class: "magic-maze-signs" }, this.#signs);
    this.element = html(
      "div",
      { class: "magic-maze-team magic-maze-card" },
      this.#seats,
      this.#talk,
      host.mode === "play" && signs,
    );
  }

  /**
   * @param {import("/static/lib/board-contract.js").Update} update
   * @param {boolean} pointing
   */
  show({ view, names }, pointing) {
    this.element.classList.toggle("magic-maze-alone", view.hands.length === 1);
    view.hands.forEach((hand, seat) => {
      this.#rows[seat] ??= this.#addRow(seat);
      const { redraw, buttons } = this.#rows[seat];
      redraw([hand, names[seat], view.pawn === seat, view.stolen], () => [
        html("bdi", { class: "magic-maze-name" }, say("name", { seat }, names)),
        view.pawn === seat && drawPawn(),
        drawHand(hand, view),
      ]);
      for (const [channel, button] of buttons) {
        button.disabled = !view.channels.includes(channel);
        button.title = say(channel, { seat }, names);
        button.setAttribute("aria-label", button.title);
      }
    });
    const talk = talkState(view);
    this.#talk.classList.toggle("magic-maze-lit", talk !== "silence");
    this.#redrawTalk(talk, () => [icon(talk === "silence" ? talk : "talk"), say(talk)]);
    for (const sign of this.#signs) sign.disabled = !view.channels.includes("gesture");
    this.#signs.at(-1).setAttribute("aria-pressed", pointing);
  }

  #addRow(seat) {
    const host = this.#host;
    const channels = host.mode === "play" && seat !== host.seat ? ["stare", "nudge"] : [];
    const buttons = channels.map((channel) => [
      channel,
      iconButton(channel === "nudge" ? "pawn" : channel, "", () => host.act(`${channel} ${seat}`)),
    ]);
    const facts = html("div");
    const own = seat === host.seat;
    this.#seats.append(
      html(
        "li",
        { class: own && "magic-maze-own" },
        facts,
        buttons.map(([, button]) => button),
        own && html("small", {}, say("you")),
      ),
    );
    return { redraw: redrawer(facts), buttons };
  }
}

function talkState({ phase, rules, talk }) {
  if (phase !== "running" || rules.includes("free-talk")) return "talk-free";
  if (!talk) return "silence";
  return rules.includes("gestures") ? "talk-gestures" : "talk-open";
}

function iconButton(name, label, onclick) {
  return html("button", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}
