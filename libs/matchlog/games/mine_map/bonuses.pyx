# cython: boundscheck=False, wraparound=False, cdivision=True
"""The bonuses of the map cards, each as a short list of steps.

A step offers answers, then performs the one that is chosen. With one answer nobody is asked; with
none, or after `skip`, the rest of the bonus lapses. A step that places a card or repeats a bonus
does so last, because that changes the top of the stack. A step that relies on an earlier choice
checks it before offering, as a frame may have come from a view. The cards' words are in cards.py.
"""

from libc.stdint cimport uint32_t

from matchlog.core.compiled cimport emit
from matchlog.games.mine_map.actions cimport (
    destroy_gem,
    earn_extra_turn,
    move_gem,
    offer_cards,
    offer_gems,
    offer_seats,
    offer_use,
    repeatable,
    use,
)
from matchlog.games.mine_map.state cimport *

cdef enum:
    MAX_STEPS = 5

cdef struct Recipe:
    int steps
    Offer offers[MAX_STEPS]
    Perform performs[MAX_STEPS]

cdef Recipe RECIPES[SOURCES]


cdef void ask(State* state, Menu* menu, Report* report) noexcept nogil:
    cdef const Frame* frame = top(state)
    if frame.stage < RECIPES[frame.source].steps:
        RECIPES[frame.source].offers[frame.stage](state, menu)
    if not menu.count:
        if frame.stage == 0:
            emit(report, BONUS_LAPSED, frame.source)
        state.depth -= 1


cdef void reply(State* state, Action answer, Report* report) noexcept nogil:
    cdef Frame* frame = top(state)
    if verb_of(answer) == SKIP:
        emit(report, DECLINED, state.active)
        state.depth -= 1
    else:
        frame.stage += 1
        RECIPES[frame.source].performs[frame.stage - 1](state, answer, report)


cdef void step(int source, Offer offer_answers, Perform perform):
    cdef Recipe* recipe = &RECIPES[source]
    recipe.offers[recipe.steps] = offer_answers
    recipe.performs[recipe.steps] = perform
    recipe.steps += 1


# Parts that several cards share


cdef void always(const State* state, Menu* menu) noexcept nogil:
    offer(menu, PROCEED, 0)


cdef void if_bag_has_gems(const State* state, Menu* menu) noexcept nogil:
    if total(state.bag):
        offer(menu, PROCEED, 0)


cdef void optional(Menu* menu) noexcept nogil:
    if menu.count:
        offer(menu, SKIP, 0)


cdef void gems_of_another_card(const State* state, Menu* menu) noexcept nogil:
    offer_gems(state, CHOOSE_GEM, top(state).card, menu)


cdef void place_chosen(State* state, Action answer, Report* report) noexcept nogil:
    place(state, argument(answer, 0), report)


cdef void place_top_card(State* state, Action answer, Report* report) noexcept nogil:
    place(state, state.deck.items[0], report)


cdef void if_deck_has_cards(const State* state, Menu* menu) noexcept nogil:
    if state.deck.size:
        offer(menu, PROCEED, 0)


cdef void return_chosen(State* state, Action answer, Report* report) noexcept nogil:
    give_back(state, argument(answer, 0), report)


cdef uint32_t within_reach(const State* state) noexcept nogil:
    return members(&state.deck) | empty_cards(state)


cdef uint32_t extremes(const State* state, uint32_t supports, int sign) noexcept nogil:
    """Of some support cards, the dearest (sign 1) or the cheapest (sign -1)."""
    cdef uint32_t found = 0
    cdef int support, price, best = 0
    for support in range(SUPPORTS):
        if has(supports, support):
            price = sign * state.rules.support_prices[support]
            if not found or price > best:
                found, best = 0, price
            if price == best:
                found |= bit(support)
    return found


cdef void offer_splits(
    const State* state, int amount, bint from_purses, int seat, Action so_far, Menu* menu
) noexcept nogil:
    """Every way to divide an amount among the seats from `seat` on."""
    cdef int share, most = min(amount, state.seats[seat].money) if from_purses else amount
    cdef Action one = pack(0, 1, 0, 0, 0) << 6 * seat
    if seat < state.rules.players - 1:
        for share in range(most + 1):
            offer_splits(
                state, amount - share, from_purses, seat + 1, so_far + (share + 1) * one, menu
            )
    elif most == amount:
        add(menu, so_far + (amount + 1) * one)


