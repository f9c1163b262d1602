// A WebSocket to the gateway that is opened again whenever it breaks or falls silent.

import { ApiError, isTransient } from "./api.js";
import { reportTrouble, retryPauseMs } from "./connectivity.js";

/** The server sends a frame each second. A socket can die without closing, as when a phone sleeps. */
const SILENCE_MS = 6000;

/**
 * @typedef {object} Handlers
 * @property {() => object[]} greeting The frames to send each time that it opens.
 * @property {(frame: any) => void} onFrame
 * @property {(error: ApiError) => void} onFailure It has closed for good.
 * @property {() => void} [onLimit] A limit refused it. Without this, the page says that it is busy.
 */

export class ReconnectingSocket {
  #address;
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #failures = 0;
  #heardAt = Date.now();

  /** @param {string} path Below /api/v1/. @param {Handlers} handlers */
  constructor(path, handlers) {
    this.#address = `${location.origin.replace("http", "ws")}/api/v1/${path}`;
    this.#handlers = handlers;
    document.addEventListener("visibilitychange", this.#checkOnWaking);
    this.open();
  }

  /** Drops the present connection, if any, with whatever is still on its way. */
  open() {
    this.#disconnect();
    const socket = new WebSocket(this.#address);
    const take = async (data) => {
      const text = data instanceof Blob ? await gunzip(data) : data;
      if (socket === this.#socket) this.#receive(JSON.parse(text));
    };
    let taking = Promise.resolve(); // The frames that follow a compressed one wait for it.
    this.#socket = Object.assign(socket, {
      onopen: () => {
        for (const frame of this.#handlers.greeting()) this.send(frame);
      },
      onmessage: ({ data }) => {
        taking = taking.then(() => take(data)).catch(reportError);
      },
      onclose: () => this.#retry("offline"),
    });
    this.#restartSilenceTimer();
  }

  /** Does nothing while it is not open. @param {object} frame */
  send(frame) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(frame));
  }

  close() {
    document.removeEventListener("visibilitychange", this.#checkOnWaking);
    this.#disconnect();
    reportTrouble(this, null);
  }

  /** A phone's timers stand still while it sleeps, but its date does not. */
  #checkOnWaking = () => {
    if (!document.hidden && Date.now() - this.#heardAt > SILENCE_MS) this.open();
  };

  /** @param {any} frame */
  #receive(frame) {
    const [{ error }, { onFrame, onFailure, onLimit }] = [frame, this.#handlers];
    if (!error) {
      [this.#failures, this.#heardAt] = [0, Date.now()];
      this.#restartSilenceTimer();
      reportTrouble(this, null);
      onFrame(frame);
    } else if (error.code === "RESOURCE_EXHAUSTED") {
      this.#retry(onLimit ? null : "busy");
      onLimit?.();
    } else if (isTransient(error)) {
      this.#retry("offline");
    } else {
      this.close();
      onFailure(new ApiError(error));
    }
  }

  #restartSilenceTimer() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry("offline"), SILENCE_MS);
  }

  /** @param {import("./connectivity.js").Trouble} trouble */
  #retry(trouble) {
    this.#disconnect();
    reportTrouble(this, trouble);
    this.#timer = setTimeout(() => this.open(), retryPauseMs(this.#failures++));
  }

  #disconnect() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}

/** @param {Blob} compressed @returns {Promise<string>} */
function gunzip(compressed) {
  return new Response(compressed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
