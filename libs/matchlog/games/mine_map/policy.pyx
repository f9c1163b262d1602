# cython: boundscheck=False, wraparound=False, cdivision=True
"""The greedy bot, which also plays the searching bot's playouts.

Cards are lost only at the very end, when the deck has run out and the row must be cleared in one
turn each. So the plan is to buy the cards that make those turns strong, to wear every row card down
to one gem before letting the deck run out, and to save a repeat for then.
"""

from libc.stdint cimport uint32_t

from matchlog.games.mine_map.actions cimport abilities, cost, sale_price
from matchlog.games.mine_map.state cimport *

cdef enum:
    # A free ability comes before the action, and shopping before digging.
    FREE = 3000
    BUYING = 2000
    SAVING = 1000
    NEVER = -5000

    GEM_OFF_ROW = 40  # the unit of the other ratings: one gem fewer to dig
    LATE_DECK = 4     # with this many cards left in the deck, the end is being prepared
    EARLY_DECK = 8    # with fewer, a card that only brings money no longer pays
    PATIENCE_ROUNDS = 100  # after these, it stops saving up, however long the game may last

cdef struct Plan:
    uint32_t able
    bint closing    # the deck is empty
    bint levelling  # the deck is nearly empty
    bint shopping   # the team lacks a card that it wants, and has the time to get it
    bint selling    # selling the active seat's gems would pay for one
    bint browsing   # the seat could pay for one, but the card is in the support deck
    bint waiting    # it has an income, and digging would end the game too soon
    int gems[SLOTS]  # on each row card; NONE for an empty slot
    int row_value


cdef Action best_rated(const State* state, const Menu* menu) noexcept nogil:
    cdef int ratings[MAX_ACTIONS]
    cdef int index, best = 0
    rate_menu(state, menu, ratings)
    for index in range(1, menu.count):
        if ratings[index] > ratings[best]:
            best = index
    return menu.actions[best]


cdef void rate_menu(const State* state, const Menu* menu, int* ratings) noexcept nogil:
    cdef Plan plan
    cdef int index
    make_plan(state, &plan)
    for index in range(menu.count):
        ratings[index] = rate(state, &plan, menu.actions[index])


cdef void make_plan(const State* state, Plan* plan) noexcept nogil:
    cdef int slot, most = 0
    plan.able = abilities(state)
    plan.closing = state.deck.size == 0
    plan.levelling = 0 < state.deck.size <= LATE_DECK and rounds_to_spare(state) > 0
    for slot in range(SLOTS):
        plan.gems[slot] = state.row[slot].total if state.row[slot].card else NONE
        most = max(most, plan.gems[slot])
    plan.row_value = row_value(plan, plan.gems)
    plan_shopping(state, plan)
    plan.waiting = state.deck.size == 1 and most <= 1 and rounds_to_spare(state) > 0 and (
        plan.shopping and has_income(state) or state.repeat_round > state.round + 1
    )


cdef inline int rounds_to_spare(const State* state) noexcept nogil:
    return min(state.rules.max_rounds, PATIENCE_ROUNDS) - state.round - state.deck.size - SLOTS


cdef inline bint has_income(const State* state) noexcept nogil:
    return has(owned(state), STOREHOUSE) or has(owned(state), THIEF) and total(state.bag) > 0


cdef void plan_shopping(const State* state, Plan* plan) noexcept nogil:
    cdef const Seat* seat = &state.seats[state.active]
    cdef uint32_t market = on_sale(state), for_sale = state.rules.supports & ~owned(state)
    cdef int gem, support, price, means = seat.money
    cdef bint in_view = False
    plan.shopping = plan.selling = plan.browsing = False
    if plan.closing or rounds_to_spare(state) <= 0:
        return
    for gem in range(KINDS):
        means += seat.gems[gem] * sale_price(state, gem, plan.able)
    for support in range(SUPPORTS):
        if not has(for_sale, support) or worth(state, support) <= 0:
            continue
        price = cost(state, support, plan.able)
        plan.shopping = True
        if price <= means and has(market, support):
            in_view = True
        if price <= seat.money:
            plan.browsing = True
        elif price <= means:
            plan.selling = True
    plan.browsing = plan.browsing and not in_view
    plan.selling = plan.selling and not plan.browsing


cdef int worth(const State* state, int support) noexcept nogil:
    """How much the team wants a support card; 0 if it is not worth the turns that it takes."""
    cdef bint early = state.deck.size >= EARLY_DECK, solo = state.rules.players == 1
    if support == DOUBLE_BONUS:
        return 90
    if support == WILD_CARD:
        return 80 if state.rules.refill <= 2 else 0
    if support == DOPPELGANGER:
        return 70
    if support == SUPER_PICKAXE:
        return 60
    if support == CARTOGRAPHER or support == NIMBLE_HANDS:
        return 40 if solo else 0
    if support == THIEF or support == STOREHOUSE:
        return 50 if early or not has_income(state) else 0
    if support == INTEREST:
        return 30 if early and state.rules.players < MAX_SEATS else 0
    return 0


