// Every page. To add one, write pages/NAME.js, which exports `render`, and pages/NAME.css.

import { catalogue } from "./lib/language.js";

/**
 * @typedef {object} Route
 * @property {RegExp} path Its groups follow the main element as the arguments of `render`.
 * @property {string} page
 * @property {boolean} [bare] Without the header, and without anyone's identity.
 * @property {boolean} [onAir] Part of a broadcast, on which no trouble may show.
 * @property {boolean} [standalone] Served by the command line's viewer, so it has no navigation.
 * @property {{href: string, label: string, roles?: string[]}} [link] In the header, for these roles.
 */

const text = catalogue.navigation;

/** @type {Route[]} */
export const ROUTES = [
  { path: /^\/$/, page: "lobby", link: { href: "/", label: text.lobby } },
  { path: /^\/find$/, page: "players/find", link: { href: "/find", label: text.find } },
  { path: /^\/ratings$/, page: "players/ratings", link: { href: "/ratings", label: text.ratings } },
  {
    path: /^\/(?:me|p\/([\w-]+))$/,
    page: "players/profile",
    link: { href: "/me", label: text.own, roles: ["ROLE_MEMBER", "ROLE_ARBITER", "ROLE_CASTER"] },
  },
  { path: /^\/how\/([\w-]+)$/, page: "how" },
  { path: /^\/m\/([\w-]+)$/, page: "table" },
  { path: /^\/replay\/([\w-]+)$/, page: "replay" },
  { path: /^\/compare\/([\w-]+)\/([\w-]+)$/, page: "compare" },
  { path: /^\/file\/([\w-]+)$/, page: "file", standalone: true },
  {
    path: /^\/overlay\/([\w-]+)(?:\/(board|names|clocks))?$/,
    page: "overlay",
    bare: true,
    onAir: true,
  },
  {
    path: /^\/tournaments$/,
    page: "tournaments/public/list",
    link: { href: "/tournaments", label: text.tournaments },
  },
  { path: /^\/t\/(\w+)$/, page: "tournaments/public/overview" },
  { path: /^\/t\/(\w+)\/run$/, page: "tournaments/organizer/run" },
  { path: /^\/t\/(\w+)\/cards$/, page: "tournaments/organizer/cards" },
  { path: /^\/t\/(\w+)\/join$/, page: "tournaments/players/join" },
  { path: /^\/t\/(\w+)\/me$/, page: "tournaments/players/player" },
  { path: /^\/t\/(\w+)\/projector$/, page: "tournaments/screens/projector", bare: true },
  {
    path: /^\/t\/(\w+)\/overlay\/(pairings|bracket|standings|clock)$/,
    page: "tournaments/screens/overlay",
    bare: true,
    onAir: true,
  },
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
