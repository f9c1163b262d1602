// Line icons on a grid of 24, in the current colour.

import { svg } from "/static/lib/dom.js";

/** @type {Record<string, [stroked: string, filled?: string]>} */
const ICONS = {
  sword: ["M5.5 12l6.5 6.5M8.5 15.5 4 20", "M20 4l-.5 3.7-8.7 8.2-2.7-2.7 8.2-8.7z"],
  potion: ["M9 3h6M10 3v5.6a6.4 6.4 0 1 0 4 0V3", "M5.7 14.5h12.6a6.3 6.3 0 0 1-12.6 0z"],
  bow: ["M8 3c10 3 10 15 0 18zM3 12h16", "M19 10l3 2-3 2z"],
  axe: [
    "M4.5 20.5 15 8",
    "M13.5 9.5C11.5 8 9.5 7.5 7.5 8 8 5 10.5 3 13.5 3 13 5 13.5 7 14.5 8.5 16.5 9.5 18.5 9.5 20.5 8.5 21 12 19 15 16 16 16 13.5 15 11 13.5 9.5z",
  ],
  north: ["", "M12 4l7 8h-5v8h-4v-8H5z"],
  east: ["", "M20 12l-8 7v-5H4v-4h8V5z"],
  south: ["", "M12 20l7-8h-5V4h-4v8H5z"],
  west: ["", "M4 12l8 7v-5h8v-4h-8V5z"],
  vortex: [
    "M12 12a2 2 0 0 1 4 0 4 4 0 0 1-8.5 0 6.5 6.5 0 0 1 13 0 8.7 8.7 0 0 1-17.4 0c0-3.5 1.7-6.5 4.4-8.3",
  ],
  explore: ["M10 3.5a6.5 6.5 0 1 0 .01 0zM15 15l6 6"],
  escalator: [
    "M4.5 21h4L18 11.5h1.5a2.25 2.25 0 0 0 0-4.5H16l-9.5 9.5h-2a2.25 2.25 0 0 0 0 4.5zM9 8.5V13",
    "M9 3.2a.9.9 0 1 0 .01 0z",
  ],
  timer: [
    "M6 3h12M6 21h12M7.5 3c0 6 4.5 6 4.5 9s-4.5 3-4.5 9M16.5 3c0 6-4.5 6-4.5 9s4.5 3 4.5 9",
    "M9 20l3-2.5 3 2.5z",
  ],
  ball: ["M12 3a7 7 0 1 0 .01 0zM8.5 9.5A3.5 3.5 0 0 1 12 6.5", "M8.5 18h7l1.5 3H7z"],
  camera: ["M9 14l-1.5 4H3M3 15v6M20.5 11.5l-1 3", "M5.5 4.5l12 4.5-2.2 6-12-4.5z"],
  exit: ["M13 7V4H4v16h9v-3M9 12h12M17.5 8.5 21 12l-3.5 3.5"],
  loot: ["M9 7 7.5 3h9L15 7", "M9 8h6c3 2.5 5 6 5 9 0 3-2 4-8 4s-8-1-8-4c0-3 2-6.5 5-9z"],
  pawn: [
    "",
    "M12 3.5a3 3 0 0 0-1.5 5.6C10.5 14 9 17 6.5 20.5h11C15 17 13.5 14 13.5 9.1A3 3 0 0 0 12 3.5z",
  ],
  stare: ["M2 12c5-8.5 15-8.5 20 0-5 8.5-15 8.5-20 0z", "M12 9.7a2.3 2.3 0 1 0 .01 0z"],
  talk: ["M5 4h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-7l-5 4.5V16H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z"],
  silence: [
    "M9 4h10a2 2 0 0 1 2 2v8a2 2 0 0 1-1 1.7M15 16h-3l-5 4.5V16H5a2 2 0 0 1-2-2V6M3 2.5 21 21",
  ],
  point: [
    "M12 21.5C7.5 16.5 5.5 13 5.5 9.5a6.5 6.5 0 0 1 13 0c0 3.5-2 7-6.5 12z",
    "M12 8.2a1.3 1.3 0 1 0 .01 0z",
  ],
  yes: ["M4 13l5 5L20 6"],
  no: ["M5.5 5.5l13 13M18.5 5.5l-13 13"],
  wait: ["", "M7 5h2v14H7zM15 5h2v14h-2z"],
  hurry: ["M5 5l7 7-7 7M13 5l7 7-7 7"],
  shrug: ["M7.5 8a4.5 4.5 0 1 1 7 3.7c-1.5 1-2.5 1.7-2.5 3.8M12 20v.2"],
  pass: ["M4 9h15M15.5 5l4 4-4 4M20 16H6M9 13l-3.5 3L9 19.5"],
  tile: ["M4 4h16v16H4zM4 12h5M12 4v8h4M12 20v-4"],
  discard: ["M4 6.5h16M9 6V3.5h6V6M6 7l1 13.5h10L18 7M10 11v6M14 11v6"],
  "zoom-in": ["M5 12h14M12 5v14"],
  "zoom-out": ["M5 12h14"],
  fit: ["M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"],
};

/**
 * An icon to put inside a drawing, centred on the origin.
 * @param {string} name
 * @param {number} size
 * @param {string} [colour]
 */
export function glyph(name, size, colour) {
  const [stroked, filled] = ICONS[name];
  return svg(
    "g",
    {
      transform: `scale(${size / 24}) translate(-12 -12)`,
      color: colour,
      stroke: "currentColor",
      "stroke-width": 2.2,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    },
    stroked && svg("path", { d: stroked, fill: "none" }),
    filled && svg("path", { d: filled, fill: "currentColor" }),
  );
}

/**
 * A decorative square picture of art that is centred on the origin.
 * @param {number} size The side of the square, in the art's units.
 * @param {...import("/static/lib/dom.js").Child} art
 */
export function picture(size, ...art) {
  const viewBox = `${-size / 2} ${-size / 2} ${size} ${size}`;
  return svg("svg", { viewBox, class: "magic-maze-icon", "aria-hidden": "true" }, art);
}

/** @param {string} name */
export function icon(name) {
  return picture(24, glyph(name, 24));
}
