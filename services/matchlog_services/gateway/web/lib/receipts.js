// What the server has signed for one's own seats, kept on this device.

import { download } from "./bytes.js";
import { deviceStore } from "./storage.js";

const PREFIX = "receipts.";
const EVIDENCE_VERSION = 1;

/** What the browser would not store lasts as long as the page. */
const unstored = new Map();
const read = (key) => unstored.get(key) ?? deviceStore.get(key);

/** @param {any} match Its MatchInfo. @param {{signature: string}} receipt */
export function keepReceipt({ matchId, commitment }, receipt) {
  const key = PREFIX + matchId;
  const kept = read(key) ?? { commitment, receipts: [] };
  if (kept.receipts.some(({ signature }) => signature === receipt.signature)) return;
  kept.receipts.push(receipt);
  if (deviceStore.set(key, kept)) return;
  makeRoom(key);
  if (!deviceStore.set(key, kept)) unstored.set(key, kept);
}

/** A match's last receipt pins all of its history, so that is the one to spare. @param {string} needy */
function makeRoom(needy) {
  for (const key of deviceStore.keys().filter((key) => key.startsWith(PREFIX) && key !== needy)) {
    const { commitment, receipts } = deviceStore.get(key);
    deviceStore.set(key, { commitment, receipts: receipts.slice(-1) });
  }
}

/**
 * Saves an Evidence message, for `matchlog audit --receipts`.
 * @param {string} matchId
 * @param {{note: string, markedEntryHash: string}} [complaint]
 */
export function downloadReceipts(matchId, complaint) {
  const kept = read(PREFIX + matchId);
  const evidence = { formatVersion: EVIDENCE_VERSION, matchId, ...complaint, ...kept };
  download(`${matchId}.receipts.json`, JSON.stringify(evidence, null, 2));
}
