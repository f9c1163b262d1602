// Every page. To add one, write pages/NAME.js, which exports `render`, and pages/NAME.css.

import { translate } from "./lib/language.js";

/**
 * @typedef {object} Route
 * @property {RegExp} path Its groups follow the main element as the arguments of `render`.
 * @property {string} page
 * @property {boolean} [bare] Without the header, and without anyone's identity.
 * @property {{href: string, label: string, roles?: string[]}} [link] In the header, for these roles.
 */

const text = translate({
  lobby: ["Play", "플레이"],
  control: ["Broadcast", "중계"],
  organizer: ["Organize", "운영"],
});

/** @type {Route[]} */
export const ROUTES = [
  { path: /^\/$/, page: "lobby", link: { href: "/", label: text.lobby } },
  { path: /^\/how\/([\w-]+)$/, page: "how" },
  { path: /^\/m\/([\w-]+)$/, page: "table" },
  { path: /^\/replay\/([\w-]+)$/, page: "replay" },
  { path: /^\/overlay\/([\w-]+)(?:\/(board|names|clocks))?$/, page: "overlay", bare: true },
  {
    path: /^\/control$/,
    page: "control",
    link: { href: "/control", label: text.control, roles: ["ROLE_CASTER", "ROLE_ORGANIZER"] },
  },
  {
    path: /^\/organizer$/,
    page: "organizer",
    link: { href: "/organizer", label: text.organizer, roles: ["ROLE_ORGANIZER"] },
  },
  { path: /^\/login$/, page: "login" },
];
