// Short-lived notices over the mall, for what a player with their eyes on the heroes must not miss.

import { html } from "/static/lib/dom.js";
import { icon } from "./icons.js";
import { eventWords, say } from "./words.js";

const SHOWN_MS = 3500;
const MOST_SHOWN = 3;
const ICONS = {
  stared: "stare",
  nudged: "pawn",
  pointed: "point",
  said: "talk",
  stole: "loot",
  "hands-passed": "pass",
  "talk-opened": "talk",
  "timers-watched": "camera",
};

export class Notices {
  element = html("div", { class: "magic-maze-notices", role: "status" });
  #host;

  /** @param {import("/static/lib/board-contract.js").Host} host */
  constructor(host) {
    this.#host = host;
  }

  /**
   * @param {import("/static/lib/board-contract.js").GameEvent[]} events
   * @param {string[]} names
   */
  show(events, names) {
    for (const event of events) {
      const { code, values } = event;
      const name = code === "gestured" ? values.gesture : ICONS[code];
      // Only players get chat as a notice, so that a broadcast does not show it.
      if (!name || (code === "said" && this.#host.mode !== "play")) continue;
      const atMe = values.other_seat === this.#host.seat;
      const words = atMe ? say(`${code}-me`, values, names) : eventWords(event, names);
      const notice = html("p", { class: atMe && "magic-maze-urgent" }, icon(name), words);
      this.element.append(notice);
      notice.animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, SHOWN_MS).onfinish = () =>
        notice.remove();
    }
    while (this.element.childElementCount > MOST_SHOWN) this.element.firstChild.remove();
  }

  clear() {
    this.element.replaceChildren();
  }
}
