// The organizer's buttons that hide a name or a chat line, and show it again.

import { call } from "../lib/api.js";
import { isOrganizer } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { getMatch } from "../lib/updates.js";
import { iconButton, relabel } from "./controls.js";

const text = catalogue.moderation;

/** @param {any} hidden A Hidden message. */
const keyOf = (hidden) => hidden.person?.personId ?? hidden.entryHash;

/** @param {any} match @returns Null for anyone but the organizer. */
export async function moderation(match) {
  if (!isOrganizer()) return null;
  const hiddenKeys = new Set((await call("BroadcastService/ListHidden")).hidden.map(keyOf));
  let { seats } = match;

  /** @param {() => any} target @param {string} hide @param {string} show @param {() => any} [prepare] */
  function toggle(target, hide, show, prepare) {
    const isHidden = () => hiddenKeys.has(keyOf(target()));
    const look = () => (isHidden() ? ["eye", show] : ["eyeShut", hide]);
    const control = iconButton(...look(), async () => {
      await prepare?.();
      const undo = isHidden();
      await call("BroadcastService/Hide", { hidden: target(), undo });
      hiddenKeys[undo ? "delete" : "add"](keyOf(target()));
      relabel(control, ...look());
    });
    return control;
  }

  // A seat may have been taken since the page was opened.
  const readSeats = async () => ({ seats } = await getMatch(match.matchId));
  return {
    /** @param {number} seat */
    nameButton: (seat) =>
      toggle(() => ({ person: seats[seat].person }), text.hideName, text.showName, readSeats),
    /** @param {import("../lib/updates.js").Update} update */
    lineButton: ({ entryHash }) => toggle(() => ({ entryHash }), text.hideLine, text.showLine),
  };
}
