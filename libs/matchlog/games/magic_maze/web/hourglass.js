// The sand timer, and the time that it holds.

import { html, svg } from "/static/lib/dom.js";
import { allowsMotion } from "./stage.js";
import { clock, say } from "./words.js";

const LOW_MS = 30_000;
const TICK_MS = 100;
const BULB_HEIGHT = 36;
const GLASS = "M-21-38C-23-14-3-10-3 0S-23 14-21 38h42C23 14 3 10 3 0s20-14 18-38z";

/** An hourglass centred on the origin, 60 wide and 92 high, and a way to set its sand. */
export function drawHourglass() {
  // A nested <svg> clips what it holds, so each bulb's sand is a band cut from the glass's shape.
  const bulb = () => svg("svg", { x: -30, width: 60 }, svg("path", { d: GLASS, fill: "#e9a63a" }));
  const [upper, lower] = [bulb(), bulb()];
  const stream = svg("path", { d: "M0 0v38", class: "magic-maze-stream", stroke: "#e9a63a" });
  const art = svg(
    "g",
    {},
    svg("path", { d: GLASS, fill: "#9fd0e8", "fill-opacity": 0.25 }),
    upper,
    lower,
    stream,
    svg("path", { d: GLASS, fill: "none", stroke: "#7d93ad", "stroke-width": 2 }),
    svg("path", { d: "M-16-33c0 8 2 12 6 16", fill: "none", stroke: "#ffffff", opacity: 0.7 }),
    svg("path", { d: "M-26-40v80M26-40v80", stroke: "#a9713f", "stroke-width": 2.5 }),
    [-46, 38].map((y) => svg("rect", { x: -30, y, width: 60, height: 8, rx: 3, fill: "#8a5429" })),
  );
  const band = (element, bottom, height) => {
    element.setAttribute("y", bottom - height);
    element.setAttribute("height", height);
    element.setAttribute("viewBox", `-30 ${bottom - height} 60 ${height}`);
  };
  /** @param {number} share Of the sand, in the upper bulb. The bulbs narrow like cones. */
  const pour = (share) => {
    const level = Math.min(1, share) ** 0.6;
    band(upper, 0, 0.9 * BULB_HEIGHT * level);
    band(lower, BULB_HEIGHT + 2, 0.75 * BULB_HEIGHT * (1 - level));
  };
  return { art, pour, stream };
}

export class Hourglass {
  #glass = drawHourglass();
  #time = html("strong", { role: "timer" });
  #note = html("span");
  #ticker = setInterval(() => this.#tick(), TICK_MS);
  #view;
  #now;

  /** @param {() => number} now */
  constructor(now) {
    this.#now = now;
    this.element = html(
      "div",
      { class: "magic-maze-sand" },
      svg("svg", { viewBox: "-31 -47 62 94", "aria-hidden": "true" }, this.#glass.art),
      html("div", {}, this.#time, this.#note),
    );
  }

  /**
   * @param {any} view
   * @param {number} turnMs How long to take over turning it; 0 if it was not turned.
   */
  show(view, turnMs) {
    this.#view = view;
    this.#tick();
    const turning = { rotate: ["-180deg", "0deg"] };
    if (turnMs) this.#glass.art.animate(turning, { duration: turnMs, easing: "ease-in-out" });
  }

  destroy() {
    clearInterval(this.#ticker);
  }

  #tick() {
    if (!this.#view) return;
    const { sand, sheet, phase, flips } = this.#view;
    const nowMs = sheet ? sand.started_ms + sheet.time_ms : this.#now();
    const leftMs = sand.deadline_ms === null ? sand.full_ms : Math.max(0, sand.deadline_ms - nowMs);
    const running = phase === "running";
    if (allowsMotion()) this.#glass.stream.setAttribute("stroke-dashoffset", (leftMs / 60) % 55);
    const shownMs = Math.ceil(leftMs / 1000) * 1000;
    const time = clock(shownMs);
    const note = running
      ? say("flip-gives", { sand_ms: Math.max(0, sand.full_ms - shownMs) })
      : say(sheet ? "flips-made" : "sand-waits", { flips });
    if (time === this.#time.textContent && note === this.#note.textContent) return;
    this.#time.textContent = time;
    this.#time.style.setProperty("--characters", time.length);
    this.#note.textContent = note;
    this.#glass.pour(leftMs / sand.full_ms);
    this.element.classList.toggle("magic-maze-running", running && leftMs > 0);
    this.element.classList.toggle("magic-maze-low", running && leftMs <= LOW_MS);
  }
}
