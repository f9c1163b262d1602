# cython: boundscheck=False, wraparound=False, cdivision=True
"""Moves pieces between the places that can hold them. Callers have checked that they may."""

from libc.string cimport memmove

from matchlog.core.chance cimport Stream, draw_below, open_stream
from matchlog.core.compiled cimport emit


cdef int take(Pile* pile, int index) noexcept nogil:
    cdef int item = pile.items[index]
    pile.size -= 1
    memmove(&pile.items[index], &pile.items[index + 1], pile.size - index)
    return item


cdef int pick_from_bag(State* state, Stream* stream) noexcept nogil:
    # Rejection sampling: pick among all 60 gems until the pick is in the bag. Two teams that play
    # one deal then mostly draw the same gem, even when their bags differ.
    cdef int named, gem
    if state.scripted_draws.size:
        gem = take(&state.scripted_draws, 0)
    else:
        named = draw_below(stream, GEMS)
        while named % GEMS_A_KIND >= state.bag[named // GEMS_A_KIND]:
            named = draw_below(stream, GEMS)
        gem = named // GEMS_A_KIND
    state.bag[gem] -= 1
    return gem


cdef int draw_gem(State* state, Purpose purpose) noexcept nogil:
    """Takes a gem out of the bag, which must hold one."""
    cdef Stream stream
    open_stream(&stream, &state.deal, purpose, state.draws[<int>purpose])
    state.draws[<int>purpose] += 1
    return pick_from_bag(state, &stream)


cdef void stock_card(State* state, int slot, int gems, Report* report) noexcept nogil:
    """Draws onto a card that has just been dealt, while the bag lasts."""
    cdef Stream stream
    cdef int gem, card = state.row[slot].card
    open_stream(&stream, &state.deal, CARD_GEMS, card)
    for _ in range(min(gems, total(state.bag))):
        gem = pick_from_bag(state, &stream)
        lay_gem(&state.row[slot], gem)
        emit(report, GEM_LAID, card, gem)


cdef int take_from_deck(State* state, int index, Report* report) noexcept nogil:
    if state.deck.size == 1:
        state.last_turns = state.rules.players
        emit(report, DECK_EMPTIED, state.regular)
    return take(&state.deck, index)


cdef void place(State* state, int card, Report* report) noexcept nogil:
    """Puts a card of the deck, or an empty one of the row, on the map, and stacks its bonus."""
    cdef int slot = slot_of(state, card)
    state.map |= bit(card)
    state.score += 1
    if slot == NONE:
        take_from_deck(state, find(&state.deck, card), report)
        emit(report, CARD_PLACED_FROM_DECK, card, state.score)
    else:
        state.row[slot].card = 0
        emit(report, CARD_PLACED, card, state.score)
    if state.score == CARDS:
        finish(state, MAP_COMPLETE, report)
    else:
        push(state, card)


cdef void push(State* state, int source) noexcept nogil:
    state.stack[state.depth] = Frame(source, 0, NONE, NONE, NONE, NONE)
    state.depth += 1


cdef void gain(State* state, int seat, int amount, Report* report) noexcept nogil:
    if amount:
        state.seats[seat].money += amount
        emit(report, MONEY_GAINED, seat, amount)


cdef int take_support(State* state, int index) noexcept nogil:
    if index < state.unseen_support:
        state.unseen_support -= 1
    return take(&state.support_deck, index)


cdef void fill_market(State* state, Report* report) noexcept nogil:
    cdef int stall
    for stall in range(STALLS):
        if state.market[stall] == NONE and state.support_deck.size:
            state.market[stall] = take_support(state, 0)
            emit(report, SUPPORT_DEALT, state.market[stall], stall)


cdef void acquire(State* state, int seat, int support, Report* report) noexcept nogil:
    """Hands a market card, pinned or not, to a seat."""
    cdef int stall, pin = find(&state.pinned, support)
    if pin != NONE:
        take(&state.pinned, pin)
    for stall in range(STALLS):
        if state.market[stall] == support:
            state.market[stall] = NONE
    state.seats[seat].support |= bit(support)
    fill_market(state, report)


cdef void give_back(State* state, int support, Report* report) noexcept nogil:
    """Puts an owned card under the support deck, and resets its counters."""
    cdef int seat = owner_of(state, support)
    state.seats[seat].support &= ~bit(support)
    if support == STOREHOUSE:
        state.storehouse = 0
    elif support == DOUBLE_BONUS:
        state.repeat_round = 0
    append(&state.support_deck, support)
    emit(report, SUPPORT_RETURNED, seat, support)
    fill_market(state, report)


cdef void finish(State* state, Ending ending, Report* report) noexcept nogil:
    state.phase = OVER
    state.ending = ending
    state.depth = 0
    state.deadline_ms = 0
    emit(report, MATCH_ENDED, ending, state.score)
