// "Report a problem": one file with a seat's receipts, its player's note and the update on show.

import { html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { downloadReceipts, fetchReceipt } from "../lib/receipts.js";
import { clockWords, sleep } from "../lib/time.js";
import { button, field, hint } from "./controls.js";
import { icon } from "./icons.js";
import { ask, toast } from "./messages.js";

const MAX_NOTE_CHARS = 2000;
/** The problem may be that the server does not answer, so the file is saved without waiting long. */
const RECEIPT_TIMEOUT_MS = 3000;

const text = catalogue.problemReport;

/**
 * @param {any} match
 * @param {import("../lib/updates.js").Audience} audience A seat.
 * @param {() => import("../lib/updates.js").Update} shown
 */
export function reportButton(match, audience, shown) {
  async function report() {
    const { entryHash, matchTimeMs, stage } = shown();
    const fetched = Promise.allSettled([fetchReceipt(match, audience)]);
    const limits = { rows: 4, maxlength: MAX_NOTE_CHARS };
    const note = html("textarea", { class: "input", autofocus: true, ...limits });
    const about = [text.about(clockWords(matchTimeMs)), stage === "playing" && ` ${text.running}`];
    const saved = await ask({
      title: text.report,
      content: [hint(about), field(text.note, note)],
      confirm: text.save,
      async work() {
        await Promise.race([fetched, sleep(RECEIPT_TIMEOUT_MS)]);
        const complaint = { note: note.value.trim().toWellFormed(), markedEntryHash: entryHash };
        downloadReceipts(match.matchId, complaint);
      },
    });
    if (saved) toast(text.saved);
  }

  return button([icon("warning"), text.report], report, "quiet");
}
