// What a game's `web/board.js` exports, and what the pages give it. This file holds only types.
//
// A board holds no rules. It draws views, animates events, and offers the legal actions that the
// server sent. The pages around it draw the names, clocks, story, chat, result and resigning.
//
// A board keeps its strings in `web/locales/LANG/board.js`, and loads them with `loadCatalogue`
// (see language.js). It then needs no `Language`, and can have any language that the pages have.

/** @typedef {"en" | "ko"} Language The page's language if it is one of these, otherwise "en". */

/**
 * @typedef {object} GameEvent
 * @property {string} code The game's, or the platform's if it starts with "match/".
 * @property {Record<string, any>} values
 * @property {string} words In English.
 * @property {boolean} heading
 */

/**
 * @typedef {object} Update
 * @property {number} number
 * @property {number} matchTimeMs
 * @property {"waiting" | "playing" | "over"} stage
 * @property {string[]} names Users' text, one for each seat.
 * @property {GameEvent[]} events
 * @property {any} view Null before the deal; a board is only given updates that have one.
 * @property {{action: string, words: string}[]} legal
 * @property {number | null} deadlineMs
 * @property {{places: number[], scores: number[], won?: boolean, sheet: object} | null} result
 */

/**
 * @typedef {object} Host
 * @property {"play" | "watch" | "replay" | "overlay"} mode Only "play" takes actions. An overlay
 *   is transparent, takes no input, and fills a box of fixed size without scrolling.
 * @property {number | null} seat Whose view it is; null for a spectator's.
 * @property {Language} language A board is mounted again when it changes.
 * @property {Record<string, any>} options The match's, with every default.
 * @property {() => number} now The match time in milliseconds, by the server's clock.
 * @property {(action: string) => Promise<{accepted: boolean, reason: string}>} act Never rejects.
 *   The page tells the player why an action was refused.
 */

/**
 * @typedef {object} Board
 * @property {(update: Update, speed: number) => Promise<void>} show Shows an update. Speed 0 jumps
 *   to it; otherwise its events are animated from the update shown before, that many times as fast
 *   as usual. It may be called again at any moment, input works at once, and the promise resolves
 *   when the board has come to rest.
 * @property {(seatViews: any[] | null) => void} [showInsight] Each seat's own view, for a caster.
 * @property {() => void} destroy Stops its timers and removes its listeners.
 */

/**
 * The module. Its `board.css`, beside it, is loaded first.
 * @typedef {object} BoardModule
 * @property {(root: HTMLElement, host: Host) => Board} mount
 * @property {(language: Language) => {title: string, tagline: string}} about
 * @property {() => SVGElement} cover Art for the lobby, 16 wide to 10 high.
 * @property {(language: Language) => HTMLElement} howToPlay Short and illustrated; starts at h2.
 * @property {(language: Language) => Record<string, OptionWords>} optionWords By option's name.
 *   Those with `main` are offered first, and the rest under "more options".
 * @property {(event: GameEvent, names: string[], language: Language) => string} eventWords
 * @property {(code: string, values: Record<string, any>, names: string[], language: Language) =>
 *   string | null} refusalWords Null leaves the server's English.
 * @property {(event: GameEvent) => boolean} isKeyMoment Marked on a replay's timeline.
 * @property {(update: Update, seat: number, language: Language) => SeatBadge} seatBadge
 * @property {(update: Update, language: Language) => string} resultWords One line, for the end.
 * @property {{allowed: (update: Update) => boolean, action: (text: string) => string,
 *   line: (event: GameEvent) => {seat: number, text: string} | null}} [chat] If the game has any.
 */

/**
 * @typedef {object} OptionWords
 * @property {string} label
 * @property {boolean} [main]
 * @property {{value: any, label: string}[]} [choices] Offered in place of a free field.
 */

/**
 * How the pages show one seat beside the board.
 * @typedef {object} SeatBadge
 * @property {SVGElement} icon Its shape tells it from the others, not its colour alone.
 * @property {string} status A few words: points, money, "locked in".
 * @property {boolean} awaited Whether the match is waiting for this seat.
 */

export {};
