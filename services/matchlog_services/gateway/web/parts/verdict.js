// An audit's verdict, with the key that signed the log and whose that is.

import { call } from "../lib/api.js";
import { fromBase64 } from "../lib/bytes.js";
import { fill, html } from "../lib/dom.js";
import { catalogue, localize } from "../lib/language.js";
import { icon } from "./icons.js";

const text = catalogue.verdict;

/** The server's audit of a match that it holds. @param {any} match */
export function serverVerdict(match) {
  const element = html("div", { class: "verdict", role: "status" }, text.auditing);
  Promise.all([
    call("ReplayService/AuditMatch", { matchId: match.matchId }),
    call("MatchmakingService/GetKeys"),
  ])
    .catch((error) => [{ passed: false, problem: error.message }])
    .then(([{ passed, problem, wordingJson, entryCount }, keys]) => {
      const cause = wordingJson ? localize(JSON.parse(wordingJson)) : problem;
      element.classList.add(passed ? "passed" : "failed");
      if (!passed) return fill(element, headline("warning", text.failed(cause)));
      const whose = keys.publicKeys.includes(match.commitment.publicKey) ? "own" : "foreign";
      fill(element, headline("check", text.passed(entryCount)), signer(match, whose));
    });
  return element;
}

/** For an export that has passed on this computer. @param {any} match @param {number} entryCount */
export function fileVerdict(match, entryCount) {
  const lines = [headline("check", text.passedHere(entryCount)), signer(match, "unknown")];
  return html("div", { class: "verdict passed" }, lines);
}

/** @param {Parameters<typeof icon>[0]} name @param {string} words */
function headline(name, words) {
  return html("p", { class: "verdict-headline" }, icon(name), words);
}

/**
 * An audit passes only if the commitment's key signed the whole log.
 * @param {any} match
 * @param {"own" | "foreign" | "unknown"} whose
 */
function signer({ commitment }, whose) {
  const inHex = (byte) => byte.toString(16).padStart(2, "0");
  const key = Array.from(fromBase64(commitment.publicKey), inHex).join("");
  return html("p", { class: `signer ${whose}` }, text[whose], html("code", {}, key));
}
