// What a player has at hand under the mall: the heroes, their own action tile, and the keys.

import { html } from "/static/lib/dom.js";
import { COLOURS, drawHero, HEROES } from "./heroes.js";
import { icon, picture } from "./icons.js";
import { redrawer } from "./redraw.js";
import { drawHand, drawPawn } from "./team.js";
import { say } from "./words.js";

export class Dock {
  #hand = html("div", { class: "magic-maze-mine" });
  #redrawHand = redrawer(this.#hand);
  #left = html("small");
  #keys = html("p", { class: "magic-maze-keys" });
  #redrawKeys = redrawer(this.#keys);
  #heroes;
  #next;

  /** @param {{pick: (colour: string) => void, next: () => void}} input */
  constructor({ pick, next }) {
    this.#heroes = COLOURS.map((colour, place) =>
      html(
        "button",
        {
          type: "button",
          "data-hero": colour,
          "aria-keyshortcuts": place + 1,
          title: say("hero", { hero: colour }),
          style: { "--hero": HEROES[colour].fill },
          onclick: () => pick(colour),
        },
        picture(48, drawHero(colour)),
        html("span", { class: "visually-hidden" }, say("hero", { hero: colour })),
        html("kbd", { "aria-hidden": "true" }, place + 1),
        html("span", { class: "magic-maze-safe" }, icon("yes")),
      ),
    );
    this.#next = html(
      "button",
      { type: "button", class: "magic-maze-next", "data-action": "next", onclick: next },
      say("next"),
      this.#left,
    );
    const heroes = html("div", { class: "magic-maze-heroes" }, this.#heroes);
    this.element = html(
      "div",
      { class: "magic-maze-dock" },
      html("div", {}, heroes, this.#hand, this.#next),
      this.#keys,
    );
  }

  /**
   * @param {any} view
   * @param {import("./offers.js").Offer[]} offers
   * @param {string | null} picked
   */
  show(view, offers, picked) {
    view.heroes.forEach(({ colour, out }, place) => {
      this.#heroes[place].disabled = out || view.sheet !== null;
      this.#heroes[place].classList.toggle("magic-maze-out", out);
      this.#heroes[place].setAttribute("aria-pressed", colour === picked);
    });
    const hand = view.hands[view.seat];
    const nudged = view.pawn === view.seat;
    this.#redrawHand([hand, nudged, view.stolen, view.pile], () => [
      nudged && drawPawn(),
      view.pile ? drawDiscards(view.pile) : html("small", {}, say("your-actions")),
      drawHand(hand, view),
    ]);
    this.#next.hidden = !view.pile;
    this.#next.disabled = !offers.some(({ kind }) => kind === "next");
    this.#left.textContent = view.pile ? say("pile-left", view.pile) : "";
    this.#redrawKeys(hand, () => drawKeys(hand, view.pile));
  }
}

/** The solo pile's actions that lie under the one turned last. */
function drawDiscards({ discards }) {
  return html(
    "span",
    { class: "magic-maze-discards" },
    discards
      .slice(0, -1)
      .map((power) =>
        html("span", { role: "img", "aria-label": say("power", { power }) }, icon(power)),
      ),
  );
}

function drawKeys(hand, pile) {
  const holds = (power) => pile || hand.includes(power);
  const keys = [
    ["← ↑ ↓ →", "key-step"],
    ["Shift", "key-run"],
    holds("explore") && ["E", "key-explore"],
    holds("escalator") && ["R", "key-ride"],
    holds("vortex") && ["V", "key-vortex"],
    pile && ["N", "key-next"],
    ["Esc", "key-drop"],
    ["I J K L", "key-pan"],
    ["+ − 0", "key-zoom"],
  ];
  return keys
    .filter(Boolean)
    .map(([key, meaning]) => html("span", {}, html("kbd", {}, key), say(meaning)));
}
