// A caster's control page: what their overlay shows, a preview of it, and its addresses.

import { call } from "../lib/api.js";
import { fill, html } from "../lib/dom.js";
import { loadGames } from "../lib/games.js";
import { mayBroadcast } from "../lib/identity.js";
import { catalogue, language } from "../lib/language.js";
import { getMatch } from "../lib/updates.js";
import { button, field, hint, input, oneAtATime, panel, submitButton } from "../parts/controls.js";
import { FINISHED, LIVE, matchList, playersOf } from "../parts/match-list.js";
import { notice, setTitle } from "../parts/messages.js";
import { pickMoment } from "../parts/moment-picker.js";
import { copyableLink, publicLink } from "../parts/share.js";

const OVERLAY_WIDTH = 1920;

const { control: text, overlayParts, common } = catalogue;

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
        panel(common.liveTables, field(text.insight, insight), list(LIVE, 50, common.noneLive)),
        panel(
          text.card,
          cardForm(scene.card, (card) => air({ card })),
        ),
        panel(common.justFinished, list(FINISHED, 10, common.noneFinished)),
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
  const rows = Object.entries(overlayParts).map(([part, label]) => [
    html("strong", {}, label),
    copyableLink(`${whole}${part}?lang=${language}`, label),
  ]);
  return panel(text.addresses, hint(text.addressHint), html("div", { class: "addresses" }, rows));
}
