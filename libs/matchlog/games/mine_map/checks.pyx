# cython: boundscheck=False, wraparound=False, cdivision=True
"""An action is legal if it is in the menu. These checks only find the reason for a refusal."""

from libc.stdint cimport uint32_t

from matchlog.core.bits cimport count_bits
from matchlog.core.compiled cimport refuse
from matchlog.games.mine_map.actions cimport abilities, cost, in_menu_order
from matchlog.games.mine_map.state cimport *


cdef bint allows(
    const State* state, const Menu* menu, int seat, Action action, Report* report
) noexcept nogil:
    cdef Action listed = in_menu_order(state, action)
    cdef int index
    if state.phase == OVER:
        return refuse(report, MATCH_OVER)
    if seat != decider(state):
        return refuse(report, NOT_YOUR_TURN, decider(state))
    for index in range(menu.count):
        if menu.actions[index] == listed:
            return True
    if state.depth:
        return refuse(report, NOT_AN_ANSWER, top(state).source)
    if well_formed(action) and not passes_checks(state, action, report):
        return False
    return refuse(report, NO_SUCH_ACTION)


cdef bint well_formed(Action action) noexcept nogil:
    """Whether the gems and the support card that a turn's action names exist."""
    cdef int verb = verb_of(action)
    if verb == SELL:
        return argument(action, 0) < KINDS and argument(action, 1) <= KINDS
    if verb == BUY:
        return argument(action, 0) < SUPPORTS
    if verb == REPEAT:
        return argument(action, 0) <= CARDS
    return verb not in (DESTROY, SHIFT) or argument(action, 1) < KINDS


cdef bint passes_checks(const State* state, Action action, Report* report) noexcept nogil:
    cdef int verb = verb_of(action), first = argument(action, 0), second = argument(action, 1)
    if verb == DIG:
        return check_dig(state, action, report)
    if verb == SELL:
        return check_sale(state, first, second - 1, report)
    if verb == BUY:
        return check_purchase(state, first, report)
    if verb == DESTROY:
        return check_able(state, GEM_BREAKER, report) and check_gem(state, first, second, 1, report)
    if verb == WITHDRAW:
        if has(owned(state), STOREHOUSE):
            return refuse(report, STOREHOUSE_EMPTY)
        return refuse(report, NEEDS_SUPPORT, STOREHOUSE)
    if verb == REPEAT:
        return check_able(state, DOUBLE_BONUS, report) and check_repeat(state, first, report)
    if verb == PILFER:
        return check_able(state, THIEF, report) and refuse(report, BAG_EMPTY)
    if verb == SHIFT:
        return check_able(state, NIMBLE_HANDS, report) and check_shift(state, action, report)
    return verb == REFRESH or refuse(report, NO_QUESTION)


cdef bint check_able(const State* state, int support, Report* report) noexcept nogil:
    if not has(abilities(state), support):
        return refuse(report, NEEDS_SUPPORT, support)
    return not has(state.spent, support) or refuse(report, ALREADY_USED, support)


cdef bint check_gem(
    const State* state, int card, int gem, int count, Report* report
) noexcept nogil:
    cdef int slot = slot_of(state, card)
    if slot == NONE:
        return refuse(report, NOT_IN_ROW, card)
    cdef int there = state.row[slot].gems[gem]
    return there >= count or refuse(report, NOT_ON_CARD, card, gem, there)


cdef bint check_dig(const State* state, Action action, Report* report) noexcept nogil:
    cdef int card = argument(action, 0), pick = argument(action, 1)
    cdef int other_card = argument(action, 2), other_pick = argument(action, 3)
    cdef bint twice = card == other_card and pick % SOLD == other_pick % SOLD
    if max(pick, other_pick) >= SOLD and not check_able(state, PEDDLER, report):
        return False
    if other_card and not (
        check_able(state, SUPER_PICKAXE if card == other_card else DOPPELGANGER, report)
        and check_gem(state, other_card, other_pick % SOLD, 1 + twice, report)
    ):
        return False
    return check_gem(state, card, pick % SOLD, 1, report)


