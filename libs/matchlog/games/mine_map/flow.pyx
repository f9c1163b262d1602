# cython: boundscheck=False, wraparound=False, cdivision=True
"""The order of things: the steps of a turn, who plays next, rounds, and the end."""

from libc.string cimport memset

from matchlog.core.bits cimport lowest_bit, without_lowest
from matchlog.core.compiled cimport emit
from matchlog.games.mine_map.actions cimport fill_storehouse, offer_turn, pay_interest, take_turn
from matchlog.games.mine_map.bonuses cimport ask, reply
from matchlog.games.mine_map.state cimport *


cdef void begin(State* state, Menu* menu, Report* report) noexcept nogil:
    begin_round(state, report)
    advance(state, menu, report)


cdef void play(State* state, Action action, Menu* menu, Report* report) noexcept nogil:
    if state.depth:
        reply(state, action, report)
    elif take_turn(state, action, report):
        begin_completion(state)
    advance(state, menu, report)


cdef void advance(State* state, Menu* menu, Report* report) noexcept nogil:
    while True:
        menu.count = 0
        if state.phase == OVER:
            return
        if state.depth:
            ask(state, menu, report)
            if menu.count > 1:
                return
            if menu.count:
                reply(state, menu.actions[0], report)
        elif state.phase == ACTION:
            offer_turn(state, menu)
            return
        elif state.phase == COMPLETION:
            end_turn(state, report)
        else:
            pass_the_turn(state, report)


cdef bint is_waiting(State* state, Menu* menu) noexcept nogil:
    menu.count = 0
    if not state.depth:
        if state.phase == ACTION:
            offer_turn(state, menu)
        return state.phase in (ACTION, OVER)
    if state.phase == OVER or decider(state) == NONE:
        return False
    ask(state, menu, NULL)
    return menu.count > 1


cdef void begin_completion(State* state) noexcept nogil:
    cdef int slot, empty = 0
    for slot in range(SLOTS):
        empty += (state.row[slot].card != 0) & (state.row[slot].total == 0)
    state.phase = COMPLETION
    if empty:
        push(state, PLACE_TWO if empty >= 3 else PLACE_ONE)


cdef void end_turn(State* state, Report* report) noexcept nogil:
    cdef unsigned vacant = 0
    cdef int slot
    for slot in range(SLOTS):
        vacant |= (not state.row[slot].card | state.row[slot].blocked) << slot
    while vacant:
        refill(state, lowest_bit(vacant), report)
        vacant = without_lowest(vacant)
    state.phase = BETWEEN_TURNS
    if total(state.destroyed) == GEMS and not empty_cards(state):
        finish(state, GEMS_GONE, report)


cdef void refill(State* state, int slot, Report* report) noexcept nogil:
    state.row[slot].blocked = state.deck.size > 0 and total(state.bag) == 0
    if state.row[slot].blocked:
        emit(report, SLOT_BLOCKED, slot)
    elif state.deck.size:
        state.row[slot].card = take_from_deck(state, 0, report)
        emit(report, CARD_DEALT, state.row[slot].card, slot)
        stock_card(state, slot, state.rules.refill, report)


cdef void pass_the_turn(State* state, Report* report) noexcept nogil:
    cdef bint round_played = state.regular == state.rules.players - 1
    if state.extra_turns.size:
        begin_turn(state, take(&state.extra_turns, 0), EXTRA_TURN_BEGAN, report)
    elif round_played and not state.wild_turn_taken and has(owned(state), WILD_CARD):
        state.wild_turn_taken = True
        start_clock(state)
        push(state, WILD_TURN)
    elif state.last_turns == 0:
        finish(state, LAST_TURNS_PLAYED, report)
    elif not round_played:
        begin_regular_turn(state, state.regular + 1, report)
    elif state.round >= state.rules.max_rounds:
        finish(state, ROUNDS_USED_UP, report)
    else:
        begin_round(state, report)


cdef void begin_round(State* state, Report* report) noexcept nogil:
    cdef int slot
    state.round += 1
    memset(state.raises, 0, sizeof(state.raises))
    state.half_price = state.shared_doppelganger = state.wild_turn_taken = False
    emit(report, ROUND_BEGAN, state.round)
    for slot in range(SLOTS):
        if state.row[slot].blocked:
            refill(state, slot, report)
    if has(owned(state), STOREHOUSE):
        fill_storehouse(state, report)
    begin_regular_turn(state, 0, report)


cdef void begin_regular_turn(State* state, int seat, Report* report) noexcept nogil:
    state.regular = seat
    if state.last_turns != NONE:
        state.last_turns -= 1
    begin_turn(state, seat, TURN_BEGAN, report)


cdef void begin_turn(State* state, int seat, EffectKind kind, Report* report) noexcept nogil:
    state.phase = ACTION
    state.active = seat
    state.turns += 1
    state.spent = 0
    start_clock(state)
    emit(report, kind, seat)
    if has(state.seats[seat].support, INTEREST):
        pay_interest(state, report)


cdef inline void start_clock(State* state) noexcept nogil:
    if state.rules.turn_ms:
        state.deadline_ms = state.now_ms + state.rules.turn_ms
