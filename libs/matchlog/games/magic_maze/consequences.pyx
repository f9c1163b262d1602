# cython: boundscheck=False, wraparound=False, cdivision=True
"""What follows from an accepted action: flips, new tiles, the theft and the escape."""

from libc.string cimport memmove

from matchlog.core.chance cimport Stream, open_stream, shuffle
from matchlog.core.compiled cimport emit
from matchlog.games.magic_maze.checks cimport hero_off_item, is_exit_for, two_can_go
from matchlog.games.magic_maze.codes cimport (
    ACTION_TURNED, AUTO_STEAL, BALL_USED, CAMERA, CAMERA_DESTROYED, CAMERAS, DECOYS, DISCARDED,
    ESCAPED, FLIPPED, HAND_DEALT, HANDS_PASSED, HERO_LEFT, ITEM, NO_GROUPS, NOTHING_TO_DISCARD,
    OUT_OF_SAND, PASS_TILES, PILE_RECYCLED, PILE_SHUFFLED, REMODEL, REMODEL_DUE, REMODEL_FAILED,
    SAND_RAN_OUT, SOLO_PILE, STOLE, TILE_LAID, TIMER, TIMERS_UNWATCHED, TIMERS_WATCHED, TOP_SHOWN,
    WON,
)
from matchlog.games.magic_maze.layout cimport (
    NOWHERE, Cell, Spot, Tile, lay_beyond, remove_tile, spot_of, use_up,
)
from matchlog.games.magic_maze.state cimport (
    HEROES, NOBODY, PILE_CHANCE, POWERS, PURPLE, YELLOW, Deck, deck_is_open, timers_watched,
)
from matchlog.games.magic_maze.talk cimport open_talk


cdef void arrive(State* state, int hero, int cell, int64_t now_ms, Report* report) noexcept nogil:
    cdef const Cell* floor = &state.layout.cells[cell]
    if hero == PURPLE and state.ball_begun:
        spend_ball(state, report)
    state.heroes[hero] = cell
    if floor.feature == TIMER and not floor.used:
        flip(state, hero, now_ms, report)
    elif floor.feature == CAMERA and not floor.used and hero == YELLOW and state.rules & CAMERAS:
        destroy_camera(state, cell, report)
    elif floor.feature == ITEM and state.rules & AUTO_STEAL and not state.stolen:
        if hero_off_item(state) == NOBODY:
            steal(state, report)
    elif is_exit_for(state, hero, cell):
        leave(state, hero, now_ms, report)


cdef void flip(State* state, int hero, int64_t now_ms, Report* report) noexcept nogil:
    # An arbiter can add more time than has run out; the lower bulb is then empty, not negative.
    cdef int64_t run_out_ms = max(0, state.sand_ms - (state.deadline_ms - now_ms))
    cdef Spot spot = spot_of(&state.layout, state.heroes[hero])
    use_up(&state.layout, state.heroes[hero])
    state.flips += 1
    state.deadline_ms = now_ms + run_out_ms
    emit(report, FLIPPED, hero, spot.x, spot.y, spot.mall, <int>run_out_ms)
    if state.rules & SOLO_PILE:
        shuffle_pile(state, report)
    elif state.rules & PASS_TILES and state.seats > 1:
        pass_hands(state, report)
    if run_out_ms == 0:
        end(state, OUT_OF_SAND, now_ms)
        emit(report, SAND_RAN_OUT)
        return
    if state.rules & REMODEL and not state.stolen:
        if not two_can_go(state):
            end(state, NOTHING_TO_DISCARD, now_ms)
            emit(report, REMODEL_FAILED)
            return
        state.discards_due = 2
        emit(report, REMODEL_DUE)
    open_talk(state, report)


cdef void pass_hands(State* state, Report* report) noexcept nogil:
    cdef int seat, passed = state.hands[state.seats - 1]
    emit(report, HANDS_PASSED)
    for seat in range(state.seats):
        state.hands[seat], passed = passed, state.hands[seat]
        emit(report, HAND_DEALT, seat, state.hands[seat])


