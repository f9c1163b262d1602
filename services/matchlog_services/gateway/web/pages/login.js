// Adopts the token in the address. It is in the fragment, which no server or proxy logs.

import { fill } from "../lib/dom.js";
import { adopt, bearerOf, isMe, me } from "../lib/identity.js";
import { translate } from "../lib/language.js";
import { button, linkButton } from "../parts/controls.js";
import { notice } from "../parts/messages.js";

const HOMES = { ROLE_ORGANIZER: "/organizer", ROLE_CASTER: "/control" };
/** Where a link may lead on to: a tournament or a table, and never another site. */
const ONWARD = /^\/[tm]\/[\w/-]+$/;

const text = translate({
  bad: ["This sign-in link does not work", "사용할 수 없는 로그인 링크입니다"],
  why: [
    "It may be cut short, revoked, or for another server. Ask the organizer for a new one.",
    "링크가 잘렸거나 취소되었거나 다른 서버의 것일 수 있습니다. 주최자에게 새 링크를 요청하세요.",
  ],
  replace: [(name) => `Sign in as ${name}?`, (name) => `${name} 님으로 로그인할까요?`],
  loses: [
    (name) => `This browser will no longer be ${name}, nor hold their seats.`,
    (name) => `이 브라우저에서 ${name} 님의 계정과 자리를 더는 쓸 수 없게 됩니다.`,
  ],
  signIn: ["Sign in", "로그인"],
  cancel: ["Cancel", "취소"],
});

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
  const actions = [linkButton(text.cancel, "/"), button(text.signIn, signIn, "primary")];
  fill(main, notice(text.replace(caller.person.name), text.loses(me.person.name), actions));
}
