# The steps of a match. Each runs on until a seat must decide. One that returns False has reported
# a refusal and changed nothing. Seats and dice must be valid; coordinates and numbers need not be.

from libc.stdint cimport int16_t, int64_t

from matchlog.core.compiled cimport Report
from matchlog.games.volt.state cimport Program, Rules, State

cdef enum:
    LOWEST_FREE = 0  # in place of a starting number

cdef void open_round(
    const Rules* rules, State* state, int64_t now_ms, Report* report
) noexcept nogil
cdef bint place(
    const Rules* rules, State* state, int seat, int x, int y, int64_t now_ms, Report* report
) noexcept nogil
cdef bint draft(State* state, int seat, const Program* program, Report* report) noexcept nogil
cdef bint lock(
    const Rules* rules, State* state, int seat, const Program* program, int number,
    int64_t now_ms, Report* report,
) noexcept nogil
cdef bint resign(
    const Rules* rules, State* state, int seat, int64_t now_ms, Report* report
) noexcept nogil
cdef void expire(const Rules* rules, State* state, Report* report) noexcept nogil

# Fills `cells` with the placing seat's free start spaces, by y and then x, and counts them.
cdef int free_starts(const Rules* rules, const State* state, int16_t* cells) noexcept nogil
# The placing seat enters the arena on one of them.
cdef void enter(
    const Rules* rules, State* state, int cell, int64_t now_ms, Report* report
) noexcept nogil
# 1 for the best; equals share a place.
cdef int place_of(const Rules* rules, const State* state, int seat) noexcept nogil