cdef void shuffle_pile(State* state, Report* report) noexcept nogil:
    cdef Stream stream
    cdef int power
    for power in range(POWERS):
        state.pile.powers[power] = power
    open_stream(&stream, &state.deal, PILE_CHANCE, state.flips)
    shuffle(&stream, state.pile.powers, POWERS)
    state.pile.turned = state.pile.seen = state.hands[0] = 0
    emit(report, PILE_SHUFFLED)


cdef void turn_next(State* state, Report* report) noexcept nogil:
    if state.pile.turned == POWERS:
        state.pile.turned = 0
        emit(report, PILE_RECYCLED)
    cdef int power = state.pile.powers[state.pile.turned]
    state.pile.turned += 1
    state.pile.seen = max(state.pile.seen, state.pile.turned)
    state.hands[0] = 1 << power
    emit(report, ACTION_TURNED, 0, power)


cdef void destroy_camera(State* state, int cell, Report* report) noexcept nogil:
    cdef bint watched = timers_watched(state)
    cdef Spot spot = spot_of(&state.layout, cell)
    use_up(&state.layout, cell)
    emit(report, CAMERA_DESTROYED, spot.x, spot.y, spot.mall)
    report_watch(state, watched, report)


cdef void report_watch(const State* state, bint watched_before, Report* report) noexcept nogil:
    if timers_watched(state) != watched_before:
        emit(report, TIMERS_UNWATCHED if watched_before else TIMERS_WATCHED)


cdef void lay_top_tile(State* state, int door, Report* report) noexcept nogil:
    cdef Deck* deck = &state.deck
    cdef int number = deck.tiles[0]
    cdef const Tile* tile = &state.layout.tiles[number]
    cdef bint watched = timers_watched(state)
    deck.count -= 1
    memmove(deck.tiles, deck.tiles + 1, deck.count)
    deck.hidden_from, deck.hidden_to = max(0, deck.hidden_from - 1), max(0, deck.hidden_to - 1)
    lay_beyond(&state.layout, number, door)
    emit(report, TILE_LAID, number, tile.corner.x, tile.corner.y, tile.corner.mall, tile.turn)
    report_watch(state, watched, report)
    show_top(state, report)


cdef void show_top(State* state, Report* report) noexcept nogil:
    if deck_is_open(state) and state.deck.count:
        if state.deck.hidden_from == 0 and state.deck.hidden_to:
            state.deck.hidden_from = 1
        emit(report, TOP_SHOWN, state.deck.tiles[0])


cdef void draw_on_ball(State* state, Report* report) noexcept nogil:
    if state.ball_begun:
        spend_ball(state, report)
    else:
        state.ball_begun = True


cdef void spend_ball(State* state, Report* report) noexcept nogil:
    cdef Spot spot = spot_of(&state.layout, state.heroes[PURPLE])
    use_up(&state.layout, state.heroes[PURPLE])
    state.ball_begun = False
    emit(report, BALL_USED, spot.x, spot.y, spot.mall)


cdef void discard(State* state, int seat, int tile, Report* report) noexcept nogil:
    cdef bint watched = timers_watched(state)
    remove_tile(&state.layout, tile)
    state.deck.tiles[state.deck.count] = tile
    state.deck.count += 1
    state.discards_due -= 1
    emit(report, DISCARDED, seat, tile)
    report_watch(state, watched, report)
    if state.deck.count == 1:
        show_top(state, report)


cdef void steal(State* state, Report* report) noexcept nogil:
    state.stolen = True
    emit(report, STOLE)


cdef void leave(State* state, int hero, int64_t now_ms, Report* report) noexcept nogil:
    state.out |= 1 << hero
    if not state.rules & (DECOYS | NO_GROUPS):
        state.heroes[hero] = NOWHERE
    emit(report, HERO_LEFT, hero)
    if state.out == (1 << HEROES) - 1:
        end(state, ESCAPED, now_ms)
        emit(report, WON, state.flips)


cdef void end(State* state, int phase, int64_t now_ms) noexcept nogil:
    state.phase = phase
    state.ended_ms = now_ms
    state.talk = False
    state.discards_due = 0
