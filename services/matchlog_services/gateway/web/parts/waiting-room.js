import { html } from "../lib/dom.js";
import { isMe } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { isForMe } from "../lib/seating.js";
import { button, coverArt } from "./controls.js";
import { icon } from "./icons.js";
import { shareCard } from "./share.js";

const { waitingRoom: text, common } = catalogue;

/**
 * @param {import("../lib/games.js").Game} game
 * @param {any} match
 * @param {(() => Promise<void>) | null} sitDown Null for one who has a seat.
 * @param {() => void} showGuide
 */
export function waitingRoom(game, match, sitDown, showGuide) {
  const progress = html("p", { class: "soft", role: "status" });
  const ready = button(common.ready, sitDown, "primary large");
  const invitation = html("div", { class: "stack" }, html("h3", {}, text.invite));
  const element = html(
    "section",
    { class: "waiting-room panel", hidden: true },
    html(
      "div",
      { class: "stack" },
      coverArt(game),
      html("h2", {}, text.title),
      progress,
      html(
        "div",
        { class: "row" },
        sitDown ? ready : html("strong", { class: "seated" }, icon("check"), text.seated),
        button(common.howToPlay, showGuide, "quiet"),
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
