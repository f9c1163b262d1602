// A transparent page of 1920 by 1080 for OBS, which shows whatever its caster has chosen.

import { ApiError, call } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { poll } from "../lib/time.js";
import { makeScene } from "../parts/scenes.js";

const ASK_MS = 500;

/** @param {HTMLElement} main @param {string} overlayId @param {string} [part] */
export async function render(main, overlayId, part = "whole") {
  const ask = () => call("BroadcastService/GetOverlay", { overlayId });
  await ask(); // A mistyped address shows an error. Later errors must not appear on the broadcast.
  main.className = "overlay";
  main.dataset.shows = part;

  /** @type {import("../parts/scenes.js").Scene} */
  let scene = { elements: [] };
  let version = "";

  /** @param {import("../parts/scenes.js").Scene} next */
  function cutTo(next) {
    scene.destroy?.();
    scene = next;
    fill(main, scene.elements);
    scene.start?.();
  }

  function forget() {
    version = "";
  }

  poll(ASK_MS, async () => {
    try {
      const { overlay, insight, veilRevision } = await ask();
      const wanted = `${overlay.revision} ${veilRevision}`;
      if (wanted !== version) cutTo(await makeScene(overlay.scene, forget));
      version = wanted;
      scene.showInsight?.(insight);
    } catch (error) {
      if (!(error instanceof ApiError)) reportError(error);
      cutTo({ elements: [] });
      forget();
    }
  });
}
