# cython: boundscheck=False, wraparound=False, cdivision=True
"""The bots' look-ahead: one round of the real rules, then an evaluation of the position.

A plan is a valid program packed into an int, one die a byte with panel I lowest; 0 stands still.
A guess is a plan for every seat. No function here reads the seats' real, secret programs.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from matchlog.games.volt.engine cimport Engine, unpack
from matchlog.games.volt.playout cimport random_program
from matchlog.games.volt.rounds cimport LOWEST_FREE, lock, place_of
from matchlog.games.volt.state cimport (
    DIRECTIONS, FIRE, MAX_SEATS, MAX_VALUE, MOVE, NO_DIE, OUTSIDE, OVER, PANELS, PROGRAMMING,
    TOKEN_NUMBERS, Program, Robot, Rules, State, kind_of, make_die, must_program, x_of, y_of,
)

cdef enum:
    MAX_GUESSES = 32
    RANDOM_STARTS = 120  # plans tried at random before the best of them is improved
    SWEEPS = 2

    # The weights of the evaluation.
    VICTORY = 4000
    POINT = 1000
    DAMAGE_SQUARED = -90
    NEARNESS = 12  # for each space by which a token is nearer than NEAR
    NEAR = 7

cdef struct Lookahead:
    const Rules* rules
    const State* start
    int seat
    int guess_count
    uint32_t guesses[MAX_GUESSES][MAX_SEATS]


def score_plans(Engine engine not None, seat, plans, guesses):
    """What each plan is worth to the seat, summed over the guesses."""
    cdef Lookahead lookahead
    load_lookahead(&lookahead, engine, seat, guesses)
    return [score(&lookahead, checked_plan(plan)) for plan in plans]


def best_reply(Engine engine not None, seat, guesses, uint64_t seed):
    """A plan that does well against the guesses, found by hill climbing."""
    cdef Lookahead lookahead
    cdef uint32_t plan
    load_lookahead(&lookahead, engine, seat, guesses)
    with nogil:
        plan = climb(&lookahead, &seed)
    return plan


def panels_of(plan):
    cdef Program program
    spell_out(&program, checked_plan(plan))
    return unpack(&program)


cdef int load_lookahead(Lookahead* lookahead, Engine engine, object seat, object guesses) except -1:
    cdef int index, other
    if engine.state.phase != PROGRAMMING or not 1 <= len(guesses) <= MAX_GUESSES:
        raise ValueError(f"looking ahead needs the program phase, and 1 to {MAX_GUESSES} guesses")
    lookahead.rules, lookahead.start = &engine.rules, &engine.state
    lookahead.seat = engine.checked_seat(seat)
    lookahead.guess_count = len(guesses)
    for index in range(lookahead.guess_count):
        for other in range(engine.rules.players):
            lookahead.guesses[index][other] = checked_plan(guesses[index][other])
    return 0


cdef uint32_t checked_plan(uint32_t plan) except? 0:
    cdef int panel
    cdef uint8_t die
    for panel in range(PANELS):
        die = die_on(plan, panel)
        if die != NO_DIE and not make_die(MOVE, 0, 1) <= die < make_die(MOVE, 0, MAX_VALUE + 1):
            raise ValueError(f"{plan} is not a plan")
    return plan


cdef uint32_t climb(const Lookahead* lookahead, uint64_t* rng) noexcept nogil:
    cdef Program program
    cdef uint32_t best = 0, plan
    cdef int best_score = score(lookahead, best)
    cdef int panel
    for _ in range(RANDOM_STARTS):
        random_program(&program, rng)
        plan = 0
        for panel in range(PANELS):
            plan = with_die(plan, panel, program.dice[panel][0])
        keep_better(lookahead, plan, &best, &best_score)
    for _ in range(SWEEPS):
        plan = best
        for panel in range(PANELS):
            improve_panel(lookahead, panel, &best, &best_score)
        if best == plan:
            break
    return best


cdef void improve_panel(
    const Lookahead* lookahead, int panel, uint32_t* best, int* best_score
) noexcept nogil:
    cdef uint32_t rest = with_die(best[0], panel, NO_DIE)
    cdef int kind, value, direction
    keep_better(lookahead, rest, best, best_score)
    for kind in range(<int>MOVE, <int>FIRE + 1):
        if dice_of_kind(rest, kind) == 2:
            continue
        for value in range(1, MAX_VALUE + 1):
            for direction in range(DIRECTIONS):
                if kind == FIRE or direction % 2 == 0:
                    keep_better(
                        lookahead, with_die(rest, panel, make_die(kind, direction, value)),
                        best, best_score,
                    )


cdef inline void keep_better(
    const Lookahead* lookahead, uint32_t plan, uint32_t* best, int* best_score
) noexcept nogil:
    cdef int worth = score(lookahead, plan)
    if worth > best_score[0]:
        best[0], best_score[0] = plan, worth


cdef int score(const Lookahead* lookahead, uint32_t plan) noexcept nogil:
    cdef State state
    cdef uint32_t plans[MAX_SEATS]
    cdef int index, total = 0
    for index in range(lookahead.guess_count):
        state = lookahead.start[0]
        plans = lookahead.guesses[index]
        plans[lookahead.seat] = plan
        play_round(lookahead.rules, &state, plans, lookahead.seat)
        total += appraise(lookahead.rules, &state, lookahead.seat)
    return total


cdef inline void play_round(
    const Rules* rules, State* state, const uint32_t* plans, int quickest
) noexcept nogil:
    """Seats that have locked keep their numbers, and the others lock in turn from `quickest`."""
    cdef Program program
    cdef int waiting[MAX_SEATS]
    cdef int index, seat, count = 0
    for index in range(rules.players):
        seat = (quickest + index) % rules.players
        if must_program(state, seat):
            waiting[count] = seat
            count += 1
        elif not state.robots[seat].resigned:
            spell_out(&state.robots[seat].program, plans[seat])
    for index in range(count):
        spell_out(&program, plans[waiting[index]])
        lock(rules, state, waiting[index], &program, LOWEST_FREE, 0, NULL)


cdef inline int appraise(const Rules* rules, const State* state, int seat) noexcept nogil:
    """The seat's lead over its average rival."""
    cdef int other, rivals = 0, theirs = 0
    for other in range(rules.players):
        if other != seat and not state.robots[other].resigned:
            rivals += 1
            theirs += prospects(rules, state, other)
    return prospects(rules, state, seat) - theirs // max(rivals, 1)


