// The organizer's page: who is invited, and what is hidden.

import { call } from "../lib/api.js";
import { newRetrySecret } from "../lib/bytes.js";
import { fill, html } from "../lib/dom.js";
import { loadGames } from "../lib/games.js";
import { isOrganizer } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import {
  button,
  field,
  hint,
  input,
  linkButton,
  menu,
  oneAtATime,
  panel,
  submitButton,
} from "../parts/controls.js";
import { LIVE, matchList } from "../parts/match-list.js";
import { ask, notice, setTitle, showDialog } from "../parts/messages.js";
import { shareCard } from "../parts/share.js";

const { organizer: text, roles, common } = catalogue;

/** @param {HTMLElement} main */
export async function render(main) {
  if (!isOrganizer()) return fill(main, notice(text.denied, text.howIn));
  const [games, card] = await Promise.all([loadGames(), shareCard("/")]);
  const hidden = hiddenPanel();
  const tables = matchList({
    games,
    search: { stages: LIVE },
    empty: common.noneLive,
    actions: (match) => [
      peopleOf(match).length > 0 &&
        button(text.hideName, () => offerHiding(match).then(hidden.refresh), "quiet"),
      linkButton(text.open, `/m/${match.matchId}`),
    ],
  });
  setTitle(text.title);
  main.className = "page stack organizer";
  fill(
    main,
    html("h1", {}, text.title),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        { class: "stack" },
        invitationsPanel(),
        panel(text.venue, hint(text.venueHint), card),
      ),
      html("div", { class: "stack" }, hidden.element, panel(common.liveTables, tables)),
    ),
  );
}

function invitationsPanel() {
  const list = html("ul", { class: "list" });
  const name = input({ required: true, maxlength: 40, autocomplete: "off" });
  const role = menu(Object.entries(roles).map(([value, label]) => ({ value, label })));

  async function refresh() {
    const { invited } = await call("MatchmakingService/ListInvited");
    const rows = invited.map(({ person, role }) =>
      row(
        person.name,
        roles[role],
        button(text.revoke, () => offerRevoking(person).then(refresh)),
      ),
    );
    fill(list, rows.length ? rows : html("li", { class: "soft" }, text.nobody));
  }

  const onsubmit = oneAtATime(async () => {
    const request = { name: name.value, role: role.value, retrySecret: newRetrySecret() };
    const { person, token } = await call("MatchmakingService/Invite", request);
    name.value = "";
    const card = await shareCard(`/login#${token}`);
    showDialog(
      text.invitation(person.name),
      html("div", { class: "stack" }, hint(text.secret), card),
    );
    await refresh();
  });

  refresh();
  const fields = [field(text.name, name), field(text.role, role), submitButton(text.invite)];
  return panel(
    text.invitations,
    hint(text.invitationsHint),
    html("form", { class: "row", onsubmit }, fields),
    list,
  );
}

/** @param {import("../lib/identity.js").Person} person */
function offerRevoking({ personId, name }) {
  return ask({
    title: text.revokeTitle(name),
    content: html("p", {}, text.revokeWarning),
    confirm: text.revoke,
    work: () => call("MatchmakingService/Revoke", { personId }),
  });
}

function hiddenPanel() {
  const list = html("ul", { class: "list" });

  async function refresh() {
    const rows = (await call("BroadcastService/ListHidden")).hidden.map((hidden) => {
      const show = () => call("BroadcastService/Hide", { hidden, undo: true }).then(refresh);
      const words = hidden.person
        ? [hidden.person.name, text.name]
        : [text.chatLine, hidden.entryHash.slice(0, 8)];
      return row(...words, button(text.show, show));
    });
    fill(list, rows.length ? rows : html("li", { class: "soft" }, text.nothing));
  }

  refresh();
  return { element: panel(text.hidden, hint(text.hiddenHint), list), refresh };
}

/** Those whose names a list shows. @param {any} match */
function peopleOf({ seats }) {
  return seats.flatMap(({ person, plan }) => person ?? plan?.person ?? []);
}

/** @param {any} match */
function offerHiding(match) {
  const people = peopleOf(match);
  const who = menu(people.map(({ name }, value) => ({ value, label: name })));
  return ask({
    title: text.hideName,
    content: field(text.name, who),
    confirm: text.hide,
    work: () => call("BroadcastService/Hide", { hidden: { person: people[who.selectedIndex] } }),
  });
}

/** @param {string} title @param {string} detail @param {HTMLElement} action */
function row(title, detail, action) {
  const words = [html("strong", {}, title), html("small", {}, detail)];
  return html("li", {}, html("div", { class: "list-words" }, words), action);
}
