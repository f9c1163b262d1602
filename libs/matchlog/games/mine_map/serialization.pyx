# cython: boundscheck=False, wraparound=False, cdivision=True
"""Turns a position into its view, a view into a position, and a position into bytes to hash."""

from libc.stdint cimport uint8_t, uint32_t

from matchlog.core.chance cimport bytes_of
from matchlog.core.compiled cimport Encoder
from matchlog.games.mine_map.actions cimport abilities, cost, sale_price
from matchlog.games.mine_map.state cimport *

from matchlog.core.errors import InputError
from matchlog.games.mine_map.cards import (
    BONUSES,
    ENDING_NAMES,
    GEM_NAMES,
    PHASE_NAMES,
    SOURCE_NAMES,
    SUPPORT_NAMES,
)
from matchlog.games.mine_map.explanations import question
from matchlog.games.mine_map.view import MapCard, Pending, RowCard, SeatView, View

cdef enum:
    MAX_COUNTER = 1_000_000_000

cdef dict MAP_CARDS = {card: MapCard(card, bonus.text) for card, bonus in BONUSES.items()}
cdef tuple SUPPORTS_BY_NAME = tuple(map(SUPPORT_NAMES.index, sorted(SUPPORT_NAMES)))


cdef object view_of(const State* state, tuple faces):
    cdef int index
    cdef uint32_t able = abilities(state), deck = members(&state.deck), market = on_sale(state)
    cdef bint over = state.phase == OVER
    row = tuple([row_card(&state.row[index]) for index in range(SLOTS)])
    pending = tuple([pending_of(&state.stack[index]) for index in range(state.depth)])
    return View(
        phase=PHASE_NAMES[<int>state.phase],
        ending=ENDING_NAMES[<int>state.ending] if over else None,
        round=state.round,
        max_rounds=state.rules.max_rounds,
        turns=state.turns,
        active=state.active,
        regular=state.regular,
        decider=None if over else decider(state),
        question=question(pending[state.depth - 1], row) if pending else "",
        pending=pending,
        extra_turns=tuple(state.extra_turns.items[:state.extra_turns.size]),
        last_turns=optional(state.last_turns),
        deadline_ms=state.deadline_ms if state.rules.turn_ms and not over else None,
        row=row,
        blocked=tuple([index for index in range(SLOTS) if state.row[index].blocked]),
        map=tuple([MAP_CARDS[index] for index in range(CARDS + 1) if has(state.map, index)]),
        deck=tuple([index for index in range(CARDS + 1) if has(deck, index)]),
        market=tuple([face_or_gap(state.market[index], faces) for index in range(STALLS)]),
        pinned=tuple([faces[state.pinned.items[index]] for index in range(state.pinned.size)]),
        support_deck=sorted_faces(members(&state.support_deck), faces),
        costs={
            SUPPORT_NAMES[index]: cost(state, index, able)
            for index in range(SUPPORTS)
            if has(market, index)
        },
        seats=tuple([seat_of(&state.seats[index], faces) for index in range(state.rules.players)]),
        bag={GEM_NAMES[index]: state.bag[index] for index in range(KINDS)},
        destroyed={GEM_NAMES[index]: state.destroyed[index] for index in range(KINDS)},
        gem_prices={GEM_NAMES[index]: sale_price(state, index, 0) for index in range(KINDS)},
        sale_prices={GEM_NAMES[index]: sale_price(state, index, able) for index in range(KINDS)},
        half_price=state.half_price,
        shared_doppelganger=state.shared_doppelganger,
        wild_turn_taken=state.wild_turn_taken,
        storehouse=state.storehouse,
        repeat_round=state.repeat_round,
        spent=tuple([face.name for face in sorted_faces(state.spent, faces)]),
    )


cdef object optional(int number):
    return None if number == NONE else number


cdef tuple gem_names(const uint8_t* gems):
    cdef tuple names = ()
    cdef int index
    for index in range(KINDS):
        names += (GEM_NAMES[alphabetical(index)],) * gems[alphabetical(index)]
    return names


cdef object face_or_gap(int support, tuple faces):
    return None if support == NONE else faces[support]


cdef tuple sorted_faces(uint32_t supports, tuple faces):
    return tuple([faces[support] for support in SUPPORTS_BY_NAME if has(supports, support)])


cdef object row_card(const Slot* slot):
    if not slot.card:
        return None
    return RowCard(slot.card, MAP_CARDS[slot.card].bonus, gem_names(slot.gems))


cdef object seat_of(const Seat* seat, tuple faces):
    return SeatView(seat.money, gem_names(seat.gems), sorted_faces(seat.support, faces))


cdef object pending_of(const Frame* frame):
    return Pending(
        SOURCE_NAMES[frame.source],
        frame.stage,
        optional(frame.seat),
        optional(frame.card),
        None if frame.support == NONE else SUPPORT_NAMES[frame.support],
        optional(frame.amount),
    )


# A view may have been made by anyone, so each number is checked on its way in.


