import { svg } from "../lib/dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const EYE = `M2 12q4-7 10-7t10 7q-4 7-10 7T2 12${circle(12, 12, 2.5)}`;
const SPEAKER = "M3 9.5v5h4l5 4.5V5L7 9.5z";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  bot: "M5 9h14v11H5zM12 9V5M10.5 4h3M9 13v1M15 13v1M10 17h4M2 13v3M22 13v3",
  check: "M4 13l5 5L20 7",
  clock: `${circle(12, 12, 9)}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  eye: EYE,
  eyeShut: `${EYE}M4 21L20 3`,
  first: "M18 5l-7 7 7 7M6 5v14",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  fork: `${circle(6, 5, 2)}${circle(6, 19, 2)}${circle(18, 7, 2)}M6 7v10M18 9q0 5-12 6`,
  forward: "M9 5l7 7-7 7",
  help: `${circle(12, 12, 9)}M9.5 9.5q.5-2.5 2.5-2.5c3 0 3.5 3.5 0 5v1.5M12 17h.01`,
  last: "M6 5l7 7-7 7M18 5v14",
  link: "M9 15l6-6M11 6l1-1a4.9 4.9 0 0 1 7 7l-1 1M13 18l-1 1a4.9 4.9 0 0 1-7-7l1-1",
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  pause: "M8 5v14M16 5v14",
  person: `${circle(12, 8, 4)}M4 21q1-6 8-6t8 6`,
  play: "M7 4.5v15L19.5 12z",
  send: "M4 12h15M13 6l6 6-6 6",
  sound: `${SPEAKER}M15.5 9q2 3 0 6M18.5 6q4.5 6 0 12`,
  theme: `${circle(12, 12, 9)}M12 3v18M12 8l3.5-3.5M12 13l6.5-6.5M12 18l8.5-8.5`,
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  warning: "M12 3.5L2.5 20h19zM12 10v4M12 17h.01",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
