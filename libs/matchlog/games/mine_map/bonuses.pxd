# Runs the top frame of the stack, one step at a time.

from matchlog.core.compiled cimport Report
from matchlog.games.mine_map.state cimport Action, Menu, State

# Lists the next step's answers; if it has none, the frame is taken off the stack.
cdef void ask(State* state, Menu* menu, Report* report) noexcept nogil
cdef void reply(State* state, Action answer, Report* report) noexcept nogil
