# Where a position comes from: the options, a script's set-up, and the deal.

from matchlog.core.compiled cimport Report
from matchlog.games.mine_map.state cimport Rules, State

cdef int read_rules(Rules* rules, int players, object options) except -1
# `state` is zeroed but for its rules and its deal, and `setup` has passed `read_setup`.
cdef int set_up(State* state, object setup, Report* report) except -1
# Puts all that is hidden in the order that `state.deal` gives, whatever its order was.
cdef void shuffle_hidden(State* state) noexcept nogil
