// What a page says outside its own content: toasts, dialogs, and notices in place of a page.

import { ApiError } from "../lib/api.js";
import { onConnectivity } from "../lib/connectivity.js";
import { html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { button, hint, iconButton, linkButton, oneAtATime, submitButton } from "./controls.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const TOAST_MS = 5000;

const { messages: text, common } = catalogue;

const titles = { news: "", page: "" };

export const toasts = html("div", { class: "toasts", role: "status" });

/** Invalid input that the page itself finds. A dialog shows it like an error from the server. */
export class Mistake extends ApiError {
  /** @param {string} message */
  constructor(message) {
    super({ code: "INVALID_ARGUMENT", message });
  }
}

/** @param {string} words */
export function toast(words) {
  const shown = html("p", { class: "toast" }, words);
  toasts.replaceChildren(shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}

/** @param {string} title */
export function setTitle(title) {
  titles.page = title;
  showTitle();
}

/** Keeps some news in front of the tab's title, until it is set to "". @param {string} news */
export function flagTitle(news) {
  titles.news = news;
  showTitle();
}

function showTitle() {
  document.title = [titles.news, titles.page, "matchlog"].filter(Boolean).join(" · ");
}

/** @param {string} title @param {string} [detail] @param {Child} [actions] */
export function notice(title, detail, actions = linkButton(text.lobby, "/", "primary")) {
  setTitle(title);
  return html(
    "section",
    { class: "notice panel stack" },
    html("h1", {}, title),
    detail && hint(detail),
    html("div", { class: "row" }, actions),
  );
}

/** @param {string} title @param {...Child} content @returns {HTMLDialogElement} */
export function showDialog(title, ...content) {
  const close = iconButton("close", text.close, () => dialog.close());
  const dialog = html(
    "dialog",
    { class: "dialog", "aria-label": title, onclose: () => dialog.remove() },
    html("div", { class: "dialog-head" }, html("h2", {}, title), close),
    content,
  );
  // Boards listen for keys on the whole document, and must not play what is typed here.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks in a dialog, which stays open with all that was typed if `work` is refused.
 * @param {{title: string, content: Child, confirm: string, work?: () => unknown}} question
 * @returns {Promise<boolean>} Whether it was confirmed and done.
 */
export function ask({ title, content, confirm, work }) {
  const problem = html("p", { class: "problem", role: "alert" });
  const onsubmit = oneAtATime(async () => {
    // The dialog covers the page's own banner.
    const stopListening = onConnectivity((trouble) => {
      problem.textContent = trouble === "unsent" ? catalogue.frame.unsent : "";
    });
    try {
      await work?.();
      dialog.close("done");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problem.textContent = error.message;
    } finally {
      stopListening();
    }
  });
  const cancel = button(common.cancel, () => dialog.close());
  const buttons = html(
    "div",
    { class: "dialog-foot row end" },
    problem,
    cancel,
    submitButton(confirm),
  );
  const form = html("form", { class: "stack", onsubmit }, content, buttons);
  const dialog = showDialog(title, form);
  return new Promise((done) => {
    dialog.addEventListener("close", () => done(dialog.returnValue === "done"));
  });
}