cdef inline int prospects(const Rules* rules, const State* state, int seat) noexcept nogil:
    cdef const Robot* robot = &state.robots[seat]
    cdef int token, worth = POINT * robot.points
    if state.phase == OVER:
        return worth + VICTORY * (place_of(rules, state, seat) == 1)
    if robot.cell == OUTSIDE:
        return worth
    for token in range(1, TOKEN_NUMBERS + 1):
        if state.tokens[token]:
            worth += NEARNESS * max(0, NEAR - distance(robot.cell, rules.victory_cell[token]))
    return worth + DAMAGE_SQUARED * robot.damage * robot.damage


cdef inline int distance(int cell, int other) noexcept nogil:
    return abs(x_of(cell) - x_of(other)) + abs(y_of(cell) - y_of(other))


cdef inline uint8_t die_on(uint32_t plan, int panel) noexcept nogil:
    return plan >> 8 * panel & 0xFF


cdef inline uint32_t with_die(uint32_t plan, int panel, uint8_t die) noexcept nogil:
    return plan & ~(0xFF << 8 * panel) | die << 8 * panel


cdef inline int dice_of_kind(uint32_t plan, int kind) noexcept nogil:
    cdef int panel, count = 0
    for panel in range(PANELS):
        count += die_on(plan, panel) != NO_DIE and kind_of(die_on(plan, panel)) == kind
    return count


cdef inline void spell_out(Program* program, uint32_t plan) noexcept nogil:
    cdef int panel
    memset(program, 0, sizeof(Program))
    for panel in range(PANELS):
        program.dice[panel][0] = die_on(plan, panel)