# 1: every player gains 2


cdef void pay_everyone(State* state, Action answer, Report* report) noexcept nogil:
    cdef int seat
    for seat in range(state.rules.players):
        gain(state, seat, 2, report)


step(1, always, pay_everyone)


# 2: a gem from each of two row cards goes back to the bag


cdef void return_gem(State* state, Action answer, Report* report) noexcept nogil:
    cdef int card = argument(answer, 0), gem = argument(answer, 1)
    top(state).card = card
    lift_gem(state, card, gem)
    state.bag[gem] += 1
    emit(report, GEM_RETURNED, card, gem)


step(2, gems_of_another_card, return_gem)
step(2, gems_of_another_card, return_gem)


# 3: one player gains 6


cdef void pay_one(State* state, Action answer, Report* report) noexcept nogil:
    gain(state, argument(answer, 0), 6, report)


step(3, offer_seats, pay_one)


# 4, 19, 22, 25 and 29: gems sell for more this round


cdef void raise_prices(State* state, Action answer, Report* report) noexcept nogil:
    cdef int gem, card = top(state).source
    cdef int cards[KINDS]
    cards[<int>RUBY], cards[<int>AMETHYST] = 29, 22
    cards[<int>DIAMOND], cards[<int>AQUAMARINE] = 25, 19
    for gem in range(KINDS):
        if card == 4 or card == cards[gem]:
            state.raises[gem] += 1
            emit(report, GEM_PRICE_RAISED, gem, state.rules.gem_prices[gem] + state.raises[gem])


for source in (4, 19, 22, 25, 29):
    step(source, always, raise_prices)


# 5: clear a card of up to three gems onto the others, and place it


cdef void other_row_cards(const State* state, Menu* menu) noexcept nogil:
    cdef int slot
    for slot in range(SLOTS):
        if state.row[slot].card and state.row[slot].card != top(state).card:
            offer(menu, CHOOSE_CARD, state.row[slot].card)


cdef void clearable_cards(const State* state, Menu* menu) noexcept nogil:
    cdef int slot, cards = 0
    for slot in range(SLOTS):
        cards += state.row[slot].card != 0
    for slot in range(SLOTS):
        if state.row[slot].card and state.row[slot].total <= (3 if cards > 1 else 0):
            offer(menu, CHOOSE_CARD, state.row[slot].card)


cdef void start_clearing(State* state, Action answer, Report* report) noexcept nogil:
    top(state).card = argument(answer, 0)
    emit(report, CARD_CHOSEN, state.active, top(state).card)
    place_once_clear(state, report)


cdef void cards_for_next_gem(const State* state, Menu* menu) noexcept nogil:
    cdef int slot = slot_of(state, top(state).card)
    if slot != NONE and state.row[slot].total:
        other_row_cards(state, menu)


cdef void clear_next_gem(State* state, Action answer, Report* report) noexcept nogil:
    cdef int index = 0, card = top(state).card
    while not state.row[slot_of(state, card)].gems[alphabetical(index)]:
        index += 1
    move_gem(state, card, alphabetical(index), argument(answer, 0), report)
    place_once_clear(state, report)


cdef void place_once_clear(State* state, Report* report) noexcept nogil:
    cdef Frame* frame = top(state)
    if has(empty_cards(state), frame.card):
        frame.stage = 2
        place(state, frame.card, report)
    else:
        frame.stage = 1


step(5, clearable_cards, start_clearing)
step(5, cards_for_next_gem, clear_next_gem)


# 6: every player draws a gem


cdef void hand_out_gems(State* state, Action answer, Report* report) noexcept nogil:
    cdef int offset, seat, gem
    for offset in range(min(state.rules.players, total(state.bag))):
        seat = (state.active + offset) % state.rules.players
        gem = draw_gem(state, HANDING_OUT)
        state.seats[seat].gems[gem] += 1
        emit(report, GEM_DRAWN, seat, gem)


