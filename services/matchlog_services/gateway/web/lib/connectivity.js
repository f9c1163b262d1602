// Whether anything on this page is failing to reach the server, or has been refused by it for good.

import { tabStore } from "./storage.js";

/**
 * "busy" means a brief rate limit, and "unsent" that the page is offline with a step to send.
 * @typedef {"offline" | "unsent" | "busy" | null} Trouble
 */

/** @type {Map<object, Trouble>} */
const troubles = new Map();
/** @type {Set<object>} */
const senders = new Set();
/** @type {Set<(trouble: Trouble) => void>} */
const listeners = new Set();
/** @type {Trouble} */
let shown = null;

/** @param {object} who A request or a stream. @param {Trouble} trouble */
export function reportTrouble(who, trouble) {
  if (trouble) troubles.set(who, trouble);
  else troubles.delete(who);
  announce();
}

/** @param {object} who @param {boolean} sending Whether a step of the user's awaits its answer. */
export function reportSending(who, sending) {
  senders[sending ? "add" : "delete"](who);
  announce();
}

function announce() {
  const [oldest = null] = troubles.values();
  const trouble = oldest === "offline" && senders.size ? "unsent" : oldest;
  if (trouble === shown) return;
  shown = trouble;
  for (const listener of listeners) listener(trouble);
}

/**
 * Calls a listener now, and at each change.
 * @param {(trouble: Trouble) => void} listener
 * @returns {() => void} Stops listening.
 */
export function onConnectivity(listener) {
  listeners.add(listener);
  listener(shown);
  return () => listeners.delete(listener);
}

export const isOffline = () => shown === "offline" || shown === "unsent";

/**
 * Ends a page whose viewer may no longer have what it shows. Loading it afresh drops all of its
 * data, timers and dialogs, and main.js then shows the reason in its place.
 * @param {string} reason
 */
export function endPage(reason) {
  tabStore.set("ended", { path: location.pathname, reason });
  location.reload();
}

/** @returns {string | null} Why this page was ended just now, if it was. It is told only once. */
export function takeEndReason() {
  const ended = tabStore.get("ended");
  tabStore.remove("ended");
  return ended?.path === location.pathname ? ended.reason : null;
}

/** Exponential backoff, with jitter so that clients do not retry together. @param {number} failures */
export function retryPauseMs(failures) {
  return Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}
