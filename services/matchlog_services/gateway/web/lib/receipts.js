// What the server has signed for one's own seats, kept on this device.

import { download } from "./bytes.js";
import { deviceStore } from "./storage.js";

const PREFIX = "receipts.";

/** @param {any} match Its MatchInfo. @param {{signature: string}} receipt */
export function keepReceipt({ matchId, commitment }, receipt) {
  const key = PREFIX + matchId;
  const kept = deviceStore.get(key) ?? { commitment, receipts: [] };
  if (kept.receipts.some(({ signature }) => signature === receipt.signature)) return;
  kept.receipts.push(receipt);
  if (deviceStore.set(key, kept)) return;
  makeRoom(key);
  deviceStore.set(key, kept);
}

/** A match's last receipt pins all of its history, so that is the one to spare. @param {string} needy */
function makeRoom(needy) {
  for (const key of deviceStore.keys().filter((key) => key.startsWith(PREFIX) && key !== needy)) {
    const { commitment, receipts } = deviceStore.get(key);
    deviceStore.set(key, { commitment, receipts: receipts.slice(-1) });
  }
}

/** @param {string} matchId */
export function downloadReceipts(matchId) {
  download(`${matchId}.receipts.json`, JSON.stringify(deviceStore.get(PREFIX + matchId), null, 2));
}
