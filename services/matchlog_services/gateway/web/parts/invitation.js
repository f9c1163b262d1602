// On an invite-only server, says why a visitor cannot start a match.

import { call } from "../lib/api.js";
import { catalogue } from "../lib/language.js";
import { hint, panel } from "./controls.js";

const text = catalogue.invitation;

/** @returns {Promise<HTMLElement | null>} Null if the visitor may start one. */
export async function invitationNotice() {
  const { needsInvitation } = await call("MatchmakingService/GetCaller");
  return needsInvitation ? panel(text.title, hint(text.detail)) : null;
}
