// One audience's live stream, opened again whenever it breaks, with nothing lost or repeated.

import { ApiError, isTransient } from "./api.js";
import { newRequestId } from "./bytes.js";
import { reportTrouble, retryPauseMs } from "./connectivity.js";
import { localize } from "./language.js";
import { tabStore } from "./storage.js";
import { decodeUpdate } from "./updates.js";

/** The server sends a tick each second. A socket can die without closing, as when a phone sleeps. */
const SILENCE_MS = 6000;
/** An update older than this is part of catching up, and is shown without animation. */
const FRESH_MS = 3000;
const RESEND_MS = 500;
const TRANSIENT_CODES = [4, 14]; // DEADLINE_EXCEEDED and UNAVAILABLE.

/**
 * @typedef {object} Listener
 * @property {(update: import("./updates.js").Update, fresh: boolean) => void} [onUpdate]
 * @property {() => void} [onRedaction] A name or a chat line was hidden or shown again.
 * @property {(error: ApiError) => void} [onFailure] The stream has ended for good.
 * @property {(receipt: object) => void} [onReceipt]
 *
 * @typedef {{accepted: boolean, reason: string, events?: any[]}} Verdict
 */

export class MatchStream {
  /** @type {import("./updates.js").Update | null} */
  newest = null;
  #audience;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #failures = 0;
  #clock = { matchTimeMs: 0, syncedAt: 0 };
  #redactionsRevision = null;
  /** @type {Map<string, {request: object, settle?: (verdict: Verdict) => void}>} */
  #unanswered;

  /** @param {import("./updates.js").Audience} audience @param {Listener} listener */
  constructor(audience, listener) {
    this.#audience = audience;
    this.#listener = listener;
    const beforeReload = tabStore.get(this.#outboxKey) ?? [];
    this.#unanswered = new Map(beforeReload.map((request) => [request.requestId, { request }]));
    this.#open();
  }

  /** The match time, counted from the server's last message. The device's date is not used. */
  now() {
    const { matchTimeMs, syncedAt } = this.#clock;
    if (!this.#running) return this.newest?.matchTimeMs ?? 0;
    return matchTimeMs + Math.round(performance.now() - syncedAt);
  }

  /** Sends an action until it is answered. @param {string} action @returns {Promise<Verdict>} */
  act(action) {
    const { matchId, seat } = this.#audience;
    const claims = { senderTimeMs: `${Date.now()}`, seenUpdate: this.newest?.number };
    const request = { requestId: newRequestId(), matchId, seat, action, ...claims };
    return new Promise((settle) => {
      this.#unanswered.set(request.requestId, { request, settle });
      this.#saveOutbox();
      this.#send({ act: request });
    });
  }

  close() {
    this.#closeSocket();
    reportTrouble(this, null);
  }

  get #running() {
    return this.newest?.stage === "playing" && !this.newest.held;
  }

  get #outboxKey() {
    return `outbox.${this.#audience.matchId}.${this.#audience.seat}`;
  }

  #saveOutbox() {
    const requests = [...this.#unanswered.values()].map(({ request }) => request);
    tabStore.set(this.#outboxKey, requests);
  }

  #open() {
    const { matchId, seat, token } = this.#audience;
    const origin = location.origin.replace("http", "ws");
    this.#socket = new WebSocket(`${origin}/api/v1/GatewayService/Play`);
    this.#socket.onopen = () => {
      this.#send({
        watch: { matchId, seat: seat ?? undefined, after: this.newest?.number },
        token,
      });
      for (const { request } of this.#unanswered.values()) this.#send({ act: request });
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#reopen();
    this.#restartSilenceTimer();
  }

  #restartSilenceTimer() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#reopen(), SILENCE_MS);
  }

  #closeSocket() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /** @param {import("./connectivity.js").Trouble} [trouble] */
  #reopen(trouble = "offline") {
    this.#closeSocket();
    reportTrouble(this, trouble);
    this.#timer = setTimeout(() => this.#open(), retryPauseMs(this.#failures++));
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {any} response A PlayResponse, or an error. */
  #receive({ update, tick, answer, error }) {
    if (error?.code === "RESOURCE_EXHAUSTED") return this.#reopen("busy");
    if (error) return isTransient(error) ? this.#reopen() : this.#fail(new ApiError(error));
    this.#failures = 0;
    this.#restartSilenceTimer();
    reportTrouble(this, null);
    if (update) this.#takeUpdate(decodeUpdate(update));
    if (tick) this.#takeTick(tick);
    if (answer) this.#takeAnswer(answer);
  }

  /** @param {import("./updates.js").Update} update */
  #takeUpdate(update) {
    const fresh = this.newest !== null && update.matchTimeMs > this.now() - FRESH_MS;
    const stopped = this.newest ? !this.#running : !this.#clock.syncedAt;
    const overtaken = this.newest && update.matchTimeMs > this.now();
    if (stopped || overtaken) this.#setClock(update.matchTimeMs);
    this.newest = update;
    this.#listener.onUpdate?.(update, fresh);
  }

  /** @param {{matchTimeMs: string, veilRevision: string}} tick */
  #takeTick({ matchTimeMs, veilRevision }) {
    this.#setClock(Number(matchTimeMs));
    const changed = this.#redactionsRevision !== null && this.#redactionsRevision !== veilRevision;
    this.#redactionsRevision = veilRevision;
    if (changed) this.#listener.onRedaction?.();
  }

  /** @param {number} matchTimeMs */
  #setClock(matchTimeMs) {
    this.#clock = { matchTimeMs, syncedAt: performance.now() };
  }

  /** @param {any} answer */
  #takeAnswer({ requestId, verdict, failure }) {
    const pending = this.#unanswered.get(requestId);
    if (!pending) return;
    if (TRANSIENT_CODES.includes(failure?.code)) {
      setTimeout(() => this.#send({ act: pending.request }), RESEND_MS);
      return;
    }
    this.#unanswered.delete(requestId);
    this.#saveOutbox();
    if (verdict) this.#listener.onReceipt?.(verdict.receipt);
    const wording = failure?.wordingJson ? JSON.parse(failure.wordingJson) : failure?.message;
    pending.settle?.(verdict ?? { accepted: false, reason: localize(wording) });
  }

  /** @param {ApiError} error */
  #fail(error) {
    this.close();
    for (const { settle } of this.#unanswered.values()) {
      settle?.({ accepted: false, reason: error.message });
    }
    this.#listener.onFailure?.(error);
  }
}
