# What is allowed. The step and the list of legal actions ask the same checks, so they cannot
# disagree. A check named `…_refusal` returns a RefusalKind, which is NO_REFUSAL if all is well.

from matchlog.games.magic_maze.codes cimport (
    NO_GROUPS, NO_REFUSAL, OCCUPIED, ORANGE_WALL, WALL_AHEAD,
)
from matchlog.games.magic_maze.layout cimport NOWHERE, lead
from matchlog.games.magic_maze.state cimport HEROES, Action, State, timers_watched

cdef int rule_refusal(const State* state, int hero, int cell) noexcept nogil
cdef int vortex_refusal(const State* state, int hero, int target) noexcept nogil
cdef int explore_refusal(const State* state, int hero) noexcept nogil
cdef int conjure_refusal(const State* state, int target) noexcept nogil
cdef int discard_refusal(const State* state, int tile) noexcept nogil
cdef bint two_can_go(const State* state) noexcept nogil
cdef bint is_exit_for(const State* state, int hero, int cell) noexcept nogil
cdef int hero_off_item(const State* state) noexcept nogil

# These write at most MAX_ACTIONS actions, and return how many: all that a hand allows; and the
# moves, rides and vortexes of one hero that is in the mall.
cdef int list_actions(const State* state, int hand, Action* actions) noexcept nogil
cdef int list_journeys(const State* state, int hero, Action* actions) noexcept nogil


cdef inline int wall_refusal(
    const State* state, int hero, int cell, int direction
) noexcept nogil:
    if state.layout.cells[cell].leads & lead(hero, direction):
        return NO_REFUSAL
    return WALL_AHEAD if state.layout.cells[cell].beside[direction] == NOWHERE else ORANGE_WALL


cdef inline int entry_refusal(const State* state, int hero, int cell) noexcept nogil:
    if is_occupied(state, cell):
        return OCCUPIED
    return rule_refusal(state, hero, cell) if rules_bar_cells(state) else NO_REFUSAL


cdef inline bint is_occupied(const State* state, int cell) noexcept nogil:
    cdef int hero
    for hero in range(HEROES):
        if state.heroes[hero] == cell:
            return True
    return False


cdef inline bint rules_bar_cells(const State* state) noexcept nogil:
    # Whether `rule_refusal` can refuse anything, so that most steps can skip it.
    return timers_watched(state) or state.rules & NO_GROUPS
