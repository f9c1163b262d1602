import { fill } from "/static/lib/dom.js";

/**
 * Refills an element only when the facts that it shows have changed. Updates come several times a
 * second, and a button that is replaced between press and release loses its click.
 * @param {Element} element
 * @returns {(facts: unknown, draw: () => import("/static/lib/dom.js").Child) => void}
 */
export function redrawer(element) {
  let shown;
  return (facts, draw) => {
    const key = JSON.stringify(facts);
    if (key === shown) return;
    shown = key;
    fill(element, draw());
  };
}
