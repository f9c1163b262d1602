// What surrounds every page but an overlay: the header, its settings and the offline banner.

import { onConnectivity } from "../lib/connectivity.js";
import { fill, html } from "../lib/dom.js";
import { me, onIdentity, signOut } from "../lib/identity.js";
import { catalogue, language, switchLanguage } from "../lib/language.js";
import { isMuted, toggleMute } from "../lib/sound.js";
import { deviceStore } from "../lib/storage.js";
import { LANGUAGES } from "../locales/languages.js";
import { button, iconButton, menu, relabel } from "./controls.js";
import { icon } from "./icons.js";
import { acceptDroppedExports, chooseExport } from "./importing.js";
import { ask, toasts } from "./messages.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const text = catalogue.frame;

/** @param {HTMLElement} main @param {import("../routes.js").Route[]} routes */
export function drawFrame(main, routes) {
  const [links, account] = [html("nav"), html("span")];
  const showIdentity = () => {
    const shown = routes.filter(({ link }) => link && (link.roles?.includes(me.role) ?? true));
    fill(links, shown.length > 1 && shown.map(navLink));
    fill(account, me.person && accountButton());
  };
  showIdentity();
  onIdentity(showIdentity);

  const settings = [iconButton("upload", text.import, chooseExport), preferences(), account];
  surround(main, [html("a", { class: "brand", href: "/" }, brand()), links], settings);
  acceptDroppedExports();
}

/** The frame for the file viewer, which has no accounts or other pages. @param {HTMLElement} main */
export function drawStandaloneFrame(main) {
  surround(main, html("span", { class: "brand" }, brand()), preferences());
}

/** @param {HTMLElement} main @param {Child} start @param {Child} settings */
function surround(main, start, settings) {
  const end = html("div", { class: "site-settings" }, settings);
  document.body.classList.add("site");
  main.before(html("header", { class: "site-header" }, start, end), offlineBanner());
  main.after(toasts);
}

function brand() {
  const logo = html("img", { src: "/static/logo.svg", alt: "", width: 26, height: 26 });
  return [logo, html("span", {}, "matchlog")];
}

function preferences() {
  return [soundButton(), themeButton(), languageSwitch()];
}

/** @param {import("../routes.js").Route} route */
function navLink({ link: { href, label } }) {
  return html("a", { href, "aria-current": href === location.pathname && "page" }, label);
}

export function offlineBanner() {
  const banner = html("div", { class: "offline", role: "alert" });
  onConnectivity((trouble) => {
    document.documentElement.dataset.trouble = trouble ?? "";
    fill(banner, trouble && [icon("warning"), text[trouble]]);
  });
  return banner;
}

function soundButton() {
  const look = () => (isMuted() ? ["muted", text.unmute] : ["sound", text.mute]);
  const control = iconButton(...look(), () => {
    toggleMute();
    relabel(control, ...look());
  });
  return control;
}

function themeButton() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if (deviceStore.get("theme")) dataset.theme = deviceStore.get("theme");
  return iconButton("theme", text.theme, () => {
    dataset.theme = (dataset.theme ?? usual) === "dark" ? "light" : "dark";
    deviceStore.set("theme", dataset.theme);
  });
}

/** A button while there is only one other language, and otherwise a menu. */
function languageSwitch() {
  const choices = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }));
  if (choices.length > 2) {
    const onchange = ({ target }) => switchLanguage(target.value);
    return menu(choices, language, { "aria-label": text.language, onchange });
  }
  const { value, label } = choices.find((choice) => choice.value !== language);
  return button(html("span", { lang: value }, label), () => switchLanguage(value), "quiet");
}

function accountButton() {
  const { name } = me.person;
  const content = html("p", {}, text.signOutWarning);
  const question = { title: text.signedIn(name), content, confirm: text.signOut, work: signOut };
  const label = [icon("person"), html("span", { class: "account-name" }, name)];
  return button(label, () => ask(question), "quiet");
}
