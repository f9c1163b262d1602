# The whole position, and an action, as plain data.

from libc.stdint cimport int16_t, int64_t, uint8_t

from matchlog.core.chance cimport Deal
from matchlog.games.magic_maze.codes cimport (
    CAMERAS, DO_ESCALATOR, DO_EXPLORE, DO_EXPLORE_AT, DO_MOVE, DO_VORTEX, OPEN_DECK, TWO_MALLS,
)
from matchlog.games.magic_maze.layout cimport CELLS, TILES, Layout

cdef enum:
    YELLOW, PURPLE, GREEN, ORANGE, HEROES

cdef enum:  # a hand has a bit for each power; the first four are the directions
    VORTEX_POWER = 4
    EXPLORE_POWER = 5
    ESCALATOR_POWER = 6
    POWERS = 7
    ALL_POWERS = (1 << POWERS) - 1

cdef enum:
    MAX_SEATS = 9
    NOBODY = -1
    NO_POWER = -1
    ANYWHERE = -2   # the origin of an action that has no `from`
    PILE_CHANCE = 3  # the purpose of the stream that shuffles the solo pile
    # Doors are offset, so a line crosses at most two tiles. The rest are an action for each cell.
    MAX_ACTIONS = HEROES * (4 * 7 + 2) + CELLS + TILES + 2

cdef struct Deck:
    uint8_t tiles[TILES]  # top first
    int count
    int hidden_from       # the players know the order of the tiles before this place,
    int hidden_to         # and of those from this place on

cdef struct Pile:
    uint8_t powers[POWERS]  # top first, the discards included
    int turned              # how many are discards
    int seen                # how many have been shown since the last shuffle

cdef struct State:
    Layout layout
    Deck deck
    Pile pile
    Deal deal
    int rules               # bits of Rule
    int phase
    int seats
    uint8_t hands[MAX_SEATS]
    int16_t heroes[HEROES]  # NOWHERE once a hero has left, unless it stays on its exit
    int out                 # a bit for each hero that has left
    bint started            # a match can also end before it starts
    bint stolen
    bint talk               # whether a talk window is open
    bint ball_begun         # whether the ball under the mage has laid its first tile
    int discards_due
    int pawn                # the seat that has the "Do something!" pawn, or NOBODY
    int flips
    int moves               # accepted actions of heroes
    int64_t sand_ms
    int64_t started_ms
    int64_t deadline_ms
    int64_t ended_ms

cdef struct Action:
    int16_t verb
    int16_t hero
    int16_t direction
    int16_t target          # the cell named; in a listed move or ride, the cell reached
    int16_t origin          # the cell after `from`, or ANYWHERE
    int number              # a distance, a tile, a seat or a gesture


cdef inline int power_for(const Action* action) noexcept nogil:
    if action.verb == DO_MOVE:
        return action.direction
    if action.verb == DO_VORTEX:
        return VORTEX_POWER
    if action.verb == DO_EXPLORE or action.verb == DO_EXPLORE_AT:
        return EXPLORE_POWER
    return ESCALATOR_POWER if action.verb == DO_ESCALATOR else NO_POWER


cdef inline bint timers_watched(const State* state) noexcept nogil:
    return state.rules & CAMERAS and state.layout.cameras >= 2


cdef inline bint deck_is_open(const State* state) noexcept nogil:
    return state.rules & (OPEN_DECK | TWO_MALLS)