step(6, if_bag_has_gems, hand_out_gems)


# 7: may use a market card once


cdef void usable_market_cards(const State* state, Menu* menu) noexcept nogil:
    cdef uint32_t market = on_sale(state), usable = 0
    cdef int support
    for support in range(SUPPORTS):
        if has(market, support):
            offer_use(state, support, menu)
            if menu.count:
                usable |= bit(support)
            menu.count = 0
    offer_cards(usable, CHOOSE_SUPPORT, menu)
    optional(menu)


cdef void borrow(State* state, Action answer, Report* report) noexcept nogil:
    top(state).support = argument(answer, 0)
    emit(report, SUPPORT_BORROWED, state.active, top(state).support)


cdef void uses_of_borrowed(const State* state, Menu* menu) noexcept nogil:
    if top(state).support != NONE:
        offer_use(state, top(state).support, menu)


cdef void use_borrowed(State* state, Action answer, Report* report) noexcept nogil:
    use(state, top(state).support, answer, report)


step(BORROWING_BONUS, usable_market_cards, borrow)
step(BORROWING_BONUS, uses_of_borrowed, use_borrowed)


# 8: destroy a card's only gem, and place it


cdef void cards_with_one_gem(const State* state, Menu* menu) noexcept nogil:
    cdef int slot
    for slot in range(SLOTS):
        if state.row[slot].total == 1:
            offer(menu, CHOOSE_CARD, state.row[slot].card)


cdef void blast_and_place(State* state, Action answer, Report* report) noexcept nogil:
    cdef int gem, card = argument(answer, 0)
    for gem in range(KINDS):
        if state.row[slot_of(state, card)].gems[gem]:
            destroy_gem(state, card, gem, report)
    place(state, card, report)


step(8, cards_with_one_gem, blast_and_place)


# 9: share 10


cdef void shares_of_ten(const State* state, Menu* menu) noexcept nogil:
    offer_splits(state, 10, False, 0, CHOOSE_SPLIT, menu)


cdef void pay_shares(State* state, Action answer, Report* report) noexcept nogil:
    cdef int seat
    for seat in range(state.rules.players):
        gain(state, seat, argument(answer, seat) - 1, report)


step(9, shares_of_ten, pay_shares)


# 10: the poorest takes an extra turn


cdef void poorest_seats(const State* state, Menu* menu) noexcept nogil:
    cdef int seat, least = state.seats[0].money
    for seat in range(state.rules.players):
        least = min(least, state.seats[seat].money)
    for seat in range(state.rules.players):
        if state.seats[seat].money == least:
            offer(menu, CHOOSE_SEAT, seat)


step(10, poorest_seats, earn_extra_turn)


# 11: pin a card of the support deck beside the market


cdef void support_deck_cards(const State* state, Menu* menu) noexcept nogil:
    offer_cards(members(&state.support_deck), CHOOSE_SUPPORT, menu)


cdef void pin(State* state, Action answer, Report* report) noexcept nogil:
    cdef int support = take_support(state, find(&state.support_deck, argument(answer, 0)))
    append(&state.pinned, support)
    emit(report, SUPPORT_PINNED, support)


step(11, support_deck_cards, pin)


# 12: support cards cost half this round


cdef void halve_prices(State* state, Action answer, Report* report) noexcept nogil:
    state.half_price = True
    emit(report, MARKET_HALVED)


step(12, always, halve_prices)


# 13, 18 and 30: cards that fetch each other


cdef void thirty_in_deck(const State* state, Menu* menu) noexcept nogil:
    offer_cards(members(&state.deck) & bit(30), CHOOSE_CARD, menu)


cdef void thirty_within_reach(const State* state, Menu* menu) noexcept nogil:
    offer_cards(within_reach(state) & bit(30), CHOOSE_CARD, menu)


cdef void thirteen_or_eighteen(const State* state, Menu* menu) noexcept nogil:
    offer_cards(within_reach(state) & (bit(13) | bit(18)), CHOOSE_CARD, menu)


