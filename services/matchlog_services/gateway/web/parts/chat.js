import { html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { input, oneAtATime, relabel } from "./controls.js";

const { chat: text, common } = catalogue;

/**
 * @param {NonNullable<import("../lib/board-contract.js").BoardModule["chat"]>} chat
 * @param {import("../lib/board-contract.js").Host["act"]} act
 */
export function chatForm(chat, act) {
  const line = input({ "aria-label": text.say, maxlength: 200, autocomplete: "off" });
  const send = relabel(html("button", { class: "button square" }), "send", common.send);
  const onsubmit = oneAtATime(async () => {
    const typed = line.value;
    if (!typed.trim()) return;
    const { accepted } = await act(chat.action(typed.trim()));
    if (accepted && line.value.startsWith(typed)) line.value = line.value.slice(typed.length);
  });
  const onkeydown = (event) => event.stopPropagation(); // Boards treat keys as moves.
  const element = html("form", { class: "chat", onsubmit, onkeydown }, line, send);
  return {
    element,
    /** @param {import("../lib/updates.js").Update} update */
    show(update) {
      const allowed = update.stage === "playing" && chat.allowed(update);
      element.hidden = update.stage !== "playing";
      line.disabled = send.disabled = !allowed;
      line.placeholder = allowed ? text.say : text.silent;
    },
  };
}
