// A match's family: the oldest ancestor that this server has, and every fork that descends from it.

import { ApiError, call } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { rerunWords } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";
import { getMatch } from "../lib/updates.js";
import { button, hint, linkButton } from "./controls.js";
import { showDialog } from "./messages.js";

const MAX_MEMBERS = 200;

const { forkFamily: text, common } = catalogue;

/** Where a match comes from, in a few words. @param {any} match */
export function originWords({ parentId, forkedAt }) {
  return parentId ? text.forked(forkedAt) : text.original;
}

/** Its replay or, until there is one, its table. @param {any} match */
export function addressOf({ matchId, sealed }) {
  return `/${sealed ? "m" : "replay"}/${matchId}`;
}

/** @param {any} match */
export function familyButton(match) {
  return button(text.forks, async () => {
    const line = await ancestry(match);
    const members = await descendants(line);
    const branch = (one) => {
      const forks = members.filter((other) => other.parentId === one.matchId && other !== line[0]);
      forks.sort((first, second) => first.forkedAt - second.forkedAt);
      return html("li", {}, row(one, match), forks.length > 0 && html("ul", {}, forks.map(branch)));
    };
    const remark =
      members.length === 1 ? text.none : members.length >= MAX_MEMBERS && text.cut(MAX_MEMBERS);
    const tree = html("ul", { class: "family" }, branch(line[0]));
    showDialog(text.family, tree, remark && hint(remark));
  });
}

/** @param {any} match @returns {Promise<any[]>} From the oldest that can be seen, down to it. */
async function ancestry(match) {
  const line = [match];
  // An import may name any parent, even its own descendant.
  while (line[0].parentId && !line.some(({ matchId }) => matchId === line[0].parentId)) {
    try {
      line.unshift(await getMatch(line[0].parentId));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      break;
    }
  }
  return line;
}

/** @param {any[]} line @returns {Promise<any[]>} Those matches, and all that descend from them. */
async function descendants(line) {
  const members = new Map(line.map((match) => [match.matchId, match]));
  for (const parentId of members.keys()) {
    const pageSize = MAX_MEMBERS - members.size;
    if (pageSize <= 0) break;
    const { matches } = await call("ReplayService/ListMatches", { parentId, pageSize });
    for (const fork of matches) if (!members.has(fork.matchId)) members.set(fork.matchId, fork);
  }
  return [...members.values()];
}

/** @param {any} member @param {any} current */
function row(member, current) {
  const isCurrent = member.matchId === current.matchId;
  const names = catalogue.list(member.seats.flatMap(({ person }) => person?.name ?? []));
  const summary = html(
    "div",
    { class: "member-words" },
    html("a", { href: addressOf(member) }, originWords(member)),
    html("small", {}, text[member.stage], names && [" · ", html("bdi", {}, names)]),
  );
  const last = isCurrent
    ? html("span", { class: "tag" }, text.current)
    : linkButton(common.sideBySide, `/compare/${current.matchId}/${member.matchId}`);
  const stop = member.rerunStop && html("small", {}, rerunWords(member.rerunStop));
  return html("div", { class: "member" }, summary, last, stop);
}
