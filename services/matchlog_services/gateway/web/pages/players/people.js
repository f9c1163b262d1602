// A person's name, and the tag of a provisional rating.

import { html } from "../../lib/dom.js";
import { catalogue } from "../../lib/language.js";

const SETTLED_MATCHES = 10;

const text = catalogue.people;

/** @param {any} person */
export function personName({ name, bot }) {
  return [html("bdi", {}, name), bot && [" ", html("span", { class: "tag" }, text.bot)]];
}

/** @param {any} rating A PlayerRating. */
export function provisionalTag({ matches }) {
  return matches < SETTLED_MATCHES && html("span", { class: "tag delay" }, text.provisional);
}
