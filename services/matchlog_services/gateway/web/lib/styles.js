import { html } from "./dom.js";

/**
 * Resolves once a style sheet applies, or has failed: a plain page is better than none.
 * @param {string} href
 * @returns {Promise<unknown>}
 */
export function loadStyles(href) {
  return new Promise((done) => {
    document.head.append(html("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  });
}
