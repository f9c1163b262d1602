// The page's language, and the catalogues that hold its words. CONTRIBUTING.md says how to add one.
//
// A catalogue of strings is a module whose default export is an object of strings, functions that
// return strings, and more such objects. What a language lacks is shown in English. A catalogue
// must not import this module, which waits for it.
//
//   catalogue.lobby.title                          from locales/LANG/pages.js
//   await loadCatalogue("tournaments")             from locales/LANG/tournaments.js
//   await loadCatalogue("board", "/games/volt")    from that game's web/locales/LANG/board.js
//
// The server sends its own text in English, with a code and values. `localize` looks the code up in
// /locales/LANG.json, and in web/locales/LANG/server.json of each game that is loaded. Their
// templates have `{name}` for a value, and may give a list its separator, as in `{names: / }`.

import { LANGUAGES } from "../locales/languages.js";
import { deviceStore, tabStore } from "./storage.js";

/** @typedef {{code: string, values: Record<string, Value>, english: string}} CodedText */
/** @typedef {CodedText | string | number | Value[]} Value */

const ENGLISH = "en";

// A language in the address lasts for the tab, so that it carries on to the next page.
const inAddress = new URLSearchParams(location.search).get("lang");
if (inAddress) tabStore.set("language", inAddress);

const preferred = [
  inAddress,
  tabStore.get("language"),
  deviceStore.get("language"),
  ...navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]),
];

/** @type {string} */
export const language = preferred.find((tag) => Object.hasOwn(LANGUAGES, tag)) ?? ENGLISH;

/** @type {Map<string, string>} The server's templates, by code. */
const templates = new Map();

/** @type {[typeof import("../locales/en/pages.js").default]} */
export const [catalogue] = await Promise.all([
  loadCatalogue("pages"),
  loadTemplates(`/locales/${language}.json`),
]);

/**
 * @param {string} name
 * @param {string} [folder] The address of the folder that holds locales/.
 * @returns {Promise<any>}
 */
export async function loadCatalogue(name, folder = "/static") {
  const load = (tag) => import(`${folder}/locales/${tag}/${name}.js`);
  const [english, own] = await Promise.all([load(ENGLISH), load(language).catch(() => null)]);
  return withFallback(own?.default, english.default);
}

/** @param {any} own @param {any} english */
function withFallback(own, english) {
  if (own?.constructor !== Object) return own ?? english;
  const entries = Object.entries(own).map(([key, one]) => [key, withFallback(one, english?.[key])]);
  return { ...english, ...Object.fromEntries(entries) };
}

/** Adds a JSON catalogue to those that `localize` uses. @param {string} address */
export async function loadTemplates(address) {
  if (language === ENGLISH) return;
  const found = await fetch(address)
    .then((response) => response.json())
    .catch(() => ({}));
  for (const [code, template] of Object.entries(found)) templates.set(code, template);
}

/**
 * The server's text in the page's language. A plain string or number is returned as text.
 * @param {Value} value
 * @param {string} [separator] Between the items of a list.
 * @returns {string}
 */
export function localize(value, separator) {
  if (Array.isArray(value)) {
    const items = value.map((item) => localize(item));
    return separator ? items.join(separator) : catalogue.list(items);
  }
  if (!value?.code) return String(value ?? "");
  const fillIn = (_, name, between) => localize(value.values[name], between);
  return templates.get(value.code)?.replace(/\{(\w+)(?::([^}]*))?\}/g, fillIn) ?? value.english;
}

/** @param {string} chosen */
export function switchLanguage(chosen) {
  const address = new URL(location.href);
  tabStore.set("language", chosen);
  if (deviceStore.set("language", chosen)) address.searchParams.delete("lang");
  else address.searchParams.set("lang", chosen);
  history.replaceState(null, "", address);
  location.reload();
}
