# A match of Volt as fixed-size C data.
#
# A cell is an index into a grid with a ring of walls round the arena, so a walk in any direction
# meets a wall before it leaves the array. A die is one byte, `value << 4 | kind << 3 | direction`,
# so that `die >> 3` sorts dice into the order in which they run.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t

cdef enum:
    MAX_SEATS = 4
    MAX_SIZE = 16
    STRIDE = 18  # MAX_SIZE and a wall at each end
    OUTSIDE = 0  # the cell of a robot that is not in the arena; it is a wall
    NOBODY = -1
    NO_DEADLINE = -1

    PANELS = 3
    DICE = 4  # how many each player owns
    NO_DIE = 0
    MAX_VALUE = 6
    DIRECTIONS = 8  # clockwise from north, so the odd ones are diagonal

    TOKEN_NUMBERS = 6
    TOKENS = 18
    MAX_TOKENS_LAID = 3
    FATAL_DAMAGE = 3

cdef enum Ground:
    WALL, FLOOR, PIT

cdef enum DieKind:
    MOVE, FIRE

cdef enum Fault:
    NO_FAULT, CROWDED, DIAGONAL

cdef enum Phase:
    PLACING, PROGRAMMING, OVER

cdef struct Rules:  # what never changes in a match
    int players
    int points_to_win
    int max_rounds
    int64_t place_ms  # 0 for no clock
    int64_t program_ms
    uint8_t ground[STRIDE * STRIDE]
    uint8_t token_number[STRIDE * STRIDE]  # 0 off the victory spaces
    int16_t victory_cell[TOKEN_NUMBERS + 1]
    int16_t starts[MAX_SEATS][MAX_SIZE]  # each seat's, by y and then x
    int start_count[MAX_SEATS]

cdef struct Program:  # as it was sent, before the error check
    uint8_t dice[PANELS][DICE]  # each panel's, then NO_DIE

cdef struct Robot:
    int16_t cell
    int16_t points
    uint8_t damage
    uint8_t number  # its starting number; 0 from handing it back until locking
    uint8_t previous_number
    uint8_t resigned  # 0, or 1 for the first seat to resign, 2 for the second…
    Program program  # its draft or, once it has a number, its locked program
    uint8_t revealed[PANELS]  # the last program that ran, after the error check

cdef struct State:
    Robot robots[MAX_SEATS]
    Phase phase
    int placing_seat
    int32_t round
    int64_t deadline_ms
    uint8_t tokens[TOKEN_NUMBERS + 1]  # how many of each number lie in the arena
    uint8_t unseen[TOKEN_NUMBERS + 1]  # how many have never been face up
    uint8_t supply[TOKENS]  # the top is the last
    uint8_t supply_size
    uint8_t tokens_laid
    int32_t dice_run  # for benchmarks; no rule reads it


cdef inline int cell_at(int x, int y) noexcept nogil:
    return (y + 1) * STRIDE + x + 1


cdef inline int x_of(unsigned int cell) noexcept nogil:
    return <int>(cell % <unsigned int>STRIDE) - 1


cdef inline int y_of(unsigned int cell) noexcept nogil:
    return <int>(cell // <unsigned int>STRIDE) - 1


cdef inline uint8_t make_die(int kind, int direction, int value) noexcept nogil:
    return value << 4 | kind << 3 | direction


cdef inline int value_of(uint8_t die) noexcept nogil:
    return die >> 4


cdef inline int kind_of(uint8_t die) noexcept nogil:
    return die >> 3 & 1


cdef inline int direction_of(uint8_t die) noexcept nogil:
    return die & 7


cdef inline Fault fault_of(const uint8_t* panel) noexcept nogil:
    if panel[1] != NO_DIE:
        return CROWDED
    return DIAGONAL if (kind_of(panel[0]) == MOVE) & direction_of(panel[0]) else NO_FAULT


cdef inline int robot_at(const State* state, int cell) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        if state.robots[seat].cell == cell:
            return seat
    return NOBODY


cdef inline bint must_program(const State* state, int seat) noexcept nogil:
    return not (state.robots[seat].number | state.robots[seat].resigned)


cdef inline void finish(State* state) noexcept nogil:
    state.phase = OVER
    state.placing_seat = NOBODY
    state.deadline_ms = NO_DEADLINE