cdef int rate(const State* state, const Plan* plan, Action action) noexcept nogil:
    cdef int verb = verb_of(action), first = argument(action, 0), rating
    if verb == DIG:
        return rate_dig(state, plan, action)
    if verb == DESTROY:
        return row_gain(state, plan, first, 0, 0)
    if verb == CHOOSE_GEM:
        return row_gain(state, plan, first, 0, 0) + gem_rating(state, argument(action, 1))
    if verb == SHIFT:
        rating = row_gain(state, plan, first, 0, argument(action, 2))
        return FREE + rating if plan.closing and rating > 0 else NEVER + rating
    if verb == SELL:
        rating = gem_rating(state, first) + GEM_OFF_ROW // 4 * (argument(action, 1) > 0)
        return rating + (SAVING if plan.selling else SAVING // 2 if plan.waiting else -GEM_OFF_ROW)
    if verb == BUY:
        rating = 0 if plan.closing else worth(state, first)
        return BUYING + rating if rating else NEVER // 2
    if verb == REFRESH:
        return SAVING if plan.browsing else SAVING // 4 if plan.waiting else -2 * GEM_OFF_ROW
    if verb == WITHDRAW or verb == PILFER:
        return 2 * FREE
    if verb == REPEAT:
        rating = bonus_rating(state, plan, first)
        return FREE + rating if rating > 0 and not plan.levelling else NEVER + rating
    if verb == CHOOSE_CARD:
        return rate_card(state, plan, first)
    if verb == CHOOSE_SEAT:
        return rate_seat(state, first)
    if verb == CHOOSE_SUPPORT:
        return rate_support(state, plan, first)
    if verb == CHOOSE_SPLIT:
        return rate_split(state, plan, action)
    return 0


# The row


cdef int row_value(const Plan* plan, const int* gems) noexcept nogil:
    cdef int slot, count = 0, empty = 0, fewest = GEMS, most = 0
    for slot in range(SLOTS):
        if gems[slot] == 0:
            empty += 1
        elif gems[slot] > 0:
            count += gems[slot]
            fewest = min(fewest, gems[slot])
            most = max(most, gems[slot])
    cdef int value = -GEM_OFF_ROW * count
    if plan.closing:
        value += 3 * GEM_OFF_ROW * ((empty > 0) + (empty > 2)) + GEM_OFF_ROW // 2 * empty
        return value - (fewest if count else 0)
    if plan.levelling and most > 1:
        return value - GEM_OFF_ROW // 2 * (empty + most)
    return value + GEM_OFF_ROW // 4 * empty - (4 * fewest if count else 0)


cdef int row_gain(
    const State* state, const Plan* plan, int card, int other_card, int to_card
) noexcept nogil:
    """What it is worth to take a gem off one card or two, and perhaps to put one on another."""
    cdef int gems[SLOTS]
    cdef int slot, here
    for slot in range(SLOTS):
        gems[slot] = plan.gems[slot]
        here = state.row[slot].card
        if here:
            gems[slot] += (here == to_card) - (here == card) - (here == other_card)
    return row_value(plan, gems) - plan.row_value


cdef inline int gem_rating(const State* state, int gem) noexcept nogil:
    return min(state.rules.gem_prices[gem], GEM_OFF_ROW // 4)


cdef int rate_dig(const State* state, const Plan* plan, Action action) noexcept nogil:
    cdef int index, pick
    cdef int rating = row_gain(state, plan, argument(action, 0), argument(action, 2), 0)
    for index in range(0, 4, 2):
        if argument(action, index):
            pick = argument(action, index + 1)
            rating += gem_rating(state, pick % SOLD) + (pick >= SOLD)
    return rating


# Questions


cdef int bonus_rating(const State* state, const Plan* plan, int card) noexcept nogil:
    """What a card's bonus would bring now."""
    cdef int slot, fewest = GEMS
    cdef bint single = False
    for slot in range(SLOTS):
        single = single or plan.gems[slot] == 1
        if plan.gems[slot] != NONE:
            fewest = min(fewest, plan.gems[slot])
    if card == 8:
        return (100 if plan.closing else 20) if single else 0
    if card == 5:
        return 80 if plan.closing and fewest <= 3 else 0
    if card == 10:
        return 90 if plan.closing else 1
    if card == 28 or card == 2:
        return 60 + (card == 28) * 5
    if card == 7 or card == 16:
        return 15
    if card == 14 or card == 24 or card == 26:
        return -30
    if card == 9 or card == 3 or card == 1:
        return (70 if card == 9 else 40) if plan.shopping else 0
    return 0


cdef int rate_card(const State* state, const Plan* plan, int card) noexcept nogil:
    cdef const Frame* frame = top(state)
    if frame.source == 26 or frame.source == 5 and frame.stage:
        return plan.gems[slot_of(state, card)]
    if frame.source == 5:
        return bonus_rating(state, plan, card) - GEM_OFF_ROW * plan.gems[slot_of(state, card)]
    return SAVING + bonus_rating(state, plan, card)


cdef int rate_seat(const State* state, int seat) noexcept nogil:
    cdef const Seat* chosen = &state.seats[seat]
    if top(state).source in (BORROWING_BONUS, 10, WILD_TURN):
        return (
            2 * has(chosen.support, DOPPELGANGER) + 2 * has(chosen.support, SUPER_PICKAXE)
            + has(chosen.support, NIMBLE_HANDS) + has(chosen.support, THIEF)
        )
    return total(chosen.gems) if top(state).source == 20 else chosen.money


cdef int rate_support(const State* state, const Plan* plan, int support) noexcept nogil:
    cdef int source = top(state).source
    if source == BORROWING_BONUS:
        return 1 + worth(state, support) + SAVING * (support in (CARTOGRAPHER, WILD_CARD))
    if source == 11 or source == 15:
        return worth(state, support)
    return -1 - worth(state, support)


cdef int rate_split(const State* state, const Plan* plan, Action action) noexcept nogil:
    """Money is best kept together, as nobody can buy with another's."""
    cdef int seat, richest = 0
    for seat in range(state.rules.players):
        if state.seats[seat].money > state.seats[richest].money:
            richest = seat
    if top(state).source == 9:
        return argument(action, richest)
    return (-GEM_OFF_ROW if plan.shopping else GEM_OFF_ROW) - argument(action, richest)
