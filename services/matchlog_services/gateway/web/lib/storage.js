// JSON values that outlast a page. A browser may forbid or fill its storage; the pages go on.

const PREFIX = "matchlog.";

/** @param {() => Storage} area */
function store(area) {
  return {
    /** @param {string} key @returns {any} Null if there is none. */
    get: (key) => attempt(() => JSON.parse(area().getItem(PREFIX + key)), null),
    /** @param {string} key @param {any} value @returns {boolean} Whether it was kept. */
    set: (key, value) =>
      attempt(() => {
        area().setItem(PREFIX + key, JSON.stringify(value));
        return true;
      }, false),
    /** @param {string} key */
    remove: (key) => attempt(() => area().removeItem(PREFIX + key), undefined),
    /** @returns {string[]} */
    keys: () =>
      attempt(() => Object.keys(area()), [])
        .filter((key) => key.startsWith(PREFIX))
        .map((key) => key.slice(PREFIX.length)),
  };
}

/** @template T @param {() => T} work @param {T} otherwise @returns {T} */
function attempt(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

export const deviceStore = store(() => localStorage);
export const tabStore = store(() => sessionStorage);