cdef int read_view(State* state, object view) except -1:
    cdef int index, last_seat = state.rules.players - 1
    state.phase = <Phase>number_of(view.phase, PHASE_NAMES)
    state.ending = <Ending>number_of(view.ending or ENDING_NAMES[0], ENDING_NAMES)
    state.round = within(view.round, 1, state.rules.max_rounds)
    state.turns = within(view.turns, 1, MAX_COUNTER)
    state.active = within(view.active, 0, last_seat)
    state.regular = within(view.regular, 0, last_seat)
    state.last_turns = within_or_none(view.last_turns, 0, state.rules.players)
    state.deadline_ms = view.deadline_ms or 0
    read_pile(&state.extra_turns, [within(seat, 0, last_seat) for seat in view.extra_turns])
    state.depth = within(len(view.pending), 0, MAX_DEPTH)
    for index in range(state.depth):
        read_frame(&state.stack[index], view.pending[index], last_seat)

    read_cards(state, view)
    within(len(view.seats), state.rules.players, state.rules.players)
    for index, seat in enumerate(view.seats):
        state.seats[index].money = within(seat.money, 0, MAX_COUNTER)
        read_gems(state.seats[index].gems, seat.gems)
        for support in support_numbers(seat.support):
            state.seats[index].support |= bit(support)
    for index, gem in enumerate(GEM_NAMES):
        state.bag[index] = within(view.bag[gem], 0, GEMS_A_KIND)
        state.destroyed[index] = within(view.destroyed[gem], 0, GEMS_A_KIND)
        state.raises[index] = within(view.gem_prices[gem] - state.rules.gem_prices[index], 0, 999)

    state.half_price = view.half_price
    state.shared_doppelganger = view.shared_doppelganger
    state.wild_turn_taken = view.wild_turn_taken
    state.storehouse = within(view.storehouse, 0, MAX_COUNTER)
    state.repeat_round = within(view.repeat_round, 0, MAX_COUNTER)
    for name in view.spent:
        state.spent |= bit(number_of(name, SUPPORT_NAMES))
    return 0


cdef int read_cards(State* state, object view) except -1:
    cdef int index
    within(len(view.row), SLOTS, SLOTS)
    for index, slot in enumerate(view.row):
        state.row[index].blocked = index in view.blocked
        if slot is not None:
            state.row[index].card = within(slot.card, 1, CARDS)
            read_gems(state.row[index].gems, slot.gems)
            state.row[index].total = len(slot.gems)
    for placed in view.map:
        state.map |= bit(within(placed.card, 1, CARDS))
        state.score += 1
    read_pile(&state.deck, [within(card, 1, CARDS) for card in view.deck])
    within(len(view.market), STALLS, STALLS)
    for index, face in enumerate(view.market):
        state.market[index] = NONE if face is None else number_of(face.name, SUPPORT_NAMES)
    read_pile(&state.pinned, support_numbers(view.pinned))
    read_pile(&state.support_deck, support_numbers(view.support_deck))
    state.unseen_support = state.support_deck.size
    return 0


cdef int read_frame(Frame* frame, object pending, int last_seat) except -1:
    frame.source = number_of(pending.source, SOURCE_NAMES)
    frame.stage = within(pending.stage, 0, 255)
    frame.seat = within_or_none(pending.seat, 0, last_seat)
    frame.card = within_or_none(pending.card, 1, CARDS)
    frame.support = NONE if pending.support is None else number_of(pending.support, SUPPORT_NAMES)
    frame.amount = within_or_none(pending.amount, 0, last_seat)
    return 0


cdef int read_gems(uint8_t* gems, object names) except -1:
    within(len(names), 0, GEMS)
    for name in names:
        gems[number_of(name, GEM_NAMES)] += 1
    return 0


cdef int read_pile(Pile* pile, list items) except -1:
    within(len(items), 0, CARDS)
    for item in items:
        append(pile, item)
    return 0


cdef list support_numbers(object faces):
    return [number_of(face.name, SUPPORT_NAMES) for face in faces]


cdef int number_of(object name, tuple names) except -1:
    if name not in names:
        raise InputError(f"not a view of this table: nothing is called {name!r}")
    return names.index(name)


cdef int within(object number, int low, int high) except -1:
    if not low <= number <= high:
        raise InputError(f"not a view of this table: {number} is not from {low} to {high}")
    return number


cdef int within_or_none(object number, int low, int high) except -2:
    return NONE if number is None else within(number, low, high)


# The encoding leaves out `state.rules`, since the log's first entry holds the options.


cdef bytes encoding_of(const State* state):
    cdef Encoder out = Encoder()
    cdef const Frame* frame
    cdef int index
    put_all(out, [<int>state.phase, <int>state.ending, state.round, state.turns, state.active])
    put_all(out, [state.regular, state.last_turns, state.deadline_ms, state.map, state.spent])
    put_all(out, [state.storehouse, state.repeat_round, state.half_price])
    put_all(out, [state.shared_doppelganger, state.wild_turn_taken, state.unseen_support])
    put_all(out, [state.market[index] for index in range(STALLS)])
    put_all(out, [state.raises[index] for index in range(KINDS)])
    put_all(out, [state.draws[index] for index in range(<int>PURPOSES)])
    out.put(state.depth)
    for index in range(state.depth):
        frame = &state.stack[index]
        put_all(out, [frame.source, frame.stage, frame.seat, frame.card])
        put_all(out, [frame.support, frame.amount])
    for index in range(SLOTS):
        put_all(out, [state.row[index].card, state.row[index].blocked])
        put_all(out, state.row[index].gems[:KINDS])
    for index in range(state.rules.players):
        put_all(out, [state.seats[index].money, state.seats[index].support])
        put_all(out, state.seats[index].gems[:KINDS])
    put_all(out, state.bag[:KINDS])
    put_all(out, state.destroyed[:KINDS])
    put_all(out, bytes_of(&state.deal))
    put_pile(out, &state.deck)
    put_pile(out, &state.support_deck)
    put_pile(out, &state.pinned)
    put_pile(out, &state.extra_turns)
    put_pile(out, &state.scripted_draws)
    return out.finish()


cdef int put_all(Encoder out, object numbers) except -1:
    for number in numbers:
        out.put(number)
    return 0


cdef int put_pile(Encoder out, const Pile* pile) except -1:
    out.put(pile.size)
    return put_all(out, pile.items[:pile.size])
