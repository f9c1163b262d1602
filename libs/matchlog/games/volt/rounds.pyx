# cython: boundscheck=False, wraparound=False, cdivision=True
"""The course of a match: preparing a round, placing, programming, clocks and resigning.

While robots are placed, every seat in play holds a starting number. While they are programmed,
only the seats that have locked do. A seat that has resigned holds none, and has no program.
"""

from libc.stdint cimport int16_t, int64_t
from libc.string cimport memset

from matchlog.core.compiled cimport Report, emit, refuse
from matchlog.games.volt cimport codes
from matchlog.games.volt.dice cimport run_programs
from matchlog.games.volt.state cimport (
    MAX_SEATS, MAX_SIZE, MAX_TOKENS_LAID, NO_DEADLINE, NOBODY, OUTSIDE, OVER, PANELS, PLACING,
    PROGRAMMING, NO_FAULT, Fault, Program, Robot, Rules, State, cell_at, fault_of, finish,
    must_program, robot_at, x_of, y_of,
)


cdef void open_round(
    const Rules* rules, State* state, int64_t now_ms, Report* report
) noexcept nogil:
    cdef int seat
    cdef Robot* robot
    state.round += 1
    emit(report, codes.ROUND_STARTED, state.round)
    if state.tokens_laid < MAX_TOKENS_LAID and state.supply_size:
        lay_token(rules, state, report)
    for seat in range(rules.players):
        robot = &state.robots[seat]
        if robot.cell == OUTSIDE and robot.damage and not robot.resigned:
            robot.damage = 0
            emit(report, codes.REPAIRED, seat)
    ask_next(rules, state, now_ms, report)


cdef void lay_token(const Rules* rules, State* state, Report* report) noexcept nogil:
    state.supply_size -= 1
    cdef int token = state.supply[state.supply_size]
    cdef int cell = rules.victory_cell[token]
    state.unseen[token] -= 1
    state.tokens[token] += 1
    state.tokens_laid += 1
    emit(report, codes.TOKEN_LAID, token, x_of(cell), y_of(cell))


cdef void ask_next(const Rules* rules, State* state, int64_t now_ms, Report* report) noexcept nogil:
    """Asks for the next placement or, when all robots are in the arena, for the programs."""
    cdef int seat, first = NOBODY
    cdef Robot* robot
    for seat in range(rules.players):
        robot = &state.robots[seat]
        if robot.cell == OUTSIDE and not robot.resigned:
            if first == NOBODY or robot.number < state.robots[first].number:
                first = seat
    state.placing_seat = first
    if first != NOBODY:
        state.phase = PLACING
        start_clock(state, now_ms, rules.place_ms)
        return
    for seat in range(rules.players):
        robot = &state.robots[seat]
        robot.previous_number, robot.number = robot.number, 0
    state.phase = PROGRAMMING
    start_clock(state, now_ms, rules.program_ms)
    emit(report, codes.PROGRAMMING_OPENED)


cdef inline void start_clock(State* state, int64_t now_ms, int64_t allowed_ms) noexcept nogil:
    state.deadline_ms = now_ms + allowed_ms if allowed_ms else NO_DEADLINE


cdef inline bint may_act(const State* state, int seat, Report* report) noexcept nogil:
    if state.phase == OVER:
        return refuse(report, codes.MATCH_OVER)
    if state.robots[seat].resigned:
        return refuse(report, codes.HAS_RESIGNED, seat)
    return True


cdef bint place(
    const Rules* rules, State* state, int seat, int x, int y, int64_t now_ms, Report* report
) noexcept nogil:
    if not may_act(state, seat, report):
        return False
    if state.phase != PLACING:
        return refuse(report, codes.NOT_PLACING)
    if seat != state.placing_seat:
        return refuse(report, codes.NOT_YOUR_TURN, state.placing_seat)
    if not is_start(rules, seat, x, y):
        return refuse(report, codes.NOT_YOUR_START, seat, x, y)
    cdef int occupant = robot_at(state, cell_at(x, y))
    if occupant != NOBODY:
        return refuse(report, codes.START_OCCUPIED, occupant, x, y)
    enter(rules, state, cell_at(x, y), now_ms, report)
    return True


cdef bint is_start(const Rules* rules, int seat, int x, int y) noexcept nogil:
    cdef int index
    for index in range(rules.start_count[seat]):
        if x_of(rules.starts[seat][index]) == x and y_of(rules.starts[seat][index]) == y:
            return True
    return False


cdef int free_starts(const Rules* rules, const State* state, int16_t* cells) noexcept nogil:
    # There is always one: a side has at least four start spaces, and a robot at most three rivals.
    cdef int index, count = 0
    for index in range(rules.start_count[state.placing_seat]):
        cells[count] = rules.starts[state.placing_seat][index]
        count += robot_at(state, cells[count]) == NOBODY
    return count


