# cython: boundscheck=False, wraparound=False, cdivision=True
"""Sets a match up, and shuffles."""

from libc.stdint cimport uint8_t, uint32_t

from matchlog.core.chance cimport Stream, open_stream, shuffle
from matchlog.core.compiled cimport emit
from matchlog.games.mine_map.state cimport *

from matchlog.games.mine_map.cards import GEM_NAMES, SUPPORT_NAMES


cdef int read_rules(Rules* rules, int players, object options) except -1:
    if not 1 <= players <= MAX_SEATS:
        raise ValueError(f"Mine Map has no table for {players}")
    rules.players = players
    rules.refill = 1 if options.refill == "one" else players
    rules.max_rounds = options.max_rounds
    rules.turn_ms = 1000 * (options.turn_seconds or 0)
    rules.supports = 0
    for gem, name in enumerate(GEM_NAMES):
        rules.gem_prices[gem] = options.price(name)
    for support, name in enumerate(SUPPORT_NAMES):
        rules.support_prices[support] = options.price(name)
        if name not in options.without:
            rules.supports |= bit(support)
    return 0


cdef void shuffle_hidden(State* state) noexcept nogil:
    reorder(state, &state.deck, state.deck.size, MAP_ORDER, 1, CARDS)
    reorder(state, &state.support_deck, state.unseen_support, SUPPORT_ORDER, 0, SUPPORTS)
    state.scripted_draws.size = 0


cdef void reorder(
    const State* state, Pile* pile, int size, Purpose purpose, int first, int count
) noexcept nogil:
    """Shuffles a full pack, and puts the top `size` cards of a pile in the order they have there.

    So a card that is left out, or named by a script, does not move the others.
    """
    cdef Stream stream
    cdef uint8_t pack_of_cards[CARDS]
    cdef uint32_t present = 0
    cdef int index, filled = 0
    for index in range(size):
        present |= bit(pile.items[index])
    for index in range(count):
        pack_of_cards[index] = first + index
    open_stream(&stream, &state.deal, purpose, 0)
    shuffle(&stream, pack_of_cards, count)
    for index in range(count):
        if has(present, pack_of_cards[index]):
            pile.items[filled] = pack_of_cards[index]
            filled += 1


cdef int set_up(State* state, object setup, Report* report) except -1:
    cdef int index
    state.last_turns = NONE
    state.regular = state.rules.players - 1
    for index in range(KINDS):
        state.bag[index] = GEMS_A_KIND
    for name in setup.named_gems():
        state.bag[GEM_NAMES.index(name)] -= 1
    for card in set(range(1, CARDS + 1)).difference(setup.named_cards()):
        append(&state.deck, card)
    named = setup.named_support()
    for index in range(SUPPORTS):
        if has(state.rules.supports, index) and SUPPORT_NAMES[index] not in named:
            append(&state.support_deck, index)
    state.unseen_support = state.support_deck.size
    shuffle_hidden(state)

    for card in setup.map:
        state.map |= bit(card)
        state.score += 1
    for index, seat in enumerate(setup.seats):
        set_up_seat(&state.seats[index], seat)
    set_up_row(state, setup.row, report)
    put_on_top(&state.deck, setup.deck)
    set_up_market(state, setup, report)
    for name in setup.bag:
        state.bag[GEM_NAMES.index(name)] += 1
        append(&state.scripted_draws, GEM_NAMES.index(name))
    return 0


cdef int set_up_seat(Seat* seat, object given) except -1:
    seat.money = given.money
    for name in given.gems:
        seat.gems[GEM_NAMES.index(name)] += 1
    for name in given.support:
        seat.support |= bit(SUPPORT_NAMES.index(name))
    return 0


cdef int set_up_row(State* state, object row, Report* report) except -1:
    cdef int slot, gem
    for slot in range(SLOTS):
        given = row[slot] if slot < len(row) else None
        if given is not None:
            state.row[slot].card = given.card
        elif state.deck.size and total(state.bag):
            state.row[slot].card = take(&state.deck, 0)
        else:
            state.row[slot].blocked = not total(state.bag)
            continue
        emit(report, CARD_DEALT, state.row[slot].card, slot)
        if given is None or given.gems is None:
            stock_card(state, slot, state.rules.players, report)
            continue
        for name in given.gems:
            gem = GEM_NAMES.index(name)
            lay_gem(&state.row[slot], gem)
            emit(report, GEM_LAID, state.row[slot].card, gem)
    return 0


cdef int set_up_market(State* state, object setup, Report* report) except -1:
    cdef int stall
    for stall in range(STALLS):
        state.market[stall] = NONE
    for stall, name in enumerate(setup.market):
        state.market[stall] = SUPPORT_NAMES.index(name)
        emit(report, SUPPORT_DEALT, state.market[stall], stall)
    fill_market(state, report)
    put_on_top(&state.support_deck, [SUPPORT_NAMES.index(name) for name in setup.support_deck])
    state.unseen_support = state.support_deck.size
    fill_market(state, report)
    return 0


cdef int put_on_top(Pile* pile, object items) except -1:
    order = [*items, *pile.items[:pile.size]]
    pile.size = 0
    for item in order:
        append(pile, item)
    return 0
