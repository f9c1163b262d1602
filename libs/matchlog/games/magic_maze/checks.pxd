# What is allowed. The step and the list of legal actions ask the same checks, so they cannot
# disagree. A check named `…_objection` returns a RefusalKind, which is NO_OBJECTION if all is well.

from matchlog.games.magic_maze.codes cimport (
    DWARF, NO_GROUPS, NO_OBJECTION, OCCUPIED, ORANGE_WALL, TILE_TAKEN, TIMER, TIMER_WATCHED,
    WALL_AHEAD,
)
from matchlog.games.magic_maze.layout cimport NOWHERE, is_start, tile_of
from matchlog.games.magic_maze.state cimport HEROES, ORANGE, Action, State, timers_watched

cdef int vortex_objection(const State* state, int hero, int target) noexcept nogil
cdef int explore_objection(const State* state, int hero) noexcept nogil
cdef int conjure_objection(const State* state, int target) noexcept nogil
cdef int discard_objection(const State* state, int tile) noexcept nogil
cdef bint two_can_go(const State* state) noexcept nogil
cdef bint is_exit_for(const State* state, int hero, int cell) noexcept nogil
cdef int hero_off_item(const State* state) noexcept nogil

# These write at most MAX_ACTIONS actions that `hand` allows, and return how many.
cdef int list_journeys(const State* state, int hero, int hand, Action* actions) noexcept nogil
cdef int list_actions(const State* state, int hand, Action* actions) noexcept nogil


cdef inline int wall_objection(
    const State* state, int hero, int cell, int direction
) noexcept nogil:
    if state.layout.cells[cell].beside[direction] == NOWHERE:
        return WALL_AHEAD
    if state.layout.cells[cell].gaps >> direction & 1:
        return NO_OBJECTION if hero == ORANGE and state.rules & DWARF else ORANGE_WALL
    return NO_OBJECTION


cdef inline int entry_objection(const State* state, int hero, int cell) noexcept nogil:
    cdef int other
    for other in range(HEROES):
        if state.heroes[other] == cell:
            return OCCUPIED
    if state.layout.cells[cell].feature == TIMER and timers_watched(state):
        return TIMER_WATCHED
    if state.rules & NO_GROUPS and not is_start(&state.layout, tile_of(cell)):
        for other in range(HEROES):
            if other != hero and tile_of(state.heroes[other]) == tile_of(cell):
                return TILE_TAKEN
    return NO_OBJECTION
