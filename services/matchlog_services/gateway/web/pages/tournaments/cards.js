// One card for each player, to print and cut out.

import { call } from "../../lib/api.js";
import { fill, html } from "../../lib/dom.js";
import { translate } from "../../lib/language.js";
import { deviceStore } from "../../lib/storage.js";
import { button, linkButton } from "../../parts/controls.js";
import { setTitle } from "../../parts/messages.js";
import { localWarning, publicLink, qrCode } from "../../parts/share.js";
import { cardPath } from "./entry.js";
import { cardsSeenKey } from "./next-step.js";
import { Tournament } from "./tournament.js";

/** How many codes are asked for at once. */
const BATCH = 16;

const text = translate({
  title: ["Players’ cards", "선수 카드"],
  hint: [
    "A card signs its holder in, so give each to its player alone.",
    "카드가 있으면 그 선수로 로그인되므로 본인에게만 주세요.",
  ],
  none: [
    "Nobody needs a card. Those who signed up by the link have their page already.",
    "카드가 필요한 선수가 없습니다. 링크로 신청한 선수는 이미 자기 페이지가 있습니다.",
  ],
  print: ["Print", "인쇄"],
  back: ["Back to the tournament", "대회로 돌아가기"],
  scan: ["Scan to find your table", "스캔하면 내 테이블로 갑니다"],
});

/** @param {HTMLElement} main @param {string} id */
export async function render(main, id) {
  const { cards } = await call("TournamentService/ListCards", { tournamentId: id });
  const { report } = await Tournament.open(id);
  const sheet = html("div", { class: "card-sheet" });
  const printer = button(text.print, () => print(), "primary");
  const intro = html(
    "div",
    { class: "stack unprinted" },
    html("h1", {}, text.title),
    html("p", { class: "soft" }, cards.length ? text.hint : text.none),
    localWarning(await publicLink("/")),
    html("div", { class: "row" }, printer, linkButton(text.back, `/t/${id}/run`)),
  );

  async function draw(card) {
    const link = await publicLink(cardPath(id, card));
    const { rows } = await call("GatewayService/GetQrCode", { text: link });
    const said = [
      html("small", {}, report.name),
      html("h2", {}, card.label),
      html("p", {}, card.team),
    ];
    const caption = html("div", {}, said, html("small", {}, text.scan));
    return html("article", { class: "player-card", "data-link": link }, qrCode(rows), caption);
  }

  setTitle(text.title);
  main.className = "page stack";
  printer.disabled = true;
  fill(main, intro, sheet);
  deviceStore.set(cardsSeenKey(id), true);
  cards.sort(
    (one, other) => one.team.localeCompare(other.team) || one.label.localeCompare(other.label),
  );
  for (let start = 0; start < cards.length; start += BATCH) {
    sheet.append(...(await Promise.all(cards.slice(start, start + BATCH).map(draw))));
  }
  printer.disabled = !cards.length;
}