cdef bint check_sale(const State* state, int gem, int other, Report* report) noexcept nogil:
    cdef const Seat* seat = &state.seats[state.active]
    if other != NONE and not check_able(state, BLACK_MARKET, report):
        return False
    if other != NONE and seat.gems[other] <= (other == gem):
        return refuse(report, NOT_IN_HAND, other, seat.gems[other])
    return seat.gems[gem] > 0 or refuse(report, NOT_IN_HAND, gem, 0)


cdef bint check_purchase(const State* state, int support, Report* report) noexcept nogil:
    cdef int price = cost(state, support, abilities(state)), money = state.seats[state.active].money
    if not has(on_sale(state), support):
        return refuse(report, NOT_ON_SALE, support)
    return price <= money or refuse(report, TOO_DEAR, support, price, money)


cdef bint check_repeat(const State* state, int card, Report* report) noexcept nogil:
    if state.round < state.repeat_round:
        return refuse(report, NOT_READY, state.repeat_round)
    return has(state.map, card) or refuse(report, NOT_ON_MAP, card)


cdef bint check_shift(const State* state, Action action, Report* report) noexcept nogil:
    cdef int card = argument(action, 0), to_card = argument(action, 2)
    if slot_of(state, to_card) == NONE:
        return refuse(report, NOT_IN_ROW, to_card)
    if card == to_card:
        return refuse(report, SAME_CARD)
    return check_gem(state, card, argument(action, 1), 1, report)


# Invariants


cdef const char* broken_invariant(const State* state, const Menu* menu) noexcept nogil:
    cdef int seat
    if not gems_add_up(state):
        return "the gems do not add up"
    if not cards_add_up(state):
        return "the map cards do not add up"
    if not supports_add_up(state):
        return "the support cards do not add up"
    for seat in range(state.rules.players):
        if state.seats[seat].money < 0:
            return "a seat is in debt"
    if state.extra_turns.size > MAX_EXTRA_TURNS or not stack_is_sound(state):
        return "the pending bonuses or extra turns are impossible"
    if menu != NULL and (not menu.count) != (state.phase == OVER):
        return "a legal action must be there until the end, and only until then"
    return NULL


cdef bint gems_add_up(const State* state) noexcept nogil:
    cdef int gem, index, found
    cdef const Slot* slot
    for gem in range(KINDS):
        found = state.bag[gem] + state.destroyed[gem]
        for index in range(SLOTS):
            found += state.row[index].gems[gem]
        for index in range(state.rules.players):
            found += state.seats[index].gems[gem]
        if found != GEMS_A_KIND:
            return False
    for index in range(SLOTS):
        slot = &state.row[index]
        if slot.total != total(slot.gems) or slot.total and not slot.card:
            return False
    return True


cdef bint cards_add_up(const State* state) noexcept nogil:
    cdef uint32_t found = state.map | members(&state.deck)
    cdef int slot, count = state.score + state.deck.size
    for slot in range(SLOTS):
        if state.row[slot].card:
            found |= bit(state.row[slot].card)
            count += 1
    return count == CARDS and found == bit(CARDS + 1) - 2 and state.score == count_bits(state.map)


cdef bint supports_add_up(const State* state) noexcept nogil:
    cdef uint32_t found = on_sale(state) | owned(state) | members(&state.support_deck)
    cdef int index, count = state.pinned.size + state.support_deck.size
    for index in range(STALLS):
        count += state.market[index] != NONE
    for index in range(state.rules.players):
        count += count_bits(state.seats[index].support)
    return found == state.rules.supports and count == count_bits(found)


cdef bint stack_is_sound(const State* state) noexcept nogil:
    """Checks what MAX_DEPTH assumes: each stacked bonus belongs to a different card on the map."""
    cdef uint32_t unused = state.map
    cdef int level, source
    for level in range(state.depth):
        source = state.stack[level].source
        if source > CARDS:
            if level:
                return False
        elif has(unused, source):
            unused &= ~bit(source)
        else:
            return False
    return True
