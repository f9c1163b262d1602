// The buttons that lie on the mall: where the picked hero can go, and what can be laid or removed.

import { html } from "/static/lib/dom.js";
import { distance } from "./camera.js";
import { written } from "./geometry.js";
import { HEROES } from "./heroes.js";
import { icon } from "./icons.js";
import { say } from "./words.js";

/** @typedef {import("./offers.js").Offer} Offer */

const EDGE_PX = 20;
const APART_PX = 36;

export class Targets {
  element = html("div", { class: "magic-maze-targets" });
  /** @type {Map<string, {button: HTMLElement, point: import("./geometry.js").Point}>} By action. */
  #shown = new Map();
  #take;

  /** @param {(offer: Offer) => void} take */
  constructor(take) {
    this.#take = take;
  }

  /**
   * @param {Offer[]} offers
   * @param {import("./geometry.js").FloorPlan} plan
   */
  show(offers, plan) {
    const before = this.#shown;
    this.#shown = new Map();
    for (const offer of offers) {
      const button = before.get(offer.action)?.button ?? this.#add(offer);
      before.delete(offer.action);
      this.#shown.set(offer.action, { button, point: plan.centre(offer.spot) });
    }
    for (const { button } of before.values()) button.remove();
  }

  /**
   * Puts each button on its cell. One whose cell is off the screen waits at the nearest free place
   * on the edge, so that even a far vortex is one tap away.
   * @param {import("./camera.js").Camera} camera
   */
  project(camera) {
    this.element.style.setProperty("--cell", `${camera.cellPx}px`);
    const places = [...this.#shown.values()].map(({ button, point }) => {
      const pixel = camera.toScreen(point);
      const afar = distance(pixel, inside(camera, pixel, camera.cellPx / 4)) > 0;
      return { button, pixel, afar };
    });
    const taken = places.filter(({ afar }) => !afar).map(({ pixel }) => pixel);
    for (const { button, pixel, afar } of places) {
      const { x, y } = afar ? claimEdge(camera, pixel, taken) : pixel;
      button.classList.toggle("magic-maze-afar", afar);
      button.style.setProperty("translate", `${x}px ${y}px`);
    }
  }

  /** @param {string} kind Moves the focus to the next button of this kind. */
  focusNext(kind) {
    const buttons = [...this.element.querySelectorAll(`[data-kind="${kind}"]`)];
    buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length]?.focus();
  }

  #add(offer) {
    const { kind, hero, spot, action } = offer;
    const values = { ...offer, direction: kind, at: written(spot) };
    const label = say(offer.distance ? "offer-move" : `offer-${kind}`, values);
    const button = html(
      "button",
      {
        type: "button",
        class: "magic-maze-target",
        "data-kind": kind,
        "data-action": action,
        "aria-label": label,
        title: label,
        style: { "--hero": HEROES[hero ?? "purple"].fill },
        onclick: () => this.#take(offer),
      },
      icon(kind === "conjure" ? "ball" : kind),
    );
    this.element.append(button);
    return button;
  }
}

function inside({ width, height }, { x, y }, margin) {
  return {
    x: Math.min(width - margin, Math.max(margin, x)),
    y: Math.min(height - margin, Math.max(margin, y)),
  };
}

function claimEdge(camera, pixel, taken) {
  const nearest = inside(camera, pixel, EDGE_PX);
  const along = nearest.x === pixel.x ? "x" : "y";
  const places = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6].map((steps) =>
    inside(camera, { ...nearest, [along]: nearest[along] + steps * APART_PX }, EDGE_PX),
  );
  const isFree = (place) => taken.every((other) => distance(place, other) >= APART_PX - 1);
  taken.push(places.find(isFree) ?? nearest);
  return taken.at(-1);
}
