# Judges actions, and checks that a position is one that the rules can reach.

from matchlog.core.compiled cimport Report
from matchlog.games.mine_map.state cimport Action, Menu, State

cpdef enum RefusalKind:
    MATCH_OVER, NOT_YOUR_TURN, NO_QUESTION, NOT_AN_ANSWER, NEEDS_SUPPORT, ALREADY_USED
    NOT_IN_ROW, NOT_ON_CARD, NOT_IN_HAND, NOT_ON_SALE, TOO_DEAR, NOT_ON_MAP, NOT_READY
    SAME_CARD, BAG_EMPTY, STOREHOUSE_EMPTY, NO_SUCH_ACTION

# Whether the seat may play the action. If not, the reason is reported.
cdef bint allows(
    const State* state, const Menu* menu, int seat, Action action, Report* report
) noexcept nogil
# The first invariant that does not hold, in words; NULL if all do.
cdef const char* broken_invariant(const State* state, const Menu* menu) noexcept nogil
