# cython: boundscheck=False, wraparound=False, cdivision=True
"""The compiled position, as Python sees it. Numbers are checked here, before they reach C.

The faces are the exception: tileset.py has checked them, and config.py packs them. engine.pyi says
what each method takes and gives.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from matchlog.core.chance cimport (
    Stream, bytes_of, open_stream, quick_shuffle, read_deal, shuffle,
)
from matchlog.core.compiled cimport (
    MAX_TIME_MS, Encoder, ReportReader, Report, checked_time, emit, within,
)
from matchlog.games.magic_maze cimport consequences
from matchlog.games.magic_maze.checks cimport list_actions
from matchlog.games.magic_maze.codes cimport (
    DO_DISCARD, DO_MOVE, DO_NUDGE, DO_POINT, DO_SAY, DWARF, GAVE_UP, HAND_DEALT, HERO_PLACED,
    MALL_OPENED, NO_REFUSAL, RESIGNED, RUNNING, SOLO_PILE, STOPPED, TIME_CALLED,
)
from matchlog.games.magic_maze.layout cimport (
    NOWHERE, TILE_CELLS, TILES, Spot, Tile, all_leads, cell_at, door_of, is_open, lay_tile,
    place_in_order, spot_of, use_up,
)
from matchlog.games.magic_maze.state cimport (
    ALL_POWERS, ANYWHERE, HEROES, MAX_ACTIONS, MAX_SEATS, NOBODY, ORANGE, PILE_CHANCE, POWERS,
    PURPLE, Deck, timers_watched,
)
from matchlog.games.magic_maze.step cimport play_out, run_out, step
from matchlog.games.magic_maze.talk cimport nudge_refusal, talk_refusal

from matchlog.core.text import MAX_NUMBER
from matchlog.games.magic_maze import codes, terms
from matchlog.games.magic_maze.declarations import DECLARATIONS

cdef enum:
    DECK_CHANCE = 0

cdef ReportReader READER = ReportReader(DECLARATIONS, codes.EffectKind, codes.RefusalKind)
cdef long long LIMIT = MAX_NUMBER
cdef object PythonSpot = terms.Spot


cdef class Engine:
    """Build one with `lay`, then `place`, `stack` and, in mid-match, `resume`."""

    def __init__(self, bytes faces, rules, hands, sand_ms, bytes deal):
        cdef State* state = &self.state
        cdef int seat
        within(len(faces), sizeof(state.layout.faces), sizeof(state.layout.faces))
        memcpy(state.layout.faces, <const char*>faces, sizeof(state.layout.faces))
        read_deal(&state.deal, deal)
        state.rules = rules
        state.layout.squeezes = all_leads(ORANGE) if state.rules & DWARF else 0
        state.seats = within(len(hands), 1, MAX_SEATS)
        for seat in range(state.seats):
            state.hands[seat] = within(hands[seat], 0, ALL_POWERS)
        state.sand_ms = within(sand_ms, 1, 1000 * LIMIT)
        state.pawn = NOBODY

    def lay(self, tile, corner, turn, used, bint start):
        cdef Layout* layout = &self.state.layout
        if place_in_order(layout, within(tile, 0, TILES - 1)) < layout.count:
            raise ValueError(f"tile {tile} is laid twice")
        lay_tile(layout, tile, c_spot(corner), within(turn, 0, 3))
        layout.starts += start
        for spot in used:
            use_up(layout, laid_cell(layout, spot))

    def place(self, spots, out):
        cdef int hero
        within(self.state.layout.starts, 1, 2)
        self.state.out = within(out, 0, (1 << HEROES) - 1)
        for hero in range(HEROES):
            if spots[hero] is None and self.state.out >> hero & 1:
                self.state.heroes[hero] = NOWHERE
            else:
                self.state.heroes[hero] = laid_cell(&self.state.layout, spots[hero])

    def stack(self, top, hidden, bottom, pile, turned):
        cdef State* state = &self.state
        cdef int place
        tiles = [*top, *hidden, *bottom]
        laid = state.layout.laid[:state.layout.count]
        if len({*tiles, *laid}) != len(tiles) + len(laid) or sorted(pile) != list(range(POWERS)):
            raise ValueError("a tile or a power is there twice")
        for place, tile in enumerate(tiles):
            state.deck.tiles[place] = within(tile, 0, TILES - 1)
        state.deck.count = len(tiles)
        state.deck.hidden_from, state.deck.hidden_to = len(top), len(top) + len(hidden)
        for place in range(POWERS):
            state.pile.powers[place] = pile[place]
        state.pile.turned = state.pile.seen = within(turned, 0, POWERS)

    def resume(self, progress):
        cdef State* state = &self.state
        state.phase = within(progress.phase, 0, STOPPED)
        state.started = progress.started
        state.stolen, state.talk = progress.stolen or state.out != 0, progress.talk
        state.ball_begun = progress.ball_begun and state.heroes[PURPLE] != NOWHERE
        state.discards_due = within(progress.discards_due, 0, 2)
        state.pawn = within(progress.pawn, NOBODY, state.seats - 1)
        state.flips, state.moves = progress.flips, progress.moves
        state.started_ms = checked_time(progress.started_ms)
        state.deadline_ms = within(progress.deadline_ms, -MAX_TIME_MS, MAX_TIME_MS)
        state.ended_ms = within(progress.ended_ms, -MAX_TIME_MS, MAX_TIME_MS)

    def report_setup(self):
        cdef State* state = &self.state
        cdef Report report
        cdef Spot spot
        cdef int number
        report.count = 0
        for number in range(state.layout.starts):
            emit(&report, MALL_OPENED, state.layout.laid[number], number)
        for number in range(HEROES):
            spot = spot_of(&state.layout, state.heroes[number])
            emit(&report, HERO_PLACED, number, spot.x, spot.y, spot.mall)
        if not state.rules & SOLO_PILE:
            for number in range(state.seats):
                emit(&report, HAND_DEALT, number, state.hands[number])
        consequences.show_top(state, &report)
        return READER.effects(&report)

    def act(self, seat, now_ms, verb, hero=0, direction=0, number=0, target=None, origin=None):
        cdef Layout* layout = &self.state.layout
        cdef Report report
        cdef Action action = Action(
            within(verb, 0, DO_NUDGE),
            within(hero, 0, HEROES - 1),
            within(direction, 0, 3),
            NOWHERE if target is None else cell_at(layout, c_spot(target)),
            ANYWHERE if origin is None else cell_at(layout, c_spot(origin)),
            within(number, verb == DO_MOVE, TILES - 1 if verb == DO_DISCARD else LIMIT),
        )
        cdef int actor = within(seat, 0, self.state.seats - 1)
        report.count = 0
        accepted = step(&self.state, actor, &action, checked_time(now_ms), &report)
        return READER.outcome(accepted, &report)

    def legal(self, seat):
        cdef Action actions[MAX_ACTIONS]
        cdef int hand = self.state.hands[within(seat, 0, self.state.seats - 1)]
        cdef int place, count = list_actions(&self.state, hand, actions)
        return [python_action(&self.state.layout, &actions[place]) for place in range(count)]

    def expire(self):
        cdef Report report
        report.count = 0
        run_out(&self.state, &report)
        return READER.effects(&report)

    def shift_deadline(self, delta_ms):
        deadline_ms = self.state.deadline_ms + delta_ms
        self.state.deadline_ms = within(deadline_ms, -MAX_TIME_MS, MAX_TIME_MS)

    def stop(self, seat, now_ms):
        cdef Report report
        cdef int64_t ended_ms = checked_time(now_ms)
        cdef int resigner = NOBODY if seat is None else within(seat, 0, self.state.seats - 1)
        report.count = 0
        if not self.state.started:
            self.state.started_ms = ended_ms
        consequences.end(&self.state, STOPPED if resigner == NOBODY else GAVE_UP, ended_ms)
        emit(&report, TIME_CALLED if resigner == NOBODY else RESIGNED, resigner)
        return READER.effects(&report)

    def redeal(self, bytes deal):
        cdef State* state = &self.state
        cdef Deck* deck = &state.deck
        cdef Stream stream
        read_deal(&state.deal, deal)
        open_stream(&stream, &state.deal, DECK_CHANCE, 0)
        shuffle_afresh(&stream, deck.tiles + deck.hidden_from, deck.hidden_to - deck.hidden_from)
        if state.rules & SOLO_PILE:
            open_stream(&stream, &state.deal, PILE_CHANCE, state.flips)
            shuffle_afresh(&stream, state.pile.powers + state.pile.seen, POWERS - state.pile.seen)

    def playouts(self, int count, uint64_t seed, now_ms=0):
        cdef State state
        cdef int64_t steps = 0, from_ms = checked_time(now_ms)
        cdef int first = self.state.deck.hidden_from, hidden = self.state.deck.hidden_to - first
        with nogil:
            for _ in range(count):
                state = self.state
                quick_shuffle(&seed, &state.deck.tiles[first], hidden)
                steps += play_out(&state, from_ms, &seed)
        return steps

    def copy(self):
        cdef Engine copied = Engine.__new__(Engine)
        copied.state = self.state
        return copied

    def encode(self):
        cdef State* state = &self.state
        cdef Encoder encoder = Encoder()
        cdef int place
        # The deal decides later shuffles; it also keeps anyone from finding the deck by trial.
        for number in bytes_of(&state.deal):
            encoder.put(number)
        for number in (state.rules, state.sand_ms, *self.progress(), state.out, state.layout.count):
            encoder.put(number)
        for tile, x, y, mall, turn, _, used in self.tiles():
            for number in (tile, x, y, mall, turn, used):
                encoder.put(number)
        for place in range(HEROES):
            encoder.put(state.heroes[place])
        for numbers in (self.hands(), *self.deck(), self.pile()[0]):
            encoder.put(len(numbers))
            for number in numbers:
                encoder.put(number)
        encoder.put(state.pile.turned)
        encoder.put(state.pile.seen)
        return encoder.finish()

    @property
    def phase(self):
        return self.state.phase

    @property
    def deadline_ms(self):
        return self.state.deadline_ms

    @property
    def out(self):
        return self.state.out

    @property
    def timers_watched(self):
        return timers_watched(&self.state)

    def progress(self):
        cdef State* state = &self.state
        return (
            state.phase, state.started, state.stolen, state.talk, state.ball_begun,
            state.discards_due, state.pawn, state.flips, state.moves,
            state.started_ms, state.deadline_ms, state.ended_ms,
        )

    def tiles(self):
        cdef int place
        cdef Layout* layout = &self.state.layout
        return tuple([python_tile(layout, layout.laid[place]) for place in range(layout.count)])

    def heroes(self):
        cdef int hero
        return [python_spot(&self.state.layout, self.state.heroes[hero]) for hero in range(HEROES)]

    def hands(self):
        return self.state.hands[:self.state.seats]

    def deck(self):
        cdef Deck* deck = &self.state.deck
        return (
            deck.tiles[:deck.hidden_from],
            deck.tiles[deck.hidden_from:deck.hidden_to],
            deck.tiles[deck.hidden_to:deck.count],
        )

    def pile(self):
        return self.state.pile.powers[:POWERS], self.state.pile.turned

    def channels(self, seat):
        cdef State* state = &self.state
        cdef int speaker = within(seat, 0, state.seats - 1)
        cdef bint may_stare = state.phase == RUNNING and state.seats > 1
        return (
            talk_refusal(state, DO_SAY) == NO_REFUSAL,
            talk_refusal(state, DO_POINT) == NO_REFUSAL,
            may_stare,
            may_stare and nudge_refusal(state, speaker) == NO_REFUSAL,
        )


cdef Spot c_spot(object spot) except *:
    x, y, mall = spot
    return Spot(within(x, -LIMIT, LIMIT), within(y, -LIMIT, LIMIT), within(mall, 0, 1))


cdef int laid_cell(const Layout* layout, object spot) except -1:
    cdef int cell = cell_at(layout, c_spot(spot))
    if cell == NOWHERE:
        raise ValueError(f"no tile lies at {spot}")
    return cell


cdef object python_spot(const Layout* layout, int cell):
    if cell == NOWHERE:
        return None
    cdef Spot spot = spot_of(layout, cell)
    return tuple.__new__(PythonSpot, (spot.x, spot.y, spot.mall))


cdef tuple python_action(const Layout* layout, const Action* action):
    target = None if action.verb == DO_MOVE else python_spot(layout, action.target)
    return action.verb, action.hero, action.direction, action.number, target


cdef tuple python_tile(const Layout* layout, int number):
    cdef const Tile* tile = &layout.tiles[number]
    cdef int side, place, doors = 0, used = 0
    for side in range(4):
        doors |= (layout.cells[door_of(number, side)].beside[side] != NOWHERE) << side
        doors |= is_open(layout, door_of(number, side)) << 4 + side
    for place in range(TILE_CELLS):
        used |= layout.cells[number * TILE_CELLS + place].used << place
    return number, tile.corner.x, tile.corner.y, tile.corner.mall, tile.turn, doors, used


cdef void shuffle_afresh(Stream* stream, uint8_t* items, int count) noexcept:
    # Sorted first, so that the new order does not depend on the old one.
    cdef bytes ordered = bytes(sorted(items[:count]))
    memcpy(items, <const char*>ordered, count)
    shuffle(stream, items, count)
