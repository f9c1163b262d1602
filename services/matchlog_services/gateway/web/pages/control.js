// A caster's desk: what their overlay shows, a preview of it, and its addresses.

import { call } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { loadGames } from "../lib/games.js";
import { mayBroadcast } from "../lib/identity.js";
import { language, translate } from "../lib/language.js";
import { getMatch } from "../lib/updates.js";
import { button, field, input, oneAtATime, panel, submitButton } from "../parts/controls.js";
import { FINISHED, LIVE, matchList, playersOf } from "../parts/match-list.js";
import { notice, setTitle } from "../parts/messages.js";
import { pickMoment } from "../parts/moment-picker.js";
import { copyableLink, publicLink } from "../parts/share.js";

const OVERLAY_WIDTH = 1920;

const text = translate({
  title: ["Broadcast", "중계"],
  denied: ["This page is for casters", "해설자 전용 페이지입니다"],
  howIn: ["Ask the organizer for a sign-in link.", "주최자에게 로그인 링크를 요청하세요."],
  onAir: ["On air", "송출 중"],
  preview: ["Preview of the overlay", "오버레이 미리 보기"],
  nothing: ["Nothing", "없음"],
  replaying: [(players) => `A moment of ${players}`, (players) => `${players} 다시 보기`],
  clear: ["Clear", "화면 비우기"],
  live: ["Live tables", "진행 중인 테이블"],
  noneLive: ["No match is being played.", "진행 중인 게임이 없습니다."],
  finished: ["Just finished", "방금 끝난 게임"],
  noneFinished: ["No match has ended yet.", "아직 끝난 게임이 없습니다."],
  show: ["Show", "송출"],
  moment: ["Moment", "장면"],
  insight: [
    "At a delayed table, add the secrets that have since become public",
    "지연 중계에서는 그사이 공개된 비밀도 함께 표시",
  ],
  card: ["Waiting card", "대기 화면"],
  cardTitle: ["Title", "제목"],
  cardText: ["Text", "내용"],
  usualTitle: ["We will be right back", "잠시 후 계속됩니다"],
  showCard: ["Show the card", "대기 화면 송출"],
  addresses: ["Addresses for OBS", "OBS용 주소"],
  addressHint: [
    "Add one as a Browser source of 1920 × 1080. They need no sign-in, so keep them private.",
    "1920 × 1080 브라우저 소스로 추가하세요. 로그인 없이 열리므로 공개하지 마세요.",
  ],
});

const PARTS = translate({
  "": ["Whole", "전체"],
  "/board": ["Board", "보드"],
  "/names": ["Names", "이름"],
  "/clocks": ["Clocks", "시계"],
});

/** @param {HTMLElement} main */
export async function render(main) {
  if (!mayBroadcast()) return fill(main, notice(text.denied, text.howIn));
  const [{ overlay }, games] = await Promise.all([
    call("BroadcastService/ClaimOverlay"),
    loadGames(),
  ]);
  const path = `/overlay/${overlay.overlayId}`;
  const onAir = html("strong", { role: "status" }, await sceneWords(overlay.scene));
  let scene = overlay.scene ?? {};

  /** @param {object} chosen A Scene message. */
  async function air(chosen) {
    await call("BroadcastService/SetScene", { scene: chosen });
    scene = chosen;
    onAir.textContent = await sceneWords(scene);
  }

  const insight = input({ type: "checkbox", checked: scene.table?.insight });
  const airTable = ({ matchId }) => air({ table: { matchId, insight: insight.checked } });
  insight.addEventListener("change", () => scene.table && airTable(scene.table));
  const actions = (match) => [
    button(
      text.moment,
      () => pickMoment(games.get(match.game), match.matchId, (moment) => air({ moment })),
      "quiet",
    ),
    button(text.show, () => airTable(match)),
  ];
  const list = (stages, pageSize, empty) =>
    matchList({ games, search: { stages, pageSize }, empty, actions });

  const status = html(
    "div",
    { class: "on-air" },
    onAir,
    button(text.clear, () => air({})),
  );
  setTitle(text.title);
  main.className = "page stack control";
  fill(
    main,
    html("h1", {}, text.title),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        { class: "stack" },
        panel(text.onAir, preview(path), status),
        await addresses(path),
      ),
      html(
        "div",
        { class: "stack" },
        panel(text.live, field(text.insight, insight), list(LIVE, 50, text.noneLive)),
        panel(
          text.card,
          cardForm(scene.card, (card) => air({ card })),
        ),
        panel(text.finished, list(FINISHED, 10, text.noneFinished)),
      ),
    ),
  );
}

/** @param {any} [scene] */
async function sceneWords({ table, moment, card } = {}) {
  if (table) return playersOf(await getMatch(table.matchId));
  if (moment) return text.replaying(playersOf(await getMatch(moment.matchId)));
  return card ? `${text.card}: ${card.title}` : text.nothing;
}

/** The overlay itself, shrunk to fit. @param {string} path */
function preview(path) {
  const frame = html("iframe", {
    src: `${path}?lang=${language}`,
    title: text.preview,
    tabindex: -1,
  });
  const box = html("div", { class: "preview" }, frame);
  new ResizeObserver(() => {
    frame.style.scale = box.clientWidth / OVERLAY_WIDTH;
  }).observe(box);
  return box;
}

/** @param {{title: string, text: string} | undefined} card @param {(card: object) => Promise<void>} use */
function cardForm(card, use) {
  const title = input({ required: true, maxlength: 80, value: card?.title ?? text.usualTitle });
  const words = html("textarea", { class: "input", maxlength: 200, rows: 2 }, card?.text);
  return html(
    "form",
    { class: "stack", onsubmit: oneAtATime(() => use({ title: title.value, text: words.value })) },
    field(text.cardTitle, title),
    field(text.cardText, words),
    html("div", { class: "row end" }, submitButton(text.showCard)),
  );
}

/** @param {string} path */
async function addresses(path) {
  const whole = await publicLink(path);
  const rows = Object.entries(PARTS).map(([part, label]) => [
    html("strong", {}, label),
    copyableLink(`${whole}${part}?lang=${language}`, label),
  ]);
  const hint = html("p", { class: "soft" }, text.addressHint);
  return panel(text.addresses, hint, html("div", { class: "addresses" }, rows));
}
