// The sign-up form, which the sign-up link opens.

import { ApiError } from "../../../lib/api.js";
import { fill, html } from "../../../lib/dom.js";
import { me, signUp } from "../../../lib/identity.js";
import { field, input, oneAtATime, submitButton } from "../../../parts/controls.js";
import { Attendance } from "../data/attendance.js";
import { Tournament } from "../data/tournament.js";
import { teamField } from "../organizer/registration.js";
import { heading } from "../parts/layout.js";
import { words } from "../parts/words.js";

const text = words.join;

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
