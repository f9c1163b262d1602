# cython: boundscheck=False, wraparound=False, cdivision=True
"""The half of a round in which nobody decides anything: the dice run, and robots take tokens."""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from matchlog.core.compiled cimport Report, emit
from matchlog.games.volt cimport codes
from matchlog.games.volt.state cimport (
    DIRECTIONS, FATAL_DAMAGE, MAX_SEATS, MOVE, NO_DIE, NOBODY, OUTSIDE, OVER, PANELS, PIT, NO_FAULT,
    STRIDE, WALL, Fault, Program, Robot, Rules, State, direction_of, fault_of, finish, kind_of,
    robot_at, value_of, x_of, y_of,
)

cdef int[DIRECTIONS] STEPS = [
    -STRIDE, 1 - STRIDE, 1, 1 + STRIDE, STRIDE, STRIDE - 1, -1, -1 - STRIDE
]

cdef enum:
    NO_TURN = 0xFFFF  # sorts after every die


cdef void run_programs(const Rules* rules, State* state, Report* report) noexcept nogil:
    cdef int seat, panel
    for seat in range(rules.players):
        if not state.robots[seat].resigned:
            reveal(&state.robots[seat], seat, report)
    for panel in range(PANELS):
        run_panel(rules, state, panel, report)
        if state.phase == OVER:
            return
    clean_up(rules, state, report)


cdef inline void reveal(Robot* robot, int seat, Report* report) noexcept nogil:
    cdef int panel
    cdef Fault fault
    for panel in range(PANELS):
        robot.revealed[panel] = robot.program.dice[panel][0]
        fault = fault_of(robot.program.dice[panel])
        if fault != NO_FAULT:
            robot.revealed[panel] = NO_DIE
            emit(report, codes.PANEL_EMPTIED, seat, panel, <int>fault)
    memset(&robot.program, 0, sizeof(Program))
    emit(report, codes.REVEALED, seat, robot.revealed[0], robot.revealed[1], robot.revealed[2])


cdef inline void run_panel(
    const Rules* rules, State* state, int panel, Report* report
) noexcept nogil:
    # Each turn is a sort key: the die's value and kind, the starting number, and last the seat.
    cdef int turns[MAX_SEATS]
    cdef int seat, index
    cdef uint8_t die
    for seat in range(MAX_SEATS):
        die = state.robots[seat].revealed[panel]
        turns[seat] = (die >> 3) << 8 | state.robots[seat].number << 4 | seat
        if die == NO_DIE or state.robots[seat].cell == OUTSIDE:
            turns[seat] = NO_TURN
    sort_four(turns)
    if turns[0] != NO_TURN:
        emit(report, codes.PANEL_STARTED, panel)

    for index in range(MAX_SEATS):
        if turns[index] == NO_TURN or state.phase == OVER:
            return
        seat = turns[index] & 0xF
        if state.robots[seat].cell == OUTSIDE:
            continue
        die = state.robots[seat].revealed[panel]
        state.dice_run += 1
        if kind_of(die) == MOVE:
            move(rules, state, seat, direction_of(die), value_of(die), report)
        else:
            fire(rules, state, seat, direction_of(die), report)


cdef inline void sort_four(int* items) noexcept nogil:
    # A sorting network has no branches, which the processor would mispredict on random dice.
    order_pair(items, 0, 1)
    order_pair(items, 2, 3)
    order_pair(items, 0, 2)
    order_pair(items, 1, 3)
    order_pair(items, 1, 2)


cdef inline void order_pair(int* items, int low, int high) noexcept nogil:
    items[low], items[high] = min(items[low], items[high]), max(items[low], items[high])


