// Adopts the token in the address. It is in the fragment, which no server or proxy logs.

import { fill } from "../lib/dom.js";
import { adopt, bearerOf, isMe, me } from "../lib/identity.js";
import { words } from "../lib/language.js";
import { button, linkButton } from "../parts/controls.js";
import { notice } from "../parts/messages.js";

const HOMES = { ROLE_ORGANIZER: "/organizer", ROLE_CASTER: "/control" };
/** Where a link may lead on to: a tournament or a table, and never another site. */
const ONWARD = /^\/[tm]\/[\w/-]+$/;

const { login: text, common } = words;

/** @param {HTMLElement} main */
export async function render(main) {
  const token = location.hash.slice(1);
  const wanted = new URLSearchParams(location.search).get("to");
  history.replaceState(null, "", "/login");
  addEventListener("hashchange", () => location.reload());

  const caller = await bearerOf(token);
  if (!caller || caller.role === "ROLE_PLAYER") return fill(main, notice(text.bad, text.why));
  const signIn = () => {
    adopt(token, caller);
    location.replace(ONWARD.test(wanted) ? wanted : (HOMES[caller.role] ?? "/"));
  };
  if (!me.person || isMe(caller.person)) return signIn();
  // Anyone can send such a link, so it must not cost people their seats unasked.
  const actions = [linkButton(common.cancel, "/"), button(text.signIn, signIn, "primary")];
  fill(main, notice(text.replace(caller.person.name), text.loses(me.person.name), actions));
}
