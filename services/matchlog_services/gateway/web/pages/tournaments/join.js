// Where the sign-up link leads.

import { ApiError } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { me, signUp } from "../../lib/identity.js";
import { translate } from "../../lib/language.js";
import { field, input, oneAtATime, submitButton } from "../../parts/controls.js";
import { Attendance } from "./attendance.js";
import { teamField } from "./entry.js";
import { heading } from "./layout.js";
import { Tournament } from "./tournament.js";

const text = translate({
  title: ["Enter this tournament", "대회 참가 신청"],
  name: ["Your name", "이름"],
  nameHint: ["It is shown in the pairings and standings.", "대진과 순위에 표시됩니다."],
  teamHint: [
    "Type a team’s name to join or found it, or leave it to the organizer.",
    "팀 이름을 쓰면 그 팀에 들어가거나 새 팀을 만듭니다. 비워 두면 주최자가 정합니다.",
  ],
  enter: ["Enter", "참가하기"],
  closed: [
    "Sign-up is closed. Ask the organizer.",
    "참가 신청이 마감되었습니다. 주최자에게 문의하세요.",
  ],
});

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const attendance = new Attendance(id);
  const goOn = () => location.replace(`/t/${id}/me`);
  const [tournament, entered] = await Promise.all([Tournament.open(id), attendance.refresh()]);
  if (entered) return goOn();

  const known = { value: me.person?.name, readonly: Boolean(me.person) };
  const name = input({ required: true, maxlength: 40, autocomplete: "nickname", ...known });
  const team = teamField(tournament);
  const problem = html(
    "p",
    { class: "problem", role: "alert" },
    tournament.settings.signUpClosed && text.closed,
  );
  const onsubmit = oneAtATime(async () => {
    try {
      if (!me.person) await signUp(name.value);
      name.readOnly = true;
      await attendance.attend({
        signUp: { code: location.hash.slice(1), team: team.control.value },
      });
      goOn();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problem.textContent = error.message;
    }
  });
  const form = html(
    "form",
    { class: "panel stack", onsubmit },
    html("h2", {}, text.title),
    field(text.name, name, text.nameHint),
    tournament.duplicate && !tournament.round && [team.fields, html("small", {}, text.teamHint)],
    problem,
    submitButton(text.enter),
  );
  main.className = "page stack tournament narrow";
  fill(main, await heading(tournament), form);
}
