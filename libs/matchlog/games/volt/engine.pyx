# cython: cdivision=True
"""The Python interface to a compiled match. Every number is checked here before it reaches C."""

from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memset

from matchlog.core.compiled cimport Encoder, ReportReader, Report, checked_time, emit, within
from matchlog.games.volt cimport codes, rounds
from matchlog.games.volt.playout cimport play_out
from matchlog.games.volt.state cimport (
    DICE, FATAL_DAMAGE, FLOOR, MAX_SEATS, MAX_SIZE, MAX_TOKENS_LAID, NO_DEADLINE, NO_DIE, NOBODY,
    OUTSIDE, OVER, PANELS, PIT, PLACING, PROGRAMMING, TOKEN_NUMBERS, TOKENS, Phase, Program, Robot,
    Rules, cell_at, finish, must_program, robot_at, x_of, y_of,
)

from matchlog.games.volt.board import SIDES
from matchlog.games.volt.codes import EffectKind, RefusalKind
from matchlog.games.volt.declarations import DECLARATIONS
from matchlog.games.volt.notation import DICE_BY_CODE
from matchlog.games.volt.options import MAX_POINTS
from matchlog.games.volt.view import PHASES, SeatView, View

cdef ReportReader READER = ReportReader(DECLARATIONS, EffectKind, RefusalKind)
cdef dict CODES_BY_DIE = {die: code for code, die in DICE_BY_CODE.items()}


