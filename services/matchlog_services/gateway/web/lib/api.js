// Calls to the HTTP API. A call retries through outages and brief rate limits, and throws an
// ApiError only when the server refuses it.

import { endPage, reportSending, reportTrouble, retryPauseMs } from "./connectivity.js";
import { catalogue, localize } from "./language.js";
import { sleep } from "./time.js";

const FIRST_TIMEOUT_MS = 15_000;
/** A limit that lifts later than this is shown as an error instead. */
const LONGEST_WAIT_MS = 5000;
const ONLY_READS = /\/(Get|List|Audit|Preview|Export)/;

/** Its message is in the page's language, if the server sent a wording that the catalogue has. */
export class ApiError extends Error {
  /** @param {{code: string, message: string, wording?: import("./language.js").CodedText}} error */
  constructor({ code, message, wording }) {
    super(localize(wording ?? message));
    this.code = code;
  }
}

/** Whether the same request should be sent again. @param {{code: string}} error */
export function isTransient({ code }) {
  return code === "UNAVAILABLE" || code === "DEADLINE_EXCEEDED";
}

export let ownToken = "";

/** Sets the token for every call that names no other. @param {string} token */
export function useToken(token) {
  ownToken = token;
}

/** @type {Map<string, Promise<unknown>>} For each service, the newest call that changes something. */
const lastChanges = new Map();

/**
 * Changes reach a service in the order of their calls, so that one which has to be sent again
 * cannot undo a later one.
 * @param {string} method Such as "ReplayService/GetMatch".
 * @param {object} [request]
 * @param {string} [token]
 * @returns {Promise<any>}
 */
export async function call(method, request = {}, token = ownToken) {
  const [service, body] = [method.split("/")[0], JSON.stringify(request)];
  const send = () => postUntilAnswered(method, body, token);
  if (ONLY_READS.test(method) || request.onlyLook) return send();
  const answer = Promise.allSettled([lastChanges.get(service)]).then(send);
  lastChanges.set(service, answer);
  reportSending(answer, true);
  return answer.finally(() => reportSending(answer, false));
}

/** Ends a page that the server has stopped serving. @param {{code: string, message: string}} error */
export function endRefusedPage({ code, message }) {
  endPage(code === "UNAUTHENTICATED" ? catalogue.errors.revoked : message);
}

/** @param {string} method @param {string} body @param {string} token @returns {Promise<any>} */
async function postUntilAnswered(method, body, token) {
  const thisCall = {};
  for (let failures = 0; ; failures++) {
    // Each try may take longer, so that a big file gets through a slow network in the end.
    const answer = await post(method, body, token, FIRST_TIMEOUT_MS * (failures + 1));
    const offline = !answer || Boolean(answer.error && isTransient(answer.error));
    const busy = answer?.waitMs <= LONGEST_WAIT_MS;
    reportTrouble(thisCall, offline ? "offline" : busy ? "busy" : null);
    if (offline || busy) await sleep((answer?.waitMs ?? 0) + retryPauseMs(failures));
    else if (!answer.error) return answer;
    else {
      const signedOut = token && token === ownToken && answer.error.code === "UNAUTHENTICATED";
      if (signedOut) endRefusedPage(answer.error);
      throw new ApiError(answer.error);
    }
  }
}

/**
 * @param {string} method
 * @param {string} body
 * @param {string} token
 * @param {number} timeoutMs
 * @returns {Promise<any>} Null if the server was not reached. A limit's error has `waitMs`.
 */
async function post(method, body, token, timeoutMs) {
  const headers = { "Content-Type": "application/json", "Matchlog-Errors": "in-body" };
  if (token) headers.Authorization = `Bearer ${token}`;
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(`/api/v1/${method}`, { method: "POST", headers, body, signal });
    const waitMs = 1000 * Number(response.headers.get("Retry-After"));
    if (response.ok && waitMs) return { ...(await response.json()), waitMs };
    if (response.ok) return await response.json();
    // A proxy, whose gateway is down. Some answer 404 while none is ready.
    if (response.status >= 500 || response.status === 404) return null;
    return {
      error: { code: "UNKNOWN", message: `HTTP ${response.status} ${response.statusText}` },
    };
  } catch {
    return null;
  }
}
