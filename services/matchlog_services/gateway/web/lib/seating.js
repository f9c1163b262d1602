import { call } from "./api.js";
import { newRequestId, randomBytes } from "./bytes.js";
import { isMe } from "./identity.js";
import { keepReceipt } from "./receipts.js";

/**
 * Takes a seat, or returns to one's own. Taking the match's info ensures that the page has the
 * server's commitment to its seed before it sends its own randomness for the deal.
 * @param {any} match
 * @param {number} [wanted]
 * @returns {Promise<import("./updates.js").Audience>}
 */
export async function takeSeat(match, wanted) {
  const { matchId } = match;
  const request = { requestId: newRequestId(), matchId, seat: wanted, randomness: randomBytes(32) };
  const { seat, seatToken, receipt } = await call("MatchmakingService/JoinMatch", request);
  keepReceipt(match, receipt);
  return { matchId, seat, token: seatToken };
}

/** Goes to a new match's table, first taking a seat if one is given.
 * @param {any} match @param {number | null} seat */
export async function goToTable(match, seat) {
  if (seat !== null) await takeSeat(match, seat);
  location.assign(`/m/${match.matchId}`);
  await new Promise(() => {}); // The button stays busy, or a second press would open a second match.
}

/** @param {any} match */
export const holdsSeat = (match) =>
  !match.imported && match.seats.some(({ person }) => isMe(person));

/** Whether an empty seat is for anyone, or kept for oneself. @param {any} seat A SeatInfo. */
export const isForMe = ({ plan }) => !plan?.bot && (!plan?.person || isMe(plan.person));

/** @param {any} match */
export const hasFreeSeat = (match) => match.seats.some((seat) => !seat.person && isForMe(seat));
