# The step. Each function leaves the next legal actions in `menu`, which is empty after the end.

from matchlog.core.compiled cimport Report
from matchlog.games.mine_map.state cimport Action, Menu, State

cdef void begin(State* state, Menu* menu, Report* report) noexcept nogil
# `action` must be one from the menu. `report` may be NULL.
cdef void play(State* state, Action action, Menu* menu, Report* report) noexcept nogil
# Runs on until a seat must decide. It changes nothing if one already must.
cdef void advance(State* state, Menu* menu, Report* report) noexcept nogil
# Whether a state built from a view waits for a decision or is over. If not, it must be discarded.
cdef bint is_waiting(State* state, Menu* menu) noexcept nogil
