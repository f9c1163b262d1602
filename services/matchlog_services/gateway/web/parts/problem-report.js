// "Report a problem": one file with a seat's receipts, its player's note and the update on show.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { downloadReceipts, keepReceipt } from "../lib/receipts.js";
import { clockWords, sleep } from "../lib/time.js";
import { button, field } from "./controls.js";
import { icon } from "./icons.js";
import { ask, toast } from "./messages.js";

const MAX_NOTE_CHARS = 2000;
/** The problem may be that the server is silent, so the file does not wait long for it. */
const RECEIPT_PATIENCE_MS = 3000;

const text = words.problemReport;

/**
 * @param {any} match
 * @param {import("../lib/updates.js").Audience} audience A seat.
 * @param {() => import("../lib/updates.js").Update} shown
 */
export function reportButton(match, { matchId, seat, token }, shown) {
  /** Pins the history up to now, which the seat's last action may be long before. */
  async function fetchReceipt() {
    keepReceipt(match, (await call("RulesService/GetReceipt", { matchId, seat }, token)).receipt);
  }

  async function report() {
    const { entryHash, matchTimeMs, stage } = shown();
    const pinned = Promise.allSettled([fetchReceipt()]);
    const limits = { rows: 4, maxlength: MAX_NOTE_CHARS };
    const note = html("textarea", { class: "input", autofocus: true, ...limits });
    const about = [text.about(clockWords(matchTimeMs)), stage === "playing" && ` ${text.running}`];
    const saved = await ask({
      title: text.report,
      content: [html("p", { class: "soft" }, about), field(text.note, note)],
      confirm: text.save,
      async work() {
        await Promise.race([pinned, sleep(RECEIPT_PATIENCE_MS)]);
        const complaint = { note: note.value.trim().toWellFormed(), markedEntryHash: entryHash };
        downloadReceipts(matchId, complaint);
      },
    });
    if (saved) toast(text.saved);
  }

  return button([icon("warning"), text.report], report, "quiet");
}
