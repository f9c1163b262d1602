// A time that the server keeps, counted on from its last message. The device's date is not used.

/** The server sends a frame each second. Without one for this long, its clocks may have stopped. */
const COAST_MS = 3000;

export class ServerClock {
  #timeMs = 0;
  #setAt = 0;

  get isSet() {
    return this.#setAt > 0;
  }

  /** @param {number} timeMs */
  set(timeMs) {
    [this.#timeMs, this.#setAt] = [timeMs, performance.now()];
  }

  /** The time to show, which stands still soon after the server is lost. */
  now() {
    return Math.min(this.latest(), this.#timeMs + COAST_MS);
  }

  /** The time if the server's clock has run on, heard or not. */
  latest() {
    return this.#timeMs + Math.round(performance.now() - this.#setAt);
  }
}