cdef class Engine:
    """A match in the position that a view shows, given the supply from its top down."""

    def __init__(self, board, options, view, supply):
        self.board = board
        self.rules.players = within(len(view.seats), 2, MAX_SEATS)
        self.rules.points_to_win = within(options.points_to_win, 1, MAX_POINTS)
        self.rules.max_rounds = options.max_rounds
        self.rules.place_ms = checked_time(1000 * options.place_seconds)
        self.rules.program_ms = checked_time(1000 * options.program_seconds)
        load_board(&self.rules, board)

        self.state.phase = <Phase><int>PHASES.index(view.phase)
        self.state.round = within(view.round, 0, options.max_rounds)
        self.state.placing_seat = NOBODY
        if self.state.phase == PLACING:
            self.state.placing_seat = self.checked_seat(view.placing_seat)
        self.state.deadline_ms = NO_DEADLINE if view.deadline_ms is None else view.deadline_ms
        self.state.tokens_laid = within(len(view.tokens), 0, MAX_TOKENS_LAID)
        for token in view.tokens:
            self.state.tokens[within(token, 1, TOKEN_NUMBERS)] += 1
        for token in view.unseen_tokens:
            self.state.unseen[within(token, 1, TOKEN_NUMBERS)] += 1
        self.supply = supply
        for seat, shown in enumerate(view.seats):
            self.load_robot(seat, shown)

    cdef int load_robot(self, int seat, object shown) except -1:
        cdef Robot* robot = &self.state.robots[seat]
        cdef int panel, cell
        if shown.at is not None:
            cell = checked_cell(shown.at)
            if self.rules.ground[cell] != FLOOR or robot_at(&self.state, cell) != NOBODY:
                raise ValueError(f"no robot can stand on {shown.at}")
            robot.cell = cell
        robot.points = within(shown.points, 0, MAX_POINTS + MAX_TOKENS_LAID)
        robot.damage = within(shown.damage, 0, FATAL_DAMAGE)
        robot.number = within(shown.number or 0, 0, self.rules.players)
        robot.previous_number = within(shown.previous_number or 0, 0, self.rules.players)
        robot.resigned = within(shown.resigned, 0, self.rules.players - 1)
        for panel in range(PANELS):
            dice = shown.last_program[panel]
            robot.revealed[panel] = CODES_BY_DIE[dice[0]] if dice else NO_DIE
        return 0

    cdef int checked_seat(self, object seat) except -1:
        return within(seat, 0, self.rules.players - 1)

    def copy(self):
        cdef Engine copied = Engine.__new__(Engine)
        copied.rules, copied.state, copied.board = self.rules, self.state, self.board
        return copied

    def begin(self):
        cdef Report report
        report.count = 0
        rounds.open_round(&self.rules, &self.state, 0, &report)
        return READER.effects(&report)

    def place(self, seat, int x, int y, now_ms):
        cdef Report report
        report.count = 0
        accepted = rounds.place(
            &self.rules, &self.state, self.checked_seat(seat), x, y, checked_time(now_ms), &report
        )
        return READER.outcome(accepted, &report)

    def draft(self, seat, panels):
        cdef Report report
        cdef Program program
        report.count = 0
        pack(&program, panels)
        accepted = rounds.draft(&self.state, self.checked_seat(seat), &program, &report)
        return READER.outcome(accepted, &report)

    def lock(self, seat, panels, number, now_ms):
        cdef Report report
        cdef Program program
        report.count = 0
        pack(&program, panels)
        accepted = rounds.lock(
            &self.rules, &self.state, self.checked_seat(seat), &program,
            rounds.LOWEST_FREE if number is None else number, checked_time(now_ms), &report,
        )
        return READER.outcome(accepted, &report)

    def resign(self, seat, now_ms):
        cdef Report report
        report.count = 0
        accepted = rounds.resign(
            &self.rules, &self.state, self.checked_seat(seat), checked_time(now_ms), &report
        )
        return READER.outcome(accepted, &report)

    def expire(self):
        if self.state.deadline_ms == NO_DEADLINE:
            raise ValueError("no clock is running")
        cdef Report report
        report.count = 0
        rounds.expire(&self.rules, &self.state, &report)
        return READER.effects(&report)

    def call_time(self):
        cdef Report report
        report.count = 0
        emit(&report, codes.TIME_CALLED)
        finish(&self.state)
        return READER.effects(&report)

    def playouts(self, int64_t count, uint64_t seed):
        """Plays `count` random matches on from here, without the GIL. Returns the dice run."""
        cdef int64_t dice_run
        with nogil:
            dice_run = play_out(&self.rules, &self.state, count, seed)
        return dice_run

    @property
    def deadline_ms(self):
        return None if self.state.deadline_ms == NO_DEADLINE else self.state.deadline_ms

    def shift_deadline(self, delta_ms):
        if self.state.deadline_ms != NO_DEADLINE:
            self.state.deadline_ms = checked_time(max(0, self.deadline_ms + delta_ms))

    @property
    def supply(self):
        return [self.state.supply[index] for index in reversed(range(self.state.supply_size))]

    @supply.setter
    def supply(self, tokens):
        self.state.supply_size = within(len(tokens), 0, TOKENS)
        for index, token in enumerate(reversed(tokens)):
            self.state.supply[index] = within(token, 1, TOKEN_NUMBERS)

    def program(self, seat):
        return unpack(&self.state.robots[self.checked_seat(seat)].program)

    def set_program(self, seat, panels):
        cdef Program program
        pack(&program, panels)
        self.state.robots[self.checked_seat(seat)].program = program

    def must_program(self, seat):
        return self.state.phase == PROGRAMMING and must_program(
            &self.state, self.checked_seat(seat)
        )

    def free_starts(self, seat):
        """Where the seat may place its robot now."""
        if self.checked_seat(seat) != self.state.placing_seat:
            return []
        cdef int16_t cells[MAX_SIZE]
        cdef int count = rounds.free_starts(&self.rules, &self.state, cells)
        return [(x_of(cells[index]), y_of(cells[index])) for index in range(count)]

    @property
    def places(self):
        if self.state.phase != OVER:
            return None
        return tuple([
            rounds.place_of(&self.rules, &self.state, seat) for seat in range(self.rules.players)
        ])

    def view(self, seat):
        return View(
            seat=seat,
            board=self.board.rows,
            points_to_win=self.rules.points_to_win,
            max_rounds=self.rules.max_rounds,
            round=self.state.round,
            phase=PHASES[<int>self.state.phase],
            placing_seat=None if self.state.placing_seat == NOBODY else self.state.placing_seat,
            deadline_ms=self.deadline_ms,
            tokens=listed(self.state.tokens),
            unseen_tokens=listed(self.state.unseen),
            supply_size=self.state.supply_size,
            seats=tuple([self.seat_view(each) for each in range(self.rules.players)]),
            program=None if seat is None else self.program(seat),
            places=self.places,
        )

    cdef object seat_view(self, int seat):
        cdef const Robot* robot = &self.state.robots[seat]
        return SeatView(
            side=SIDES[self.rules.players][seat],
            at=None if robot.cell == OUTSIDE else (x_of(robot.cell), y_of(robot.cell)),
            damage=robot.damage,
            points=robot.points,
            number=robot.number if robot.number else None,
            previous_number=robot.previous_number if robot.previous_number else None,
            locked=self.state.phase == PROGRAMMING and robot.number != 0,
            resigned=robot.resigned,
            last_program=tuple([dice_of(&robot.revealed[panel], 1) for panel in range(PANELS)]),
        )

    def encode(self):
        """The canonical encoding, which docs/games/volt.md lists. The log holds the rest."""
        cdef Encoder out = Encoder()
        cdef int index
        out.put(self.state.round)
        out.put(self.state.phase)
        out.put(self.state.placing_seat)
        out.put(self.state.deadline_ms)
        for index in range(1, TOKEN_NUMBERS + 1):
            out.put(self.state.tokens[index])
            out.put(self.state.unseen[index])
        out.put(self.state.supply_size)
        for index in reversed(range(self.state.supply_size)):
            out.put(self.state.supply[index])
        for index in range(self.rules.players):
            encode_robot(out, &self.state.robots[index])
        return out.finish()


