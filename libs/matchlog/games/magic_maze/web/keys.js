// The keys. They go by their place on the keyboard, so they work whatever language is being typed.

import { STEPS } from "./geometry.js";
import { COLOURS } from "./heroes.js";
import { ZOOM_STEP } from "./stage.js";

const PAN_PX = 40;
const ARROWS = { ArrowUp: "north", ArrowRight: "east", ArrowDown: "south", ArrowLeft: "west" };
const WALKS = { ...ARROWS, KeyW: "north", KeyD: "east", KeyS: "south", KeyA: "west" };
const PANS = { KeyI: "north", KeyL: "east", KeyK: "south", KeyJ: "west" };
const ACTION_KEYS = {
  KeyE: "explore",
  KeyR: "escalator",
  KeyN: "next",
  KeyG: "steal",
  KeyT: "start",
};
const ZOOMS = { Equal: 1, NumpadAdd: 1, Minus: -1, NumpadSubtract: -1 };

/**
 * Does what a key means for the camera.
 * @param {KeyboardEvent} event
 * @param {import("./stage.js").Stage} stage
 * @returns {boolean} Whether it meant anything.
 */
export function cameraKey({ code, target }, stage) {
  const way = PANS[code] ?? (stage.element.contains(target) && ARROWS[code]);
  if (way) stage.camera.pan(-PAN_PX * STEPS[way][0], -PAN_PX * STEPS[way][1]);
  else if (code in ZOOMS) stage.camera.zoom(ZOOM_STEP ** ZOOMS[code]);
  else if (code === "Digit0" || code === "Numpad0") stage.resumeFraming();
  else return false;
  return true;
}

/**
 * Does what a key means for a player.
 * @param {KeyboardEvent} event
 * @param {import("./player.js").Player} player
 * @param {import("./stage.js").Stage} stage
 * @returns {boolean} Whether it meant anything.
 */
export function playerKey({ code, shiftKey, repeat, target }, player, stage) {
  const hero = COLOURS[code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] - 1];
  if (hero) player.pick(hero);
  else if (code === "Escape") player.pick(null);
  else if (code === "Enter" && player.pointing && target === stage.element) {
    player.tap(undefined, stage.middleSpot());
  } else if (code === "KeyV") stage.targets.focusNext("vortex");
  else if (code in ACTION_KEYS || (code in WALKS && player.picked)) {
    // Auto-repeat is ignored, since it would move a hero further than the player can follow.
    if (!repeat) player.intend(ACTION_KEYS[code] ?? WALKS[code], shiftKey);
  } else return false;
  return true;
}

/**
 * Whether a key belongs to something else: a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function isForSomethingElse({ ctrlKey, metaKey, altKey, target }) {
  return ctrlKey || metaKey || altKey || target.closest?.("input, textarea, select, dialog");
}
