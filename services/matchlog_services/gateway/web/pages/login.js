// Signs in with the token in the address. It is in the fragment, which no server or proxy logs.

import { fill } from "../lib/dom.js";
import { callerOf, isMe, me, signIn } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { button, linkButton } from "../parts/controls.js";
import { notice } from "../parts/messages.js";

const HOMES = {
  ROLE_ORGANIZER: "/organizer",
  ROLE_ARBITER: "/tournaments",
  ROLE_CASTER: "/control",
};
/** Where a link may lead on to: a tournament or a table, and never another site. */
const ONWARD = /^\/[tm]\/[\w/-]+$/;

const { login: text, common } = catalogue;

/** @param {HTMLElement} main */
export async function render(main) {
  const token = location.hash.slice(1);
  const wanted = new URLSearchParams(location.search).get("to");
  history.replaceState(null, "", "/login");
  addEventListener("hashchange", () => location.reload());

  const caller = await callerOf(token);
  if (!caller || caller.role === "ROLE_PLAYER") return fill(main, notice(text.bad, text.why));
  const proceed = () => {
    signIn(token, caller);
    location.replace(ONWARD.test(wanted) ? wanted : (HOMES[caller.role] ?? "/"));
  };
  if (!me.person || isMe(caller.person)) return proceed();
  // Anyone can send such a link, so ask before replacing the identity that holds the user's seats.
  const actions = [linkButton(common.cancel, "/"), button(text.signIn, proceed, "primary")];
  fill(main, notice(text.replace(caller.person.name), text.loses(me.person.name), actions));
}
