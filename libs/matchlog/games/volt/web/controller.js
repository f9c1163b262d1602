// A player's three panels and the lock. It cannot build what the error check would empty.

import { html } from "/static/lib/dom.js";
import { PANELS, programOf, spareKinds, writeProgram } from "./dice.js";
import { Drafts } from "./drafts.js";
import { Panel } from "./panel.js";
import { words } from "./words.js";

export class Controller {
  #round = 0;
  #open = false;
  #locking = false;
  /** The starting number that the player asked for. @type {number | null} */
  #wanted = null;
  /** @type {number[]} */
  #free = [];
  #held = "";
  #note = html("p", { class: "volt-note" });

  /**
   * @param {import("/static/lib/board-contract.js").Host} host
   * @param {number} players
   * @param {import("./compass.js").Compass} compass
   * @param {() => void} onChange Called when the player changes the program.
   */
  constructor(host, players, compass, onChange) {
    this.host = host;
    this.drafts = new Drafts(host.act, () => this.#paint());
    const edited = () => {
      const program = writeProgram(this.program);
      if (program !== this.#held || this.drafts.state === "unsaved") this.drafts.save(program);
      this.#held = program;
      this.#paint();
      onChange();
    };
    this.panels = PANELS.map((_, index) => new Panel(index, compass, edited));
    this.numbers = Array.from({ length: players }, (_, index) => {
      const onclick = () => {
        this.#wanted = index + 1;
        this.#paint();
      };
      return html("button", { onclick, "aria-label": words.number(index + 1) }, index + 1);
    });
    this.element = html(
      "fieldset",
      { class: "volt-controller", "aria-label": words.controller },
      html(
        "div",
        { class: "volt-panels" },
        this.panels.map((panel) => panel.element),
      ),
      html(
        "div",
        { class: "volt-lock" },
        html("div", { class: "volt-numbers" }, html("span", {}, words.numbers), this.numbers),
        html("button", { class: "button primary", onclick: this.#lock.bind(this) }, words.lock),
      ),
      this.#note,
    );
  }

  get program() {
    return this.panels.map((panel) => panel.die);
  }

  /** @param {import("/static/lib/board-contract.js").Update} update */
  show({ view, legal }) {
    const open = legal.some(({ action }) => action.startsWith("program"));
    const stored = programOf(view.program);
    const text = writeProgram(stored);
    const fresh = view.round !== this.#round || !open;
    if (fresh) {
      this.drafts.forget();
      this.#locking = false;
      this.#wanted = view.seats[view.seat].locked ? view.seats[view.seat].number : null;
    }
    // An update that still holds an earlier draft, or none, must not undo later edits.
    const foreign =
      text !== this.#held && !this.drafts.isOwn(text) && this.drafts.state !== "saving";
    if (fresh || (foreign && stored.some(Boolean))) {
      this.panels.forEach((panel, index) => {
        panel.die = stored[index];
      });
      this.#held = text;
      if (stored.some(Boolean)) this.drafts.state = "saved";
    }
    this.#round = view.round;
    this.#open = open;
    /** @type {any[]} */
    const seats = view.seats;
    const rivals = seats.filter(({ locked }, seat) => locked && seat !== view.seat);
    this.#free = this.numbers
      .map((_, index) => index + 1)
      .filter((number) => !rivals.some((rival) => rival.number === number));
    if (this.#wanted && !this.#free.includes(this.#wanted)) this.#wanted = null;
    this.element.hidden = view.phase === "over" || view.seats[view.seat].resigned > 0;
    this.#paint();
  }

  /** @param {MouseEvent} click */
  async #lock(click) {
    // The second half of a double click would lock the next round's empty panels.
    if (click.detail > 1) return;
    const [program, round] = [writeProgram(this.program), this.#round];
    const take = this.#wanted ? ` take ${this.#wanted}` : "";
    this.drafts.forget();
    this.drafts.state = "saving";
    this.#locking = true;
    this.#paint();
    const { accepted } = await this.host.act(`program ${program}${take}`);
    if (accepted || !this.#open || round !== this.#round) return;
    this.#locking = false;
    this.drafts.save(program);
    this.#paint();
  }

  #paint() {
    this.element.toggleAttribute("disabled", !this.#open || this.#locking);
    this.panels.forEach((panel, index) => {
      panel.paint(spareKinds(this.program, index));
    });
    this.numbers.forEach((button, index) => {
      button.setAttribute("aria-pressed", `${index + 1 === (this.#wanted ?? this.#free[0])}`);
      button.toggleAttribute("disabled", !this.#free.includes(index + 1));
    });
    this.#note.textContent = this.#open ? words.drafts[this.drafts.state] : "";
    this.#note.dataset.state = this.drafts.state;
  }
}
