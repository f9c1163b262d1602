# cython: boundscheck=False, wraparound=False, cdivision=True
"""Random play through the real steps, with no Python object and no effect."""

from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from matchlog.core.chance cimport quick_below, quick_next, quick_shuffle
from matchlog.games.volt.rounds cimport LOWEST_FREE, enter, free_starts, lock
from matchlog.games.volt.state cimport (
    DIRECTIONS, MAX_SIZE, MAX_VALUE, OVER, PANELS, PLACING, Program, Rules, State, make_die,
    must_program,
)


cdef void random_program(Program* program, uint64_t* rng) noexcept nogil:
    # One draw makes the whole program: 16 bits for the kinds, and 16 for each panel.
    cdef uint64_t bits = quick_next(rng)
    cdef int kinds = 1 + scaled(bits, 6)  # a bit a panel; 0b000 and 0b111 need a third die
    cdef int panel, kind, setting, direction
    memset(program, 0, sizeof(Program))
    for panel in range(PANELS):
        bits >>= 16
        kind = kinds >> panel & 1
        setting = scaled(bits, MAX_VALUE * DIRECTIONS)
        direction = setting & (0b110 | kind)  # only a shot may be diagonal
        program.dice[panel][0] = make_die(kind, direction, 1 + setting // DIRECTIONS)


cdef inline int scaled(uint64_t bits, uint32_t bound) noexcept nogil:
    return (bits & 0xFFFF) * bound >> 16


cdef void place_at_random(const Rules* rules, State* state, uint64_t* rng) noexcept nogil:
    cdef int16_t cells[MAX_SIZE]
    cdef int count
    while state.phase == PLACING:
        count = free_starts(rules, state, cells)
        enter(rules, state, cells[quick_below(rng, count)], 0, NULL)


cdef int64_t play_out(
    const Rules* rules, const State* start, int64_t count, uint64_t rng
) noexcept nogil:
    cdef State state
    cdef int64_t dice_run = 0
    for _ in range(count):
        state = start[0]
        quick_shuffle(&rng, state.supply, state.supply_size)
        while state.phase != OVER:
            play_round(rules, &state, &rng)
        dice_run += state.dice_run - start.dice_run
    return dice_run


cdef inline void play_round(const Rules* rules, State* state, uint64_t* rng) noexcept nogil:
    cdef Program program
    place_at_random(rules, state, rng)
    cdef int this_round = state.round
    cdef int seat = quick_below(rng, rules.players)
    while state.round == this_round and state.phase != OVER:
        if must_program(state, seat):
            random_program(&program, rng)
            lock(rules, state, seat, &program, LOWEST_FREE, 0, NULL)
        seat = seat + 1 if seat + 1 < rules.players else 0
