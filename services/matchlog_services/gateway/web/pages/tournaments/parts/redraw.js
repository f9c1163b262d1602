// Redraws only what has changed, so that an update does not replace a button as it is pressed.

const CONTROLS = "a, button, input, select, summary";

/**
 * Keeps an element's children in step with a list of plain data.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => Element} draw It is called again only for an item that has changed.
 * @returns {(items: T[]) => void}
 */
export function syncList(parent, draw) {
  /** @type {Map<string, Element>} */
  let drawn = new Map();
  return (items) => {
    const wanted = new Map();
    for (const item of items) {
      const key = JSON.stringify(item);
      wanted.set(key, drawn.get(key) ?? draw(item));
    }
    keepingFocus(parent, () => {
      for (const [key, child] of drawn) if (!wanted.has(key)) child.remove();
      let next = parent.firstElementChild;
      for (const child of wanted.values()) {
        if (child === next) next = next.nextElementSibling;
        else parent.insertBefore(child, next);
      }
    });
    drawn = wanted;
  };
}

/**
 * `syncList` for one item, or none.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => Element} draw
 * @returns {(item: T | false | null | undefined) => void}
 */
export function syncItem(parent, draw) {
  const show = syncList(parent, draw);
  return (item) => show(item ? [item] : []);
}

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** If the focused row is redrawn, moves the focus to the control of the same name in the new row. */
function keepingFocus(parent, change) {
  const focused = document.activeElement;
  const place = [...parent.children].findIndex((child) => child.contains(focused));
  change();
  if (place < 0 || document.activeElement === focused) return;
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const controls = [...(parent.children[place]?.querySelectorAll(CONTROLS) ?? [])];
  controls.find((control) => nameOf(control) === nameOf(focused))?.focus({ preventScroll: true });
}
