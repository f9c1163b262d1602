// A replay's bar: its buttons, its slider with the key moments marked, its speed and its keys.

import { fill, html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { clockWords } from "../lib/time.js";
import { iconButton, relabel } from "./controls.js";

/**
 * @typedef {object} Transport
 * @property {(entry: number) => void} seek
 * @property {(direction: 1 | -1) => void} step
 * @property {(direction: 1 | -1) => void} skip To the nearest key moment.
 * @property {(signal: AbortSignal) => Promise<void>} play Until the end, or until it is aborted.
 */

/** Browsers limit how often an address may change, and dragging the slider would exceed that. */
const ADDRESS_DELAY_MS = 200;

const text = catalogue.timeline;

/**
 * @param {number} lastEntry
 * @param {Transport} transport
 * @param {(at: number, last: number) => string} [placeWords]
 */
export function timeline(lastEntry, transport, placeWords = text.entry) {
  const slider = html("input", { type: "range", min: 0, max: lastEntry, "aria-label": text.bar });
  slider.addEventListener("input", () => transport.seek(slider.valueAsNumber));
  const marks = html("div", { class: "timeline-marks", "aria-hidden": "true" });
  const [place, time] = [html("strong"), html("span", { class: "soft" })];
  const play = iconButton("play", text.play, () => void togglePlay());
  play.classList.replace("quiet", "primary");
  const speed = speedDial();
  const buttons = [
    iconButton("first", text.earlierKey, () => transport.skip(-1)),
    iconButton("back", text.back, () => transport.step(-1)),
    play,
    iconButton("forward", text.forward, () => transport.step(1)),
    iconButton("last", text.laterKey, () => transport.skip(1)),
  ];
  /** @type {AbortController | null} */
  let playing = null;
  let addressTimer = 0;
  listenForKeys(slider, lastEntry, { ...transport, togglePlay });

  async function togglePlay() {
    if (playing) return stop();
    playing = new AbortController();
    const { signal } = playing;
    relabel(play, "pause", text.pause);
    await transport.play(signal);
    if (!signal.aborted) stop();
  }

  function stop() {
    playing?.abort();
    playing = null;
    relabel(play, "play", text.play);
  }

  return {
    element: html(
      "div",
      { class: "timeline panel" },
      html("div", { class: "timeline-buttons" }, buttons),
      html("div", { class: "timeline-track" }, marks, slider),
      html("div", { class: "timeline-place" }, place, time),
      speed.element,
    ),
    speed: speed.read,
    stop,
    /** @param {number[]} entries */
    mark(entries) {
      const mark = (entry) => {
        const style = { left: `${(100 * entry) / lastEntry}%` };
        return html("span", { style, onclick: () => transport.seek(entry) });
      };
      fill(marks, entries.map(mark));
    },
    /** @param {number} entry @param {number} matchTimeMs @param {string} address Of this place. */
    show(entry, matchTimeMs, address) {
      slider.value = entry;
      place.textContent = placeWords(entry, lastEntry);
      time.textContent = clockWords(matchTimeMs);
      clearTimeout(addressTimer);
      addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY_MS);
    },
  };
}

/** From a quarter to 32 times as fast. */
function speedDial() {
  const limits = { min: -2, max: 5, step: 0.25, value: 0 };
  const dial = html("input", { type: "range", ...limits, "aria-label": text.speed });
  const read = () => 2 ** dial.valueAsNumber;
  const shown = html("span");
  const draw = () => {
    shown.textContent = `${Number(read().toPrecision(2))}×`;
    dial.setAttribute("aria-valuetext", shown.textContent);
  };
  dial.addEventListener("input", draw);
  draw();
  return {
    element: html("div", { class: "timeline-speed", title: text.speed }, dial, shown),
    read,
  };
}

/** @param {HTMLElement} slider @param {number} lastEntry @param {Transport & {togglePlay: () => void}} transport */
function listenForKeys(slider, lastEntry, { seek, step, skip, togglePlay }) {
  addEventListener("keydown", (event) => {
    const { key, target, shiftKey, altKey, ctrlKey, metaKey, defaultPrevented } = event;
    const usesKey = key === " " ? "button, summary, select, input" : "select, [type=range]";
    const taken = defaultPrevented || (target !== slider && target.matches?.(usesKey));
    const move = shiftKey ? skip : step;
    const work = {
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      Home: () => seek(0),
      End: () => seek(lastEntry),
      " ": togglePlay,
    }[key];
    if (!work || taken || altKey || ctrlKey || metaKey) return;
    event.preventDefault();
    work();
  });
}
