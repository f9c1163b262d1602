// Whether anything on this page is failing to reach the server.

/** @typedef {"offline" | "busy" | null} Trouble "busy" means a brief rate limit. */

/** @type {Map<object, Trouble>} */
const troubles = new Map();
/** @type {((trouble: Trouble) => void)[]} */
const listeners = [];

/** @param {object} who A request or a stream. @param {Trouble} trouble */
export function reportTrouble(who, trouble) {
  if ((troubles.get(who) ?? null) === trouble) return;
  if (trouble) troubles.set(who, trouble);
  else troubles.delete(who);
  const [oldest = null] = troubles.values();
  for (const listener of listeners) listener(oldest);
}

/** @param {(trouble: Trouble) => void} listener */
export function onConnectivity(listener) {
  listeners.push(listener);
}

/** Exponential backoff, with jitter so that clients do not retry together. @param {number} failures */
export function retryPauseMs(failures) {
  return Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}
