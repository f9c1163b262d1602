// A replay's bar: its buttons, its slider with the key moments marked, its speed and its keys.

import { fill, html } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { clockWords } from "../lib/time.js";
import { iconButton, relabel } from "./controls.js";

/**
 * @typedef {object} Transport
 * @property {(entry: number) => void} seek
 * @property {(direction: 1 | -1) => void} step
 * @property {(direction: 1 | -1) => void} leap To the nearest key moment.
 * @property {() => void} togglePlay
 */

const text = words.timeline;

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
  const play = iconButton("play", text.play, transport.togglePlay);
  play.classList.replace("quiet", "primary");
  const speed = speedDial();
  const buttons = [
    iconButton("first", text.earlierKey, () => transport.leap(-1)),
    iconButton("back", text.back, () => transport.step(-1)),
    play,
    iconButton("forward", text.forward, () => transport.step(1)),
    iconButton("last", text.laterKey, () => transport.leap(1)),
  ];
  listenForKeys(slider, lastEntry, transport);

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
    /** @param {number[]} entries */
    mark(entries) {
      const mark = (entry) => {
        const style = { left: `${(100 * entry) / lastEntry}%` };
        return html("span", { style, onclick: () => transport.seek(entry) });
      };
      fill(marks, entries.map(mark));
    },
    /** @param {number} entry @param {number} matchTimeMs */
    show(entry, matchTimeMs) {
      slider.value = entry;
      place.textContent = placeWords(entry, lastEntry);
      time.textContent = clockWords(matchTimeMs);
    },
    /** @param {boolean} playing */
    showPlaying: (playing) =>
      relabel(play, ...(playing ? ["pause", text.pause] : ["play", text.play])),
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

/** @param {HTMLElement} slider @param {number} lastEntry @param {Transport} transport */
function listenForKeys(slider, lastEntry, { seek, step, leap, togglePlay }) {
  addEventListener("keydown", (event) => {
    const { key, target, shiftKey, altKey, ctrlKey, metaKey, defaultPrevented } = event;
    const own = key === " " ? "button, summary, select, input" : "select, [type=range]";
    const taken = defaultPrevented || (target !== slider && target.matches?.(own));
    const move = shiftKey ? leap : step;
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
