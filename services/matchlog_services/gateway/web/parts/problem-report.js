// "Report a problem": one file with a seat's receipts, its player's note and the update on show.

import { call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { translate } from "../lib/language.js";
import { downloadReceipts, keepReceipt } from "../lib/receipts.js";
import { clockWords, sleep } from "../lib/time.js";
import { button, field } from "./controls.js";
import { icon } from "./icons.js";
import { ask, toast } from "./messages.js";

const MAX_NOTE_CHARS = 2000;
/** The problem may be that the server is silent, so the file does not wait long for it. */
const RECEIPT_PATIENCE_MS = 3000;

const text = translate({
  report: ["Report a problem", "문제 신고"],
  about: [
    (time) =>
      `This marks the moment on show (${time}), and saves a file with your note and the receipts that the server signed for you. Nothing is sent.`,
    (time) =>
      `지금 보이는 장면(${time})을 표시하고, 메모와 서버가 서명한 영수증을 파일 하나로 저장합니다. 어디에도 전송되지 않습니다.`,
  ],
  running: ["The match goes on meanwhile.", "그동안에도 게임은 계속됩니다."],
  note: ["What went wrong?", "어떤 문제가 있었나요?"],
  save: ["Save the file", "파일 저장"],
  saved: [
    "Saved. Give the file to an arbiter or the organizer.",
    "저장했습니다. 파일을 심판이나 주최자에게 전달하세요.",
  ],
});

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
