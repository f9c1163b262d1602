// A name is asked for once, when it is first needed.

import { me, signUp } from "../lib/identity.js";
import { translate } from "../lib/language.js";
import { field, input } from "./controls.js";
import { ask } from "./messages.js";

const text = translate({
  title: ["What shall we call you?", "어떤 이름으로 할까요?"],
  name: ["Your name", "이름"],
  hint: [
    "Other players and spectators see it. No password is needed.",
    "다른 플레이어와 관전자에게 보입니다. 비밀번호는 필요 없습니다.",
  ],
  confirm: ["Continue", "계속"],
});

/** @returns {Promise<boolean>} False if the user would rather not say. */
export async function ensureName() {
  if (me.person) return true;
  const name = input({ required: true, maxlength: 40, autofocus: true, autocomplete: "nickname" });
  return ask({
    title: text.title,
    content: field(text.name, name, text.hint),
    confirm: text.confirm,
    work: () => signUp(name.value),
  });
}
