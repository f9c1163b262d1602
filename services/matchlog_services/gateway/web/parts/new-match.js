// Starting a match: at once with bots, or set up seat by seat.

import { call } from "../lib/api.js";
import { newRequestId } from "../lib/bytes.js";
import { html } from "../lib/dom.js";
import { isOrganizer } from "../lib/identity.js";
import { catalogue } from "../lib/language.js";
import { goToTable } from "../lib/seating.js";
import { button, field, input, menu, numberChoices } from "./controls.js";
import { ask } from "./messages.js";
import { ensureName } from "./name.js";
import { moreOptions, optionsForm } from "./options-form.js";
import { ANYONE, ME, seatPlans } from "./seat-plans.js";

const MAX_DELAY_SECONDS = 3600;

const { newMatch: text, common } = catalogue;

/** @param {import("../lib/games.js").Game} game */
export function startButtons(game) {
  return [
    button(game.info.cooperative ? text.with : text.against, () => playWithBots(game), "primary"),
    button(text.setUp, () => setUpTable(game)),
  ];
}

/** @param {import("../lib/games.js").Game} game */
async function playWithBots({ info }) {
  // A newcomer gets the strongest bot as a partner, but the second strongest as an opponent.
  const bot = info.botLevels.at(info.cooperative ? -1 : -2) ?? "default";
  const seats = Array.from({ length: Math.max(2, info.defaultPlayers) }, () => ({ bot }));
  await create({ game: info.name, seats: [{}, ...seats.slice(1, info.maxPlayers)] }, 0);
}

/** @param {import("../lib/games.js").Game} game */
async function setUpTable(game) {
  const { name, minPlayers, maxPlayers, defaultPlayers } = game.info;
  const takers = Array.from({ length: defaultPlayers }, () => ANYONE);
  if (!isOrganizer()) takers[0] = ME;
  const plans = seatPlans(game.info, takers);
  const count = menu(numberChoices(minPlayers, maxPlayers), defaultPlayers);
  count.addEventListener("change", () => plans.resize(Number(count.value)));
  const options = optionsForm(game);
  const organizer = isOrganizer() ? await organizerForm() : null;
  const more = moreOptions(options.more);

  await ask({
    title: game.title,
    content: [
      field(common.playerCount, count),
      plans.element,
      options.main,
      organizer?.element,
      more,
    ],
    confirm: text.open,
    async work() {
      const { seats, own } = plans.read();
      const optionsJson = JSON.stringify(await options.read());
      await create({ game: name, seats, optionsJson, ...organizer?.read() }, own);
    },
  });
}

/** What only the organizer may set. */
async function organizerForm() {
  const { invited } = await call("MatchmakingService/ListInvited");
  const arbiters = invited
    .filter(({ role }) => role === "ROLE_ARBITER")
    .map(({ person }) => person);
  const boxes = arbiters.map(({ personId }) => input({ type: "checkbox", value: personId }));
  const delay = input({ type: "number", min: 0, max: MAX_DELAY_SECONDS, value: 0 });
  const named = html(
    "fieldset",
    { class: "group", hidden: !arbiters.length },
    html("legend", {}, text.arbiters),
    arbiters.map(({ name }, place) => field(name, boxes[place])),
  );
  return {
    element: [field(text.delay, delay, text.delayHint), named],
    read: () => ({
      broadcastDelayMs: Number(delay.value) * 1000,
      arbiterIds: boxes.filter((box) => box.checked).map((box) => box.value),
    }),
  };
}

/** @param {object} request A CreateMatchRequest. @param {number | null} own The seat to take. */
async function create(request, own) {
  if (!(await ensureName())) return;
  const identified = { requestId: newRequestId(), ...request };
  await goToTable((await call("MatchmakingService/CreateMatch", identified)).match, own);
}