cdef inline void move(
    const Rules* rules, State* state, int seat, int direction, int value, Report* report
) noexcept nogil:
    cdef Robot* robot = &state.robots[seat]
    cdef int step = STEPS[direction]
    cdef int unreported = 0  # consecutive steps are reported as one effect
    cdef int beyond
    for _ in range(value):
        beyond = robot.cell + step
        while robot_at(state, beyond) != NOBODY:
            beyond += step
        if rules.ground[beyond] == WALL:
            emit_steps(robot, seat, direction, unreported, report)
            emit(report, codes.BLOCKED, seat, direction)
            return
        if beyond != robot.cell + step:
            emit_steps(robot, seat, direction, unreported, report)
            unreported = 0
            push(state, seat, step, beyond, report)
        robot.cell += step
        unreported += 1
        if rules.ground[beyond] == PIT:
            emit_steps(robot, seat, direction, unreported, report)
            unreported = 0
            fall(rules, state, robot_at(state, beyond), seat, report)
            if robot.cell == OUTSIDE or state.phase == OVER:
                return
    emit_steps(robot, seat, direction, unreported, report)


cdef inline void emit_steps(
    const Robot* robot, int seat, int direction, int steps, Report* report
) noexcept nogil:
    if report != NULL and steps:
        emit(report, codes.MOVED, seat, direction, steps, x_of(robot.cell), y_of(robot.cell))


cdef void push(State* state, int seat, int step, int free_cell, Report* report) noexcept nogil:
    """Shifts the line of robots between the mover and `free_cell`, its head first."""
    cdef int pushed = robot_at(state, free_cell - step)
    while pushed != seat:
        state.robots[pushed].cell = free_cell
        emit(report, codes.PUSHED, seat, pushed, x_of(free_cell), y_of(free_cell))
        free_cell -= step
        pushed = robot_at(state, free_cell - step)


cdef void fall(
    const Rules* rules, State* state, int seat, int mover, Report* report
) noexcept nogil:
    cdef int pit = state.robots[seat].cell
    state.robots[seat].cell = OUTSIDE
    emit(report, codes.FELL, seat, x_of(pit), y_of(pit))
    if seat != mover:
        reward(rules, state, mover, seat, report)


cdef inline void fire(
    const Rules* rules, State* state, int seat, int direction, Report* report
) noexcept nogil:
    cdef int step = STEPS[direction]
    cdef int cell = state.robots[seat].cell
    cdef int target = NOBODY
    while target == NOBODY:
        if rules.ground[cell + step] == WALL:
            emit(report, codes.MISSED, seat, direction, x_of(cell), y_of(cell))
            return
        cell += step
        target = robot_at(state, cell)

    cdef Robot* robot = &state.robots[target]
    robot.damage += 1
    emit(report, codes.HIT, seat, direction, target, x_of(cell), y_of(cell), robot.damage)
    if robot.damage == FATAL_DAMAGE:
        robot.cell = OUTSIDE
        emit(report, codes.SHOT_DOWN, target, x_of(cell), y_of(cell))
        reward(rules, state, seat, target, report)


cdef void reward(
    const Rules* rules, State* state, int seat, int victim, Report* report
) noexcept nogil:
    if state.supply_size:
        state.supply_size -= 1
    state.robots[seat].points += 1
    emit(report, codes.SCORED, seat, victim, state.robots[seat].points)
    check_for_win(rules, state, seat, report)


cdef inline void clean_up(const Rules* rules, State* state, Report* report) noexcept nogil:
    cdef int takers[MAX_SEATS]
    cdef int seat, index
    for seat in range(MAX_SEATS):
        takers[seat] = NO_TURN
        if state.tokens[rules.token_number[state.robots[seat].cell]]:
            takers[seat] = state.robots[seat].number << 4 | seat
    sort_four(takers)
    for index in range(MAX_SEATS):
        if takers[index] == NO_TURN or state.phase == OVER:
            return
        take_tokens(rules, state, takers[index] & 0xF, report)


cdef void take_tokens(const Rules* rules, State* state, int seat, Report* report) noexcept nogil:
    cdef Robot* robot = &state.robots[seat]
    cdef int token = rules.token_number[robot.cell]
    while state.tokens[token]:
        state.tokens[token] -= 1
        state.tokens_laid -= 1
        robot.points += 1
        emit(report, codes.TOKEN_TAKEN, seat, token, robot.points)
    check_for_win(rules, state, seat, report)


cdef inline void check_for_win(
    const Rules* rules, State* state, int seat, Report* report
) noexcept nogil:
    if state.robots[seat].points >= rules.points_to_win:
        emit(report, codes.WON, seat, state.robots[seat].points)
        finish(state)