cdef int encode_robot(Encoder out, const Robot* robot) except -1:
    cdef int panel, slot
    out.put(x_of(robot.cell))
    out.put(y_of(robot.cell))
    out.put(robot.damage)
    out.put(robot.points)
    out.put(robot.number)
    out.put(robot.previous_number)
    out.put(robot.resigned)
    for panel in range(PANELS):
        out.put(robot.revealed[panel])
        for slot in range(DICE):
            out.put(robot.program.dice[panel][slot])
    return 0


cdef int load_board(Rules* rules, object board) except -1:
    cdef int x, y, seat, index, token, cell
    cdef str row
    for y in range(within(len(board.rows), 1, MAX_SIZE)):
        row = board.rows[y]
        for x in range(within(len(row), 1, MAX_SIZE)):
            rules.ground[cell_at(x, y)] = PIT if row[x] == "O" else FLOOR
    for token in range(1, TOKEN_NUMBERS + 1):
        cell = checked_cell(board.victory_spaces[token])
        rules.victory_cell[token] = cell
        rules.token_number[cell] = token
    for seat, side in enumerate(SIDES[rules.players]):
        rules.start_count[seat] = within(len(board.starts[side]), MAX_SEATS, MAX_SIZE)
        for index, space in enumerate(board.starts[side]):
            rules.starts[seat][index] = checked_cell(space)
    return 0


cdef int pack(Program* program, object panels) except -1:
    cdef int panel, slot
    memset(program, 0, sizeof(Program))
    for panel in range(PANELS):
        for slot in range(within(len(panels[panel]), 0, DICE)):
            program.dice[panel][slot] = CODES_BY_DIE[panels[panel][slot]]
    return 0


cdef tuple unpack(const Program* program):
    return tuple([dice_of(program.dice[panel], DICE) for panel in range(PANELS)])


cdef tuple dice_of(const unsigned char* dice, int slots):
    return tuple([DICE_BY_CODE[dice[slot]] for slot in range(slots) if dice[slot] != NO_DIE])


cdef tuple listed(const unsigned char* counts):
    cdef int token
    return tuple([token for token in range(1, TOKEN_NUMBERS + 1) for _ in range(counts[token])])


cdef int checked_cell(object space) except -1:
    x, y = space
    return cell_at(within(x, 0, MAX_SIZE - 1), within(y, 0, MAX_SIZE - 1))
