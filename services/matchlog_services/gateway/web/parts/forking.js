// "Play on from here": a fork of a match, perhaps with another action or another deal.

import { call } from "../lib/api.js";
import { newRequestId } from "../lib/bytes.js";
import { html } from "../lib/dom.js";
import { rerunWords } from "../lib/event-words.js";
import { translate } from "../lib/language.js";
import { goToTable } from "../lib/seating.js";
import { button, field, input, linkButton, menu } from "./controls.js";
import { ask, Mistake, showDialog } from "./messages.js";
import { ensureName } from "./name.js";
import { ME, seatPlans } from "./seat-plans.js";

const MAX_ACTION_CHARS = 500;

const text = translate({
  title: [(at) => `Play on from entry ${at}`, (at) => `${at}번 기록에서 이어 하기`],
  hint: [
    "A new match starts from this position, and the original stays as it is. Who takes each seat?",
    "이 상황에서 새 게임을 시작합니다. 원래 게임은 그대로 남습니다. 각 자리에 누가 앉을까요?",
  ],
  seatOf: [(name) => `${name}’s seat`, (name) => `${name} 님의 자리`],
  fork: ["Play on", "이어 하기"],
  afresh: ["Deal afresh all that nobody had seen", "아무도 보지 못한 것은 새로 섞기"],
  replace: [
    (name, action) => `Replace ${name}’s “${action}”`,
    (name, action) => `${name} 님의 “${action}” 바꾸기`,
  ],
  legal: ["Legal actions", "가능한 행동"],
  choose: ["Choose one, or write it below", "고르거나 아래에 직접 입력하세요"],
  instead: ["Action instead", "대신 할 행동"],
  insteadHint: [
    "The later actions are played again for as long as they are legal.",
    "이후의 행동은 규칙에 맞는 동안 그대로 다시 둡니다.",
  ],
  noAction: ["Choose or write the action to play instead.", "대신 할 행동을 고르거나 입력하세요."],
  made: ["The fork is made", "새 갈래를 만들었습니다"],
  over: ["It has reached its end.", "이 갈래는 끝까지 진행되었습니다."],
  compare: ["See both side by side", "나란히 보기"],
  toTable: ["Go to its table", "테이블로 가기"],
});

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
  const hint = html("p", { class: "soft" }, text.hint);
  await ask({
    title: text.title(at),
    content: [hint, plans.element, replacing?.element, field(text.afresh, afresh)],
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

/** Says how far the old actions went. @param {any} fork @param {number | null} own */
function showRerun(fork, own) {
  const over = fork.stage === "STAGE_OVER";
  const actions = [
    linkButton(text.compare, `/compare/${fork.parentId}/${fork.matchId}`, over ? "primary" : ""),
    !over && button(text.toTable, () => goToTable(fork, own), "primary"),
  ];
  const outcome = html("p", {}, `${rerunWords(fork.rerunStop)}.`, over && ` ${text.over}`);
  const foot = html("div", { class: "row end" }, actions);
  showDialog(text.made, html("div", { class: "stack" }, outcome, foot));
}