step(13, thirty_in_deck, place_chosen)
step(18, thirty_within_reach, place_chosen)
step(30, thirteen_or_eighteen, place_chosen)


# 14: the dearest owned card, for any card of the deck


cdef void dearest_owned(const State* state, Menu* menu) noexcept nogil:
    if state.deck.size:
        offer_cards(extremes(state, owned(state), 1), CHOOSE_SUPPORT, menu)


cdef void deck_cards(const State* state, Menu* menu) noexcept nogil:
    offer_cards(members(&state.deck), CHOOSE_CARD, menu)


step(14, dearest_owned, return_chosen)
step(14, deck_cards, place_chosen)


# 15: the cheapest market card, free


cdef void cheapest_on_sale(const State* state, Menu* menu) noexcept nogil:
    offer_cards(extremes(state, on_sale(state), -1), CHOOSE_SUPPORT, menu)


cdef void choose_gift(State* state, Action answer, Report* report) noexcept nogil:
    top(state).support = argument(answer, 0)
    emit(report, SUPPORT_CHOSEN, state.active, top(state).support)


cdef void takers_of_gift(const State* state, Menu* menu) noexcept nogil:
    if top(state).support != NONE and has(on_sale(state), top(state).support):
        offer_seats(state, menu)


cdef void give_gift(State* state, Action answer, Report* report) noexcept nogil:
    emit(report, SUPPORT_TAKEN, argument(answer, 0), top(state).support)
    acquire(state, argument(answer, 0), top(state).support, report)


step(15, cheapest_on_sale, choose_gift)
step(15, takers_of_gift, give_gift)


# 16: everyone has the doppelganger this round


cdef void share_doppelganger(State* state, Action answer, Report* report) noexcept nogil:
    state.shared_doppelganger = True
    emit(report, DOPPELGANGER_SHARED)


step(16, always, share_doppelganger)


# 17: destroy a gem from the bag


cdef void crush_gem(State* state, Action answer, Report* report) noexcept nogil:
    cdef int gem = draw_gem(state, CRUSHING)
    state.destroyed[gem] += 1
    emit(report, GEM_CRUSHED, gem)


step(17, if_bag_has_gems, crush_gem)


# 20: one gem of each kind, for the deck's top card


cdef void holders_of_next_kind(const State* state, Menu* menu) noexcept nogil:
    # From the last kind back, so that the next one's holders are left, if the set can be made.
    cdef int index, seat
    for index in range(KINDS - 1, top(state).stage - 1, -1):
        menu.count = 0
        for seat in range(state.rules.players):
            if state.deck.size and state.seats[seat].gems[alphabetical(index)]:
                offer(menu, CHOOSE_SEAT, seat)
        if not menu.count:
            return


cdef void hand_in_gem(State* state, Action answer, Report* report) noexcept nogil:
    cdef int seat = argument(answer, 0), gem = alphabetical(top(state).stage - 1)
    state.seats[seat].gems[gem] -= 1
    state.bag[gem] += 1
    emit(report, GEM_HANDED_IN, seat, gem)


for _ in range(KINDS):
    step(20, holders_of_next_kind, hand_in_gem)
step(20, if_deck_has_cards, place_top_card)


# 21: may pay 15, for the deck's bottom card


cdef void payments_of_fifteen(const State* state, Menu* menu) noexcept nogil:
    if state.deck.size:
        offer_splits(state, 15, True, 0, CHOOSE_SPLIT, menu)
        optional(menu)


cdef void pay_for_bottom_card(State* state, Action answer, Report* report) noexcept nogil:
    cdef int seat, share
    for seat in range(state.rules.players):
        share = argument(answer, seat) - 1
        if share:
            state.seats[seat].money -= share
            emit(report, MONEY_PAID, seat, share)
    place(state, state.deck.items[state.deck.size - 1], report)


step(21, payments_of_fifteen, pay_for_bottom_card)


# 23: another card's bonus again


cdef void repeatable_cards(const State* state, Menu* menu) noexcept nogil:
    offer_cards(repeatable(state), CHOOSE_CARD, menu)


