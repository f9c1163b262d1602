// A call of TournamentService whose answer the server pushes again whenever it changes. If the
// server comes to refuse it, the page ends.

import { call, endRefusedPage, ownToken } from "../../../lib/api.js";
import { ReconnectingSocket } from "../../../lib/socket.js";

/**
 * After a step of the page's own, call `open` on the result. An older answer may still be on its
 * way, and would briefly undo that step.
 * @param {"GetTournament" | "GetAttendance" | "ListTournaments"} method
 * @param {() => object} request
 * @param {(answer: any) => void} onAnswer
 * @param {(ageMs: number) => void} [onAge] Called each second with the age of the last answer,
 *   since a phone's own timer may stand still while it sleeps.
 * @returns {ReconnectingSocket}
 */
export function liveQuery(method, request, onAnswer, onAge) {
  const key = method[0].toLowerCase() + method.slice(1);
  let isAnswered = false;
  return new ReconnectingSocket("LiveQuery?encoding=gzip", {
    greeting() {
      isAnswered = false;
      return [{ [key]: request(), token: ownToken }];
    },
    onFrame(frame) {
      isAnswered ||= key in frame;
      if (key in frame) onAnswer(frame[key]);
      else if (isAnswered) onAge?.(frame.ageMs);
    },
    // A crowd behind one address can use up its streams, so each new try makes the plain call.
    onLimit: () => call(`TournamentService/${method}`, request()).then(onAnswer),
    onFailure: endRefusedPage,
  });
}
