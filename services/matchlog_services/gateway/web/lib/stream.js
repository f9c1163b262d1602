// One audience's live stream, opened again whenever it breaks, with nothing lost or repeated.
//
// An action is sent only once the one before it has been answered. Otherwise one that must be sent
// again would be judged after later ones, and an old draft could become the next round's.

import { newRequestId } from "./bytes.js";
import { reportSending } from "./connectivity.js";
import { localize } from "./language.js";
import { ServerClock } from "./server-clock.js";
import { ReconnectingSocket } from "./socket.js";
import { tabStore } from "./storage.js";
import { decodeUpdate } from "./updates.js";

/** An update older than this is part of catching up, and is shown without animation. */
const FRESH_MS = 3000;
const RESEND_MS = 500;
const TRANSIENT_CODES = [4, 14]; // DEADLINE_EXCEEDED and UNAVAILABLE.

/**
 * @typedef {object} Listener
 * @property {(update: import("./updates.js").Update, fresh: boolean) => void} [onUpdate]
 * @property {() => void} [onRedaction] A name or a chat line was hidden or shown again.
 * @property {(error: Error) => void} [onFailure] The stream has ended for good.
 * @property {(receipt: object) => void} [onReceipt]
 *
 * @typedef {{accepted: boolean, reason: string, events?: any[]}} Verdict
 */

export class MatchStream {
  /** @type {import("./updates.js").Update | null} */
  newest = null;
  #audience;
  #listener;
  #socket;
  #clock = new ServerClock();
  #redactionsRevision = null;
  /** @type {{request: any, settle?: (verdict: Verdict) => void}[]} The oldest first. */
  #outbox;
  #resendTimer = 0;

  /** @param {import("./updates.js").Audience} audience @param {Listener} listener */
  constructor(audience, listener) {
    this.#audience = audience;
    this.#listener = listener;
    const beforeReload = tabStore.get(this.#outboxKey) ?? [];
    this.#outbox = beforeReload.map((request) => ({ request }));
    this.#socket = new ReconnectingSocket("GatewayService/Play", {
      greeting: () => this.#greeting(),
      onFrame: (frame) => this.#receive(frame),
      onFailure: (error) => this.#fail(error),
    });
  }

  /** The match time. */
  now() {
    return this.#running ? this.#clock.now() : (this.newest?.matchTimeMs ?? 0);
  }

  /** Sends an action until it is answered. @param {string} action @returns {Promise<Verdict>} */
  act(action) {
    const { matchId, seat } = this.#audience;
    const claims = { senderTimeMs: `${Date.now()}`, seenUpdate: this.newest?.number };
    const request = { requestId: newRequestId(), matchId, seat, action, ...claims };
    return new Promise((settle) => {
      this.#outbox.push({ request, settle });
      this.#saveOutbox();
      if (this.#outbox.length === 1) this.#sendOldest();
    });
  }

  close() {
    this.#socket.close();
    reportSending(this, false);
  }

  get #running() {
    return this.newest?.stage === "playing" && !this.newest.held;
  }

  get #outboxKey() {
    return `outbox.${this.#audience.matchId}.${this.#audience.seat}`;
  }

  #saveOutbox() {
    const requests = this.#outbox.map(({ request }) => request);
    tabStore.set(this.#outboxKey, requests);
    reportSending(this, requests.length > 0);
  }

  #sendOldest() {
    clearTimeout(this.#resendTimer);
    if (this.#outbox.length) this.#socket.send({ act: this.#outbox[0].request });
  }

  #greeting() {
    const { matchId, seat, token } = this.#audience;
    const watch = { matchId, seat: seat ?? undefined, after: this.newest?.number };
    const again = this.#outbox.slice(0, 1).map(({ request }) => ({ act: request }));
    return [{ watch, token }, ...again];
  }

  /** @param {any} response A PlayResponse. */
  #receive({ update, tick, answer }) {
    if (update) this.#takeUpdate(decodeUpdate(update));
    if (tick) this.#takeTick(tick);
    if (answer) this.#takeAnswer(answer);
  }

  /** @param {import("./updates.js").Update} update */
  #takeUpdate(update) {
    const presentMs = this.#running ? this.#clock.latest() : this.now();
    const fresh = this.newest !== null && update.matchTimeMs > presentMs - FRESH_MS;
    const stopped = this.newest ? !this.#running : !this.#clock.isSet;
    const overtaken = this.newest && update.matchTimeMs > presentMs;
    if (stopped || overtaken) this.#clock.set(update.matchTimeMs);
    this.newest = update;
    this.#listener.onUpdate?.(update, fresh);
  }

  /** @param {{matchTimeMs: string, veilRevision: string}} tick */
  #takeTick({ matchTimeMs, veilRevision }) {
    this.#clock.set(Number(matchTimeMs));
    const changed = this.#redactionsRevision !== null && this.#redactionsRevision !== veilRevision;
    this.#redactionsRevision = veilRevision;
    if (changed) this.#listener.onRedaction?.();
  }

  /** @param {any} answer */
  #takeAnswer({ requestId, verdict, failure }) {
    const [pending] = this.#outbox;
    if (pending?.request.requestId !== requestId) return;
    if (TRANSIENT_CODES.includes(failure?.code)) {
      clearTimeout(this.#resendTimer);
      this.#resendTimer = setTimeout(() => this.#sendOldest(), RESEND_MS);
      return;
    }
    this.#outbox.shift();
    this.#saveOutbox();
    this.#sendOldest();
    if (verdict) this.#listener.onReceipt?.(verdict.receipt);
    const wording = failure?.wordingJson ? JSON.parse(failure.wordingJson) : failure?.message;
    pending.settle?.(verdict ?? { accepted: false, reason: localize(wording) });
  }

  /** @param {Error} error */
  #fail(error) {
    for (const { settle } of this.#outbox) {
      settle?.({ accepted: false, reason: error.message });
    }
    this.#listener.onFailure?.(error);
  }
}
