# Random play, for benchmarks and bots. `rng` is the state of the quick generator.

from libc.stdint cimport int64_t, uint64_t

from matchlog.games.volt.state cimport Program, Rules, State

# Three of a player's four dice, in any order, with no fault.
cdef void random_program(Program* program, uint64_t* rng) noexcept nogil
# Places every robot that is waiting to enter.
cdef void place_at_random(const Rules* rules, State* state, uint64_t* rng) noexcept nogil
# Plays `count` copies of a position to their end, each with its supply in a new order, and
# returns how many dice ran.
cdef int64_t play_out(
    const Rules* rules, const State* start, int64_t count, uint64_t rng
) noexcept nogil