cdef void repeat_chosen(State* state, Action answer, Report* report) noexcept nogil:
    emit(report, BONUS_REPEATED, argument(answer, 0))
    push(state, argument(answer, 0))


step(23, repeatable_cards, repeat_chosen)


# 24: return an owned card for half its price


cdef void owned_cards(const State* state, Menu* menu) noexcept nogil:
    offer_cards(owned(state), CHOOSE_SUPPORT, menu)


cdef void refund(State* state, Action answer, Report* report) noexcept nogil:
    cdef int support = argument(answer, 0)
    cdef int seat = owner_of(state, support)
    give_back(state, support, report)
    gain(state, seat, half(state.rules.support_prices[support]), report)


step(24, owned_cards, refund)


# 26: three more gems on a row card, and their worth to share


cdef void cards_to_enrich(const State* state, Menu* menu) noexcept nogil:
    if total(state.bag):
        other_row_cards(state, menu)


cdef void enrich(State* state, Action answer, Report* report) noexcept nogil:
    cdef int gem, seat, worth = 0, card = argument(answer, 0)
    for _ in range(min(3, total(state.bag))):
        gem = draw_gem(state, PROSPECTING)
        lay_gem(&state.row[slot_of(state, card)], gem)
        worth += state.rules.gem_prices[gem]
        emit(report, GEM_LAID, card, gem)
    for seat in range(state.rules.players):
        gain(state, seat, worth // state.rules.players, report)
    top(state).amount = worth % state.rules.players


cdef void takers_of_remainder(const State* state, Menu* menu) noexcept nogil:
    if top(state).amount > 0:
        offer_seats(state, menu)


cdef void pay_remainder(State* state, Action answer, Report* report) noexcept nogil:
    gain(state, argument(answer, 0), top(state).amount, report)


step(26, cards_to_enrich, enrich)
step(26, takers_of_remainder, pay_remainder)


# 27: may return a card of 16 or more, for the deck's top card


cdef void precious_owned(const State* state, Menu* menu) noexcept nogil:
    cdef int support
    if state.deck.size:
        for support in range(SUPPORTS):
            if has(owned(state), support) and state.rules.support_prices[support] >= 16:
                offer(menu, CHOOSE_SUPPORT, support)
        optional(menu)


step(27, precious_owned, return_chosen)
step(27, if_deck_has_cards, place_top_card)


# 28: one player takes a gem from each of two row cards


cdef void seats_if_row_has_gems(const State* state, Menu* menu) noexcept nogil:
    gems_of_another_card(state, menu)
    if menu.count:
        menu.count = 0
        offer_seats(state, menu)


cdef void choose_collector(State* state, Action answer, Report* report) noexcept nogil:
    top(state).seat = argument(answer, 0)
    emit(report, SEAT_CHOSEN, state.active, top(state).seat)


cdef void gems_to_collect(const State* state, Menu* menu) noexcept nogil:
    if top(state).seat != NONE:
        gems_of_another_card(state, menu)


cdef void collect_gem(State* state, Action answer, Report* report) noexcept nogil:
    cdef int card = argument(answer, 0), gem = argument(answer, 1)
    top(state).card = card
    lift_gem(state, card, gem)
    state.seats[top(state).seat].gems[gem] += 1
    emit(report, GEM_DUG, top(state).seat, card, gem)


step(28, seats_if_row_has_gems, choose_collector)
step(28, gems_to_collect, collect_gem)
step(28, gems_to_collect, collect_gem)


# Step 4 of a turn, with the cartographer; and the wild-card's question


cdef void empty_row_cards(const State* state, Menu* menu) noexcept nogil:
    offer_cards(empty_cards(state), CHOOSE_CARD, menu)


cdef void third_empty_card(const State* state, Menu* menu) noexcept nogil:
    if has(owned(state), CARTOGRAPHER):
        empty_row_cards(state, menu)
        optional(menu)


step(PLACE_ONE, empty_row_cards, place_chosen)

step(PLACE_TWO, empty_row_cards, place_chosen)
step(PLACE_TWO, empty_row_cards, place_chosen)
step(PLACE_TWO, third_empty_card, place_chosen)

step(WILD_TURN, offer_seats, earn_extra_turn)
