// The match in words, with its chat.

import { fill, html } from "../lib/dom.js";
import { eventWords } from "../lib/event-words.js";
import { catalogue } from "../lib/language.js";

/** @typedef {import("../lib/updates.js").Update} Update */

const NEAR_END_PX = 40;
const CHAPTER_ENTRIES = 20;
/** While the slider is dragged, lines fly past too fast to read, and are costly to lay out. */
const SCROLL_GAP_MS = 150;
const KINDS = { "match/refused": "refused", "match/ruled": "ruling" };

const text = catalogue.story;

/**
 * One update's lines; none if its events have no words.
 * @param {import("../lib/games.js").Game} game
 * @param {Update} update
 * @param {(update: Update) => import("../lib/dom.js").Child} [chatExtra] Follows a chat line.
 * @returns {HTMLElement[]}
 */
export function storyLines(game, update, chatExtra) {
  return update.events.flatMap((event) => {
    const said = game.chat?.line(event);
    if (said) {
      const who = html("bdi", { class: "speaker" }, update.names[said.seat]);
      const words = html("span", {}, who, " ", html("bdi", {}, said.text));
      return html("div", { class: "line chat-line verbatim" }, words, chatExtra?.(update));
    }
    const words = eventWords(game, event, update.names);
    if (!words) return [];
    const kind = KINDS[event.code] ?? (event.heading ? "heading" : "");
    const startsWithName = update.names.some((name) => name && words.startsWith(name));
    const classes = ["line", kind, startsWithName && "verbatim"].filter(Boolean).join(" ");
    return html("div", { class: classes }, words);
  });
}

/**
 * A story that grows, and stays at its end unless the reader has scrolled back.
 * @param {import("../lib/games.js").Game} game
 * @param {(update: Update) => import("../lib/dom.js").Child} [chatExtra]
 */
export function liveStory(game, chatExtra) {
  const element = html("div", {
    class: "story",
    role: "log",
    "aria-label": text.story,
    tabindex: 0,
  });
  /** @type {Map<number, HTMLElement[]>} */
  const linesByUpdate = new Map();
  let [atEnd, followedTo] = [true, 0];
  const follow = () => {
    if (!atEnd) return;
    element.scrollTo(0, element.scrollHeight);
    followedTo = element.scrollTop;
  };
  element.addEventListener("scroll", () => {
    const { scrollHeight, scrollTop, clientHeight } = element;
    // The event for our own scroll comes late, when more lines may have been added.
    const ours = atEnd && scrollTop >= followedTo;
    atEnd = ours || scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  });
  new ResizeObserver(follow).observe(element);

  return {
    element,
    /** The number of the oldest update that it shows. */
    oldest: () => Math.min(...linesByUpdate.keys()),
    /** @param {Update} update */
    add(update) {
      linesByUpdate.set(update.number, storyLines(game, update, chatExtra));
      element.append(...linesByUpdate.get(update.number));
      follow();
    },
    /** Adds earlier updates, or redraws known ones. @param {Update[]} updates */
    merge(updates) {
      for (const update of updates)
        linesByUpdate.set(update.number, storyLines(game, update, chatExtra));
      const inOrder = [...linesByUpdate].sort(([one], [other]) => one - other);
      fill(
        element,
        inOrder.map(([, lines]) => lines),
      );
      follow();
    },
  };
}

/**
 * A whole match's story, in which a click goes to that entry. It is cut into chapters, so that the
 * browser lays out and paints only those in sight.
 * @param {import("../lib/games.js").Game} game
 * @param {(entry: number) => void} seek
 * @param {(update: Update) => import("../lib/dom.js").Child} [chatExtra]
 */
export function seekableStory(game, seek, chatExtra) {
  const attributes = { class: "story", role: "region", "aria-label": text.story, tabindex: 0 };
  const element = html("div", attributes);
  /** @type {{index: number, row: HTMLElement}[]} */
  let entries = [];
  /** @type {HTMLElement | undefined} */
  let current;
  /** @type {Element[]} The chapters around it, which must be laid out before scrolling there. */
  let near = [];
  let [scrolledAt, scrollTimer] = [-Infinity, 0];

  function scrollToCurrent() {
    const chapter = current.parentElement;
    for (const one of near) one.classList.remove("near");
    near = [chapter.previousElementSibling, chapter, chapter.nextElementSibling].filter(Boolean);
    for (const one of near) one.classList.add("near");
    const margin = Math.max(0, element.clientHeight - current.offsetHeight) / 2;
    element.scrollTo(0, current.offsetTop - margin);
    scrolledAt = performance.now();
  }

  /** @param {Update} update */
  function entry(update) {
    const lines = storyLines(game, update, chatExtra);
    const number = html("span", { class: "entry-number" }, update.index);
    const own = { class: "entry", onclick: () => seek(update.index) };
    const row = html("div", own, number, html("div", {}, lines));
    return lines.length > 0 ? { index: update.index, row } : [];
  }

  return {
    element,
    /** @param {Update[]} updates */
    show(updates) {
      entries = updates.flatMap(entry);
      element.replaceChildren();
      for (let start = 0; start < entries.length; start += CHAPTER_ENTRIES) {
        const rows = entries.slice(start, start + CHAPTER_ENTRIES).map(({ row }) => row);
        element.append(html("div", { class: "chapter" }, rows));
      }
    },
    /** @param {number} at */
    highlight(at) {
      current?.removeAttribute("aria-current");
      current = entries.findLast(({ index }) => index <= at)?.row;
      clearTimeout(scrollTimer);
      if (!current) return;
      current.setAttribute("aria-current", "true");
      const waitMs = scrolledAt + SCROLL_GAP_MS - performance.now();
      if (waitMs > 0) scrollTimer = setTimeout(scrollToCurrent, waitMs);
      else scrollToCurrent();
    },
  };
}
