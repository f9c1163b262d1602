from libc.stdint cimport int64_t, uint64_t

from matchlog.core.compiled cimport Report
from matchlog.games.magic_maze.state cimport Action, State

# Takes an action and is true, or refuses it and changes nothing. `report` may be NULL.
cdef bint step(
    State* state, int seat, const Action* action, int64_t now_ms, Report* report
) noexcept nogil
cdef void run_out(State* state, Report* report) noexcept nogil
cdef int64_t play_out(State* state, int64_t now_ms, uint64_t* generator) noexcept nogil
