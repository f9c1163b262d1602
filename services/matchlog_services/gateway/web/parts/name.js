// A name is asked for once, when it is first needed.

import { me, signUp } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { field, input } from "./controls.js";
import { ask } from "./messages.js";

const text = catalogue.name;

/** @returns {Promise<boolean>} False if the user cancels. */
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
