// The receipts that the server has signed for the user's seats, kept on this device.

import { call } from "./api.js";
import { download } from "./bytes.js";
import { deviceStore } from "./storage.js";

const PREFIX = "receipts.";
const EVIDENCE_VERSION = 1;

/** Receipts that the browser refused to store, kept until the page closes. */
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

/**
 * Gets and keeps a receipt for the log as it is now, which may be long after the seat last acted.
 * @param {any} match
 * @param {import("./updates.js").Audience} audience A seat.
 */
export async function fetchReceipt(match, { matchId, seat, token }) {
  keepReceipt(match, (await call("RulesService/GetReceipt", { matchId, seat }, token)).receipt);
}

/** Keeps only the last receipt of other matches, which covers their whole log. @param {string} except */
function makeRoom(except) {
  for (const key of deviceStore.keys().filter((key) => key.startsWith(PREFIX) && key !== except)) {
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
