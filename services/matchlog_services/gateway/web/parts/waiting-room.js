import { html } from "../lib/dom.js";
import { isMe } from "../lib/identity.js";
import { translate } from "../lib/language.js";
import { isForMe } from "../lib/seating.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { shareCard } from "./share.js";

const text = translate({
  title: ["Waiting for players", "플레이어를 기다리는 중"],
  missing: [
    (count) =>
      `The match starts when ${count} more ${count === 1 ? "seat is" : "seats are"} taken.`,
    (count) => `${count}자리가 더 차면 게임이 시작됩니다.`,
  ],
  full: ["Every seat is taken.", "모든 자리가 찼습니다."],
  delayed: ["You will see the match after its delay.", "지연 시간이 지나면 게임이 보입니다."],
  ready: ["I’m ready", "준비 완료"],
  seated: ["You are ready", "준비되었습니다"],
  how: ["How to play", "게임 방법"],
  invite: ["Invite friends with this link or code", "링크나 QR 코드로 친구를 초대하세요"],
});

/**
 * @param {import("../lib/games.js").Game} game
 * @param {any} match
 * @param {(() => Promise<void>) | null} sitDown Null for one who has a seat.
 * @param {() => void} explain Shows how to play.
 */
export function waitingRoom(game, match, sitDown, explain) {
  const progress = html("p", { class: "soft", role: "status" });
  const ready = button(text.ready, sitDown, "primary large");
  const invitation = html("div", { class: "stack" }, html("h3", {}, text.invite));
  const element = html(
    "section",
    { class: "waiting-room panel", hidden: true },
    html(
      "div",
      { class: "stack" },
      html("div", { class: "cover", "aria-hidden": "true" }, game.cover()),
      html("h2", {}, text.title),
      progress,
      html(
        "div",
        { class: "row" },
        sitDown ? ready : html("strong", { class: "seated" }, icon("check"), text.seated),
        button(text.how, explain, "quiet"),
      ),
    ),
    !match.tournamentId && invitation,
  );
  const mayPlay = match.private || !match.arbiters.some(isMe);
  let invited = false;
  return {
    element,
    /** @param {import("../lib/updates.js").Update} update */
    show({ stage, names }) {
      element.hidden = stage !== "waiting";
      if (element.hidden) return;
      if (!invited) shareCard(`/m/${match.matchId}`).then((card) => invitation.append(card));
      invited = true;
      const missing = names.filter((name) => !name).length;
      const delayed = sitDown && match.broadcastDelayMs ? text.delayed : "";
      progress.textContent = missing ? text.missing(missing) : `${text.full} ${delayed}`;
      ready.hidden =
        !mayPlay || !match.seats.some((seat, number) => isForMe(seat) && !names[number]);
    },
  };
}
