// Whether anything on this page is failing to reach the server.

const stranded = new Set();
/** @type {((offline: boolean) => void)[]} */
const listeners = [];

/** @param {object} who A request or a stream. @param {boolean} offline */
export function reportOffline(who, offline) {
  if (stranded.has(who) === offline) return;
  if (offline) stranded.add(who);
  else stranded.delete(who);
  for (const listener of listeners) listener(stranded.size > 0);
}

/** @param {(offline: boolean) => void} listener */
export function onConnectivity(listener) {
  listeners.push(listener);
}

/** Grows to three seconds, and is spread so that a hall of phones does not retry as one.
 * @param {number} failures */
export function retryPauseMs(failures) {
  return Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
}
