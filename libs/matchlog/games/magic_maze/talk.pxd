from matchlog.core.compiled cimport Report
from matchlog.games.magic_maze.state cimport Action, State

cdef bint communicate(State* state, int seat, const Action* action, Report* report) noexcept nogil
cdef int talk_refusal(const State* state, int verb) noexcept nogil
cdef int nudge_refusal(const State* state, int seat) noexcept nogil
cdef void open_talk(State* state, Report* report) noexcept nogil
cdef void close_talk(State* state, Report* report) noexcept nogil