cdef void enter(
    const Rules* rules, State* state, int cell, int64_t now_ms, Report* report
) noexcept nogil:
    state.robots[state.placing_seat].cell = cell
    emit(report, codes.PLACED, state.placing_seat, x_of(cell), y_of(cell))
    ask_next(rules, state, now_ms, report)


cdef inline bint may_program(const State* state, int seat, Report* report) noexcept nogil:
    if not may_act(state, seat, report):
        return False
    if state.phase != PROGRAMMING:
        return refuse(report, codes.NOT_PROGRAMMING, state.placing_seat)
    if state.robots[seat].number:
        return refuse(report, codes.ALREADY_LOCKED, seat)
    return True


cdef bint draft(State* state, int seat, const Program* program, Report* report) noexcept nogil:
    if not may_program(state, seat, report):
        return False
    emit(report, codes.DRAFTED, seat)
    store(state, seat, program, report)
    return True


cdef bint lock(
    const Rules* rules, State* state, int seat, const Program* program, int number,
    int64_t now_ms, Report* report,
) noexcept nogil:
    if not may_program(state, seat, report):
        return False
    if number == LOWEST_FREE:
        number = lowest_free_number(state)
    elif not 1 <= number <= rules.players:
        return refuse(report, codes.NO_SUCH_NUMBER, number, rules.players)
    elif holder_of(state, number) != NOBODY:
        return refuse(report, codes.NUMBER_TAKEN, holder_of(state, number), number)
    take_number(state, seat, number, report)
    store(state, seat, program, report)
    run_if_all_locked(rules, state, now_ms, report)
    return True


cdef inline void store(
    State* state, int seat, const Program* program, Report* report
) noexcept nogil:
    cdef int panel
    cdef Fault fault
    state.robots[seat].program = program[0]
    for panel in range(PANELS):
        fault = fault_of(program.dice[panel])
        if fault != NO_FAULT:
            emit(report, codes.WARNED, seat, panel, <int>fault)


cdef inline void take_number(State* state, int seat, int number, Report* report) noexcept nogil:
    state.robots[seat].number = number
    emit(report, codes.LOCKED, seat, number)


cdef inline int holder_of(const State* state, int number) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        if state.robots[seat].number == number:
            return seat
    return NOBODY


cdef inline int lowest_free_number(const State* state) noexcept nogil:
    cdef int number = 1
    while holder_of(state, number) != NOBODY:
        number += 1
    return number


cdef inline void run_if_all_locked(
    const Rules* rules, State* state, int64_t now_ms, Report* report
) noexcept nogil:
    cdef int seat
    for seat in range(rules.players):
        if must_program(state, seat):
            return
    run_programs(rules, state, report)
    if state.phase == OVER:
        return
    if state.round == rules.max_rounds:
        emit(report, codes.ROUNDS_RAN_OUT, state.round)
        finish(state)
    else:
        open_round(rules, state, now_ms, report)


cdef void expire(const Rules* rules, State* state, Report* report) noexcept nogil:
    cdef int16_t cells[MAX_SIZE]
    cdef int previous, seat
    if state.phase == PLACING:
        emit(report, codes.PLACEMENT_TIMED_OUT, state.placing_seat)
        free_starts(rules, state, cells)
        enter(rules, state, cells[0], state.deadline_ms, report)
        return
    for previous in range(1, rules.players + 1):
        for seat in range(rules.players):
            if state.robots[seat].previous_number == previous and must_program(state, seat):
                emit(report, codes.PROGRAM_TIMED_OUT, seat)
                take_number(state, seat, lowest_free_number(state), report)
    run_if_all_locked(rules, state, state.deadline_ms, report)


cdef bint resign(
    const Rules* rules, State* state, int seat, int64_t now_ms, Report* report
) noexcept nogil:
    if not may_act(state, seat, report):
        return False
    cdef int other, last_rival = NOBODY, rivals = 0
    for other in range(rules.players):
        if other != seat and not state.robots[other].resigned:
            last_rival = other
            rivals += 1

    cdef Robot* robot = &state.robots[seat]
    robot.resigned = rules.players - rivals
    robot.cell = OUTSIDE
    robot.number = 0
    memset(&robot.program, 0, sizeof(robot.program))
    memset(robot.revealed, 0, sizeof(robot.revealed))
    emit(report, codes.RESIGNED, seat)

    if rivals == 1:
        emit(report, codes.OUTLASTED, last_rival)
        finish(state)
    elif state.phase == PROGRAMMING:
        run_if_all_locked(rules, state, now_ms, report)
    elif state.placing_seat == seat:
        ask_next(rules, state, now_ms, report)
    return True


cdef int place_of(const Rules* rules, const State* state, int seat) noexcept nogil:
    cdef int other, better = 0
    for other in range(rules.players):
        better += standing(&state.robots[other]) > standing(&state.robots[seat])
    return better + 1


cdef inline int standing(const Robot* robot) noexcept nogil:
    # Negative for those who resigned, and lowest for the first of them.
    return robot.resigned - MAX_SEATS if robot.resigned else robot.points
