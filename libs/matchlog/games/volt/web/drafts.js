// Sends the latest draft of a program, slowly enough to stay within the seat's rate limit.

const GAP_MS = 250;

export class Drafts {
  /** @type {string | null} */
  #waiting = null;
  #sending = false;
  /** @type {Set<string>} */
  #own = new Set();
  /** @type {"none" | "saving" | "saved" | "unsaved"} */
  state = "none";

  /**
   * @param {import("/static/lib/board-contract.js").Host["act"]} act
   * @param {() => void} onChange Called when `state` has changed by itself.
   */
  constructor(act, onChange) {
    this.act = act;
    this.onChange = onChange;
  }

  /** @param {string} program */
  save(program) {
    this.#waiting = program;
    this.#own.add(program);
    this.state = "saving";
    if (!this.#sending) this.#send();
  }

  /** Whether a program that the server holds was made here, and not on another device. */
  isOwn(/** @type {string} */ program) {
    return this.#own.has(program);
  }

  /** Drops what is unsent, which must not arrive after a lock or in another round. */
  forget() {
    this.#waiting = null;
    this.#own.clear();
    this.state = "none";
  }

  async #send() {
    this.#sending = true;
    while (this.#waiting !== null) {
      const program = this.#waiting;
      this.#waiting = null;
      const { accepted } = await this.act(`draft ${program}`);
      if (this.#waiting === null && this.state === "saving") {
        this.state = accepted ? "saved" : "unsaved";
        this.onChange();
      }
      await new Promise((resolve) => setTimeout(resolve, GAP_MS));
    }
    this.#sending = false;
  }
}
