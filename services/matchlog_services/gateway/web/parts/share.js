// Links for other devices, with their QR codes.

import { call } from "../lib/api.js";
import { html, svg } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { button, input } from "./controls.js";

const QUIET_ZONE = 4;
const COPIED_MS = 2000;

const text = catalogue.share;

/** @type {Promise<{publicUrl: string}> | undefined} */
let site;

/** @param {string} path @returns {Promise<string>} The address at which others reach a page. */
export async function publicLink(path) {
  site ??= call("GatewayService/GetSite");
  return ((await site).publicUrl || location.origin).replace(/\/$/, "") + path;
}

/** @param {string} link @param {string} [label] */
export function copyableLink(link, label = text.link) {
  const shown = input({ readonly: true, value: link, "aria-label": label });
  shown.addEventListener("focus", () => shown.select());
  const copy = button(text.copy, () => {
    shown.select();
    // The clipboard API is withheld on plain http. If this fails too, the link is left selected.
    if (!document.execCommand("copy")) return;
    copy.textContent = text.copied;
    setTimeout(() => copy.replaceChildren(text.copy), COPIED_MS);
  });
  return html("div", { class: "copyable" }, shown, copy);
}

/** A page's link and QR code. @param {string} path */
export async function shareCard(path) {
  const link = await publicLink(path);
  const { rows } = await call("GatewayService/GetQrCode", { text: link });
  return html(
    "div",
    { class: "share stack" },
    qrCode(rows),
    copyableLink(link),
    localWarning(link),
  );
}

/** Says so if no other device can open a link. @param {string} link */
export function localWarning(link) {
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
  return local && html("small", {}, text.local);
}

/** @param {string[]} rows */
export function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  const squares = rows.flatMap((row, y) =>
    [...row].map((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const attributes = { class: "qr-code", viewBox, role: "img", "aria-label": text.code };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}
