from matchlog.core.compiled cimport Report
from matchlog.games.volt.state cimport Rules, State

# Reveals and runs the locked programs, then cleans up. It stops as soon as a seat has won.
cdef void run_programs(const Rules* rules, State* state, Report* report) noexcept nogil
