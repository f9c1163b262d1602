// What can be done with a match's log: audit it, export it, play on from it.

import { call } from "../lib/api.js";
import { download, fromBase64, newRequestId } from "../lib/bytes.js";
import { fill, html } from "../lib/dom.js";
import { translate } from "../lib/language.js";
import { goToTable } from "../lib/seating.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { ask } from "./messages.js";
import { ensureName } from "./name.js";
import { ME, seatPlans } from "./seat-plans.js";

const text = translate({
  auditing: ["Auditing…", "검증하는 중…"],
  passed: [
    (count) => `Server’s audit passed: ${count} entries`,
    (count) => `서버 검증 통과: 기록 ${count}개`,
  ],
  failed: [(problem) => `The audit failed: ${problem}`, (problem) => `검증 실패: ${problem}`],
  export: ["Export", "내보내기"],
  forkTitle: [(at) => `Play on from entry ${at}`, (at) => `${at}번 기록에서 이어 하기`],
  forkHint: [
    "A new match starts from this position, and the original stays as it is. Who takes each seat?",
    "이 상황에서 새 게임을 시작합니다. 원래 게임은 그대로 남습니다. 각 자리에 누가 앉을까요?",
  ],
  seatOf: [(name) => `${name}’s seat`, (name) => `${name} 님의 자리`],
  fork: ["Play on", "이어 하기"],
});

/** @param {string} matchId */
export function auditVerdict(matchId) {
  const element = html("p", { class: "verdict", role: "status" }, text.auditing);
  call("ReplayService/AuditMatch", { matchId })
    .catch((error) => ({ passed: false, problem: error.message }))
    .then(({ passed, problem, entryCount }) => {
      element.classList.add(passed ? "passed" : "failed");
      fill(
        element,
        icon(passed ? "check" : "warning"),
        passed ? text.passed(entryCount) : text.failed(problem),
      );
    });
  return element;
}

/** @param {string} matchId */
export function exportButton(matchId) {
  return button([icon("download"), text.export], async () => {
    const answer = await call("ReplayService/ExportMatch", { requestId: newRequestId(), matchId });
    download(`${matchId}.matchlog`, fromBase64(answer.export));
  });
}

/**
 * @param {import("../lib/games.js").Game} game
 * @param {{matchId: string, at: number, seat: number | null, names: string[]}} place
 */
export function offerFork({ info }, { matchId, at, seat, names }) {
  const takers = names.map((_, one) => (one === (seat ?? 0) ? ME : info.botLevels.at(-1)));
  const plans = seatPlans(
    info,
    takers,
    names.every(Boolean) ? (one) => text.seatOf(names[one]) : undefined,
  );
  return ask({
    title: text.forkTitle(at),
    content: [html("p", { class: "soft" }, text.forkHint), plans.element],
    confirm: text.fork,
    async work() {
      if (!(await ensureName())) return;
      const { seats, own } = plans.read();
      const request = { requestId: newRequestId(), matchId, at, seats };
      await goToTable((await call("ReplayService/ForkMatch", request)).match, own);
    },
  });
}
