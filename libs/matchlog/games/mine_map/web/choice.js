// Turns the server's legal actions into taps on things, and follows a player through them.
//
// A thing has a key, such as "gem 12 ruby" or "support thief", and each action is a short path of
// keys. Whatever continues a path can be tapped, so no rule is needed here. An action is sent as
// soon as it is the only one left; where several share the taps so far, the prompt offers them.

/** @typedef {{key: string, id: string}} Tap The id tells apart two gems of a kind on one card. */

/** The support card that one taps for each free ability. @type {Record<string, string>} */
export const FREE_ABILITIES = {
  withdraw: "storehouse",
  pilfer: "thief",
  repeat: "double-bonus",
  shift: "nimble-hands",
};

/**
 * @param {string} action
 * @returns {{verb: string, parts: string[][]}} The words after the verb, divided at commas.
 */
export function read(action) {
  const [verb] = action.split(" ");
  const parts = action.slice(verb.length).split(",");
  return { verb, parts: parts.map((part) => part.trim().split(" ")) };
}

/**
 * @param {string} action
 * @param {boolean} asked Whether it answers a question, which has then named the card to use.
 * @returns {string[][]}
 */
function pathsOf(action, asked) {
  const { verb, parts } = read(action);
  const [first, second, third] = parts[0];
  const ability = asked ? [] : [`support ${FREE_ABILITIES[verb]}`];
  const eitherOrder = (/** @type {string[]} */ keys) => [keys, [...keys].reverse()];
  switch (verb) {
    case "dig":
    case "destroy":
      return eitherOrder(parts.map(([card, gem]) => `gem ${card} ${gem}`));
    case "sell":
      return eitherOrder(parts.map(([gem]) => `hand ${gem}`));
    case "buy":
      return [[`support ${first}`]];
    case "refresh":
      return [["refresh"]];
    case "withdraw":
    case "pilfer":
      return [ability];
    case "repeat":
      return [[...ability, `card ${first}`]];
    case "shift":
      return [[...ability, `gem ${first} ${second}`, `card ${third}`]];
    case "choose":
      if (first === "split") return [];
      if (!second) return [[`support ${first}`]];
      return [[third ? `gem ${second} ${third}` : `${first} ${second}`]];
    default:
      return [[]];
  }
}

export class Choice {
  /** @type {Tap[]} */
  taps = [];

  /**
   * @param {string[]} actions
   * @param {boolean} asked
   */
  constructor(actions, asked) {
    this.actions = actions;
    this.paths = actions.flatMap((action) =>
      pathsOf(action, asked).map((keys) => ({ action, keys })),
    );
  }

  /** The keys that may be tapped next. */
  get next() {
    return this.#after(this.taps);
  }

  /** The actions that the taps so far are enough for. */
  get ready() {
    const whole = this.#along(this.taps).filter(({ keys }) => keys.length === this.taps.length);
    return [...new Set(whole.map(({ action }) => action))];
  }

  /** The action that the taps have come down to, if they leave nothing to choose. */
  get only() {
    return this.next.size === 0 && this.ready.length === 1 ? this.ready[0] : null;
  }

  has(/** @type {string} */ id) {
    return this.taps.some((tap) => tap.id === id);
  }

  /**
   * A tap adds a thing, takes it back, or takes the place of the last one.
   * @param {Tap} tap
   * @returns {"added" | "changed" | "nothing"}
   */
  tap(tap) {
    const earlier = this.taps.slice(0, -1);
    if (this.has(tap.id)) {
      this.taps = this.taps.slice(
        0,
        this.taps.findIndex(({ id }) => id === tap.id),
      );
    } else if (this.next.has(tap.key)) {
      this.taps = [...this.taps, tap];
      return "added";
    } else if (this.#after(earlier).has(tap.key)) {
      this.taps = [...earlier, tap];
    } else {
      return "nothing";
    }
    return "changed";
  }

  #along(/** @type {Tap[]} */ taps) {
    return this.paths.filter(({ keys }) => taps.every(({ key }, index) => keys[index] === key));
  }

  #after(/** @type {Tap[]} */ taps) {
    return new Set(this.#along(taps).flatMap(({ keys }) => keys[taps.length] ?? []));
  }
}
