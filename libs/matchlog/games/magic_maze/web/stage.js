// The window on the mall: its drawing, its buttons and its camera, and what a tap on it means.

import { html } from "/static/lib/dom.js";
import { Camera, distance, pixelOf, steerByPointer } from "./camera.js";
import { boxAround, FloorPlan, written } from "./geometry.js";
import { icon } from "./icons.js";
import { Mall } from "./mall.js";
import { Targets } from "./targets.js";
import { say } from "./words.js";

/** @typedef {import("./offers.js").Offer} Offer */
/** @typedef {import("./geometry.js").Spot} Spot */

/** The least size of a cell while a hero is picked. */
const TAPPABLE_PX = { finger: 32, mouse: 17 };
const NARROW_PX = 480;
const FINGER_REACH_PX = 22;
const CAMERA_MS = 300;
export const ZOOM_STEP = 1.3;

export const allowsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Stage {
  camera = new Camera(() => this.#project());
  #mall = new Mall();
  #resizing = new ResizeObserver(() => this.#resize());
  #whereabouts = html("p", { class: "visually-hidden" });
  #view;
  #plan;
  #fit;
  /** @type {string | null} */
  #picked = null;
  /** @type {Offer[]} */
  #offers = [];

  /**
   * @param {{take: (offer: Offer) => void, tap: (hero?: string, spot?: Spot) => void} | null} input
   *   Null for a stage that is only looked at.
   */
  constructor(input) {
    this.targets = new Targets((offer) => input.take(offer));
    this.element = html(
      "div",
      { class: "magic-maze-window", role: "group", "aria-label": say("mall") },
      this.#mall.element,
      this.#whereabouts,
      this.targets.element,
    );
    const button = (name, onclick) =>
      html(
        "button",
        { type: "button", "aria-label": say(name), title: say(name), onclick },
        icon(name),
      );
    this.#fit = button("fit", () => this.resumeFraming());
    this.controls = html(
      "div",
      { class: "magic-maze-zoom" },
      button("zoom-out", () => this.camera.zoom(1 / ZOOM_STEP)),
      button("zoom-in", () => this.camera.zoom(ZOOM_STEP)),
      this.#fit,
    );
    this.#resizing.observe(this.element);
    if (!input) return;
    this.element.tabIndex = 0;
    steerByPointer(this.camera, this.element);
    this.#mall.element.addEventListener("click", (event) => {
      const point = this.camera.toWorld(pixelOf(event, this.element));
      if (this.#plan) input.tap(this.#heroNear(point), this.#plan.spotAt(point));
    });
  }

  /**
   * @param {any} view
   * @param {import("/static/lib/board-contract.js").GameEvent[]} events
   * @param {number} glideMs
   */
  show(view, events, glideMs) {
    this.#view = view;
    this.#plan = new FloorPlan(view.tiles, this.camera.height > this.camera.width);
    this.#mall.show(view, this.#plan, events, glideMs);
    this.#whereabouts.textContent = view.heroes
      .map(({ colour, at, out }) =>
        say(out ? "hero-out" : "hero-at", { hero: colour, at: at && written(at) }),
      )
      .join(" ");
  }

  /**
   * @param {string | null} picked
   * @param {Offer[]} offers
   * @param {boolean} glide Whether the camera may take its time.
   */
  offer(picked, offers, glide) {
    const newlyPicked = picked && picked !== this.#picked;
    [this.#picked, this.#offers] = [picked, offers];
    this.#mall.highlight(picked);
    const hadFocus = this.element.contains(document.activeElement);
    this.targets.show(offers, this.#plan);
    if (hadFocus && !this.element.contains(document.activeElement)) this.focus();
    const durationMs = glide && allowsMotion() ? CAMERA_MS : 0;
    const closeUp = this.#closeUp();
    this.camera.follow(this.#plan.box, closeUp, durationMs);
    if (newlyPicked && this.camera.steered) this.camera.reveal(closeUp.box, durationMs);
  }

  /** Lets the camera keep the mall in view again. */
  resumeFraming() {
    this.camera.steered = false;
    if (this.#view) this.offer(this.#picked, this.#offers, true);
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  /** The cell in the middle of the window, if a tile lies there. */
  middleSpot() {
    const { width, height } = this.camera;
    return this.#plan.spotAt(this.camera.toWorld({ x: width / 2, y: height / 2 }));
  }

  destroy() {
    this.#resizing.disconnect();
    this.camera.stop();
  }

  #closeUp() {
    const at = this.#view.heroes.find(({ colour }) => colour === this.#picked)?.at;
    if (!at) return null;
    const near = this.#offers.filter(
      ({ hero, kind }) => hero === this.#picked && kind !== "vortex",
    );
    const points = [at, ...near.map(({ spot }) => spot)].map((spot) => this.#plan.centre(spot));
    const byFinger = this.camera.width < NARROW_PX || matchMedia("(pointer: coarse)").matches;
    return { box: boxAround(points, 2.5), cellPx: TAPPABLE_PX[byFinger ? "finger" : "mouse"] };
  }

  #heroNear(point) {
    const reach = Math.max(0.65, FINGER_REACH_PX / this.camera.cellPx);
    return this.#view.heroes
      .filter(({ out }) => !out)
      .map(({ colour, at }) => ({ colour, away: distance(point, this.#plan.centre(at)) }))
      .sort((one, other) => one.away - other.away)
      .find(({ away }) => away <= reach)?.colour;
  }

  #resize() {
    this.camera.width = this.element.clientWidth;
    this.camera.height = this.element.clientHeight;
    if (!this.#view) return;
    this.show(this.#view, [], 0);
    this.offer(this.#picked, this.#offers, false);
  }

  #project() {
    this.#mall.project(this.camera);
    this.targets.project(this.camera);
    this.#fit.classList.toggle("magic-maze-lit", this.camera.steered);
    this.element.setAttribute("aria-busy", this.camera.moving || !this.camera.width);
  }
}
