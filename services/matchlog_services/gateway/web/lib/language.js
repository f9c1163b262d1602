import { deviceStore } from "./storage.js";

/** @type {import("./board-contract.js").Language[]} */
const LANGUAGES = ["en", "ko"];

const wishes = [
  new URLSearchParams(location.search).get("lang"),
  deviceStore.get("language"),
  ...navigator.languages.map((tag) => tag.slice(0, 2)),
];

/** @type {import("./board-contract.js").Language} */
export const language = wishes.find((wish) => LANGUAGES.includes(wish)) ?? "en";

/**
 * Picks the page's language out of pairs of English and Korean, each a string or a function.
 * @template {Record<string, [any, any]>} T
 * @param {T} pairs
 * @returns {{[Key in keyof T]: T[Key][0]}}
 */
export function translate(pairs) {
  const column = LANGUAGES.indexOf(language);
  return Object.fromEntries(Object.entries(pairs).map(([key, pair]) => [key, pair[column]]));
}

/** @param {import("./board-contract.js").Language} chosen */
export function switchLanguage(chosen) {
  const address = new URL(location.href);
  if (deviceStore.set("language", chosen)) address.searchParams.delete("lang");
  else address.searchParams.set("lang", chosen);
  history.replaceState(null, "", address);
  location.reload();
}
