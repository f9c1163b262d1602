// "Play on from here": a fork of a match, perhaps with another action or another deal.

import { call } from "../lib/api.js";
import { newRequestId } from "../lib/bytes.js";
import { html } from "../lib/dom.js";
import { rerunWords } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { goToTable } from "../lib/seating.js";
import { button, field, hint, input, linkButton, menu } from "./controls.js";
import { ask, Mistake, showDialog } from "./messages.js";
import { ensureName } from "./name.js";
import { ME, seatPlans } from "./seat-plans.js";

const MAX_ACTION_CHARS = 500;

const { forking: text, common } = catalogue;

/**
 * @param {import("../lib/games.js").Game} game
 * @param {{matchId: string, at: number, seat: number | null, names: string[], over: boolean}} place
 */
export async function offerFork({ info }, place) {
  const { matchId, at, seat, names } = place;
  const takers = names.map((_, one) => (one === (seat ?? 0) ? ME : info.botLevels.at(-1)));
  const labelOf = names.every(Boolean) ? (one) => text.seatOf(names[one]) : undefined;
  const plans = seatPlans(info, takers, labelOf);
  const replacing = await replacement(place);
  const afresh = input({ type: "checkbox" });
  await ask({
    title: text.title(at),
    content: [hint(text.hint), plans.element, replacing?.element, field(text.afresh, afresh)],
    confirm: text.fork,
    async work() {
      const changes = { replace: replacing?.read() ?? "", dealAfresh: afresh.checked };
      if (!(await ensureName())) return;
      const { seats, own } = plans.read();
      const request = { requestId: newRequestId(), matchId, at, seats, ...changes };
      const { match } = await call("ReplayService/ForkMatch", request);
      if (changes.replace) showRerun(match, own);
      else await goToTable(match, own);
    },
  });
}

/**
 * The fields for another action in one entry; null if that entry is no action.
 * @param {{matchId: string, at: number, names: string[], over: boolean}} place
 */
async function replacement({ matchId, at, names, over }) {
  const position = (where) => call("ReplayService/GetPosition", { matchId, ...where });
  const { actingSeat: seat, action } = await position({ at });
  if (seat === undefined) return null;
  const { legal } = (await position({ at: at - 1, seat })).update;

  const verbatim = { autocapitalize: "none", autocomplete: "off", spellcheck: "false" };
  const written = input({ maxlength: MAX_ACTION_CHARS, ...verbatim });
  const offers = legal.map(({ action: value, words }) => {
    return { value, label: words && words !== value ? `${value} (${words})` : value };
  });
  const offered = menu([{ value: "", label: text.choose }, ...offers], "");
  offered.addEventListener("change", () => {
    written.value = offered.value;
  });
  written.addEventListener("input", () => {
    offered.value = "";
  });
  const fields = html(
    "div",
    { class: "stack", hidden: !over },
    legal.length > 0 && field(text.legal, offered),
    field(text.instead, written, text.insteadHint),
  );
  // The action that ended the match leaves nothing to play on from, unless it is replaced.
  const wanted = input({ type: "checkbox", checked: over, disabled: over });
  wanted.addEventListener("change", () => {
    fields.hidden = !wanted.checked;
  });

  return {
    element: [field(text.replace(names[seat], action), wanted), fields],
    read() {
      if (!wanted.checked) return "";
      if (!written.value.trim()) throw new Mistake(text.noAction);
      return written.value.trim();
    },
  };
}

/** Says how many of the parent's actions could be played again. @param {any} fork @param {number | null} own */
function showRerun(fork, own) {
  const over = fork.stage === "STAGE_OVER";
  const actions = [
    linkButton(text.compare, `/compare/${fork.parentId}/${fork.matchId}`, over ? "primary" : ""),
    !over && button(common.toTable, () => goToTable(fork, own), "primary"),
  ];
  const outcome = html("p", {}, text.outcome(rerunWords(fork.rerunStop), over));
  const foot = html("div", { class: "row end" }, actions);
  showDialog(text.made, html("div", { class: "stack" }, outcome, foot));
}
