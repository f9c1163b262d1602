# The position, actions as integers, and the moves of pieces that every rule is made of.
# The numbers of these enums reach the logs, so add new members only at the end of each.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t

from matchlog.core.chance cimport Deal
from matchlog.core.compiled cimport Report

cdef enum:
    NONE = -1
    MAX_SEATS = 4
    CARDS = 30  # numbered from 1, so that 0 is no card
    SLOTS = 4
    KINDS = 4
    GEMS_A_KIND = 15
    GEMS = 60
    SUPPORTS = 14
    STALLS = 3  # the market's places, without pinned cards

    # A bonus is stacked when its card is placed, and so was not on the map, or repeated, which
    # is refused while it is stacked. So the stack holds each card once at most, over one frame
    # for step 4. A bonus starts at most one other, as its last act: a chain is a single line.
    MAX_DEPTH = 31
    # A chain ends with the bonus that earns an extra turn, so it earns one at most. A turn starts
    # one chain by `repeat`, and takes its own place out of the queue unless that is empty; every
    # other chain starts by placing a card, and the 30th gives no bonus. That leaves 1 + 29.
    MAX_EXTRA_TURNS = 30
    # The longest menu is bonus 21 for four rich seats: 816 splits and `skip`. A turn with every
    # ability has at most 560 digs and 124 other actions.
    MAX_ACTIONS = 1024

cpdef enum Gem:
    RUBY, AMETHYST, DIAMOND, AQUAMARINE

cpdef enum Support:
    SUPER_PICKAXE, DOPPELGANGER, PEDDLER, GEM_BREAKER, JEWELLER, BLACK_MARKET, CARD_HUNTER
    INTEREST, CARTOGRAPHER, WILD_CARD, STOREHOUSE, DOUBLE_BONUS, THIEF, NIMBLE_HANDS

# The sources of questions other than bonuses. A bonus is numbered by its card, from 1 to 30.
cdef enum:
    PLACE_ONE = 31
    PLACE_TWO = 32
    WILD_TURN = 33
    SOURCES = 34

cdef enum:
    BORROWING_BONUS = 7

cpdef enum Phase:
    ACTION, COMPLETION, BETWEEN_TURNS, OVER

cpdef enum Ending:
    MAP_COMPLETE, LAST_TURNS_PLAYED, ROUNDS_USED_UP, GEMS_GONE, RESIGNATION, TIME_CALLED

# The streams of chance. CARD_GEMS is indexed by the card, and each later one by its draws so far.
cdef enum Purpose:
    MAP_ORDER, SUPPORT_ORDER, CARD_GEMS, PILFERING, HANDING_OUT, CRUSHING, PROSPECTING, PURPOSES

cpdef enum Verb:  # with the arguments of each
    DIG             # card, gem (+ SOLD); then the same again, or 0, 0
    SELL            # gem; a second gem + 1, or 0
    BUY             # support
    REFRESH
    DESTROY         # card, gem
    WITHDRAW
    REPEAT          # card
    PILFER
    SHIFT           # card, gem, card
    SKIP
    CHOOSE_SEAT     # seat
    CHOOSE_CARD     # card
    CHOOSE_GEM      # card, gem
    CHOOSE_SUPPORT  # support
    CHOOSE_SPLIT    # for each seat, its amount + 1
    PROCEED         # the only answer of a step that asks nothing; no seat ever plays it

cdef enum:
    SOLD = 4

cpdef enum EffectKind:  # declarations.py names the values of each
    ROUND_BEGAN, TURN_BEGAN, EXTRA_TURN_BEGAN, EXTRA_TURN_EARNED, DECK_EMPTIED, MATCH_ENDED
    CARD_DEALT, SLOT_BLOCKED, CARD_PLACED, CARD_PLACED_FROM_DECK, BONUS_REPEATED, BONUS_LAPSED
    GEM_LAID, GEM_DUG, GEM_SOLD, GEM_DRAWN, GEM_MOVED, GEM_DESTROYED, GEM_CRUSHED
    GEM_RETURNED, GEM_HANDED_IN
    SUPPORT_DEALT, SUPPORT_BOUGHT, SUPPORT_TAKEN, SUPPORT_PINNED, SUPPORT_RETURNED
    SUPPORT_BORROWED, MARKET_REFRESHED
    MONEY_GAINED, MONEY_PAID, INTEREST_PAID, STOREHOUSE_FILLED, STOREHOUSE_EMPTIED
    GEM_PRICE_RAISED, MARKET_HALVED, DOPPELGANGER_SHARED
    SEAT_CHOSEN, CARD_CHOSEN, SUPPORT_CHOSEN, DECLINED

ctypedef int32_t Action  # a verb in 4 bits, then four arguments of 6

cdef struct Menu:  # the legal actions
    int count
    Action actions[MAX_ACTIONS]

cdef struct Rules:
    int players
    int refill     # gems on a card dealt after the set-up
    int max_rounds
    int64_t turn_ms  # 0 without a clock
    uint32_t supports  # a bit for each support card that is in the game
    int gem_prices[KINDS]
    int support_prices[SUPPORTS]

cdef struct Slot:
    uint8_t card
    uint8_t blocked  # the bag was empty, so it waits for the next round
    uint8_t total    # the sum of `gems`
    uint8_t gems[KINDS]

cdef struct Seat:
    int money
    uint32_t support  # a bit for each card
    uint8_t gems[KINDS]

cdef struct Pile:
    int size
    uint8_t items[GEMS]  # the top, or the earliest, first

cdef struct Frame:  # a bonus, or another source of questions, that is being resolved
    uint8_t source
    uint8_t stage  # how many of its steps have been answered
    # What earlier steps leave for later ones, or NONE.
    int16_t seat, card, support, amount

cdef struct State:
    Rules rules
    Phase phase
    Ending ending  # once the phase is OVER
    int round
    int turns
    int active
    int regular     # the seat that had the latest regular turn
    int last_turns  # regular turns still to begin; NONE while the map deck lasts
    int64_t now_ms  # the time of the step in progress
    int64_t deadline_ms

    Slot row[SLOTS]
    Seat seats[MAX_SEATS]
    uint32_t map  # a bit for each card
    int score     # how many bits that is
    int market[STALLS]  # NONE for a gap
    Pile pinned
    Pile extra_turns
    uint8_t bag[KINDS]
    uint8_t destroyed[KINDS]

    uint32_t spent  # a bit for each free ability used this turn
    int storehouse  # the money on it
    int repeat_round  # the first round in which `double-bonus` is ready
    int raises[KINDS]  # this round's additions to the gems' prices
    bint half_price
    bint shared_doppelganger
    bint wild_turn_taken

    int depth
    Frame stack[MAX_DEPTH]

    # Hidden from every seat.
    Deal deal
    uint32_t draws[<int>PURPOSES]
    Pile deck
    Pile support_deck
    int unseen_support  # how many from its top have never been face up
    Pile scripted_draws  # the next draws from the bag, where a script fixes them

ctypedef void (*Offer)(const State*, Menu*) noexcept nogil
ctypedef void (*Perform)(State*, Action, Report*) noexcept nogil


cdef inline Action pack(int verb, int a, int b, int c, int d) noexcept nogil:
    return verb | a << 4 | b << 10 | c << 16 | d << 22


cdef inline int verb_of(Action action) noexcept nogil:
    return action & 15


cdef inline int argument(Action action, int index) noexcept nogil:
    return action >> (4 + 6 * index) & 63


cdef inline void add(Menu* menu, Action action) noexcept nogil:
    menu.actions[menu.count] = action
    menu.count += 1


cdef inline void add_if(bint legal, Menu* menu, Action action) noexcept nogil:
    # Branch-free, for unpredictable conditions: a wasted write is cheaper than a misprediction.
    menu.actions[menu.count] = action
    menu.count += legal


cdef inline void offer(Menu* menu, int verb, int subject) noexcept nogil:
    add(menu, pack(verb, subject, 0, 0, 0))


cdef inline uint32_t bit(int number) noexcept nogil:
    return <uint32_t>1 << number


cdef inline bint has(uint32_t bits, int number) noexcept nogil:
    return bits >> number & 1


cdef inline int half(int amount) noexcept nogil:
    return (amount + 1) // 2


cdef inline int total(const uint8_t* gems) noexcept nogil:
    return gems[0] + gems[1] + gems[2] + gems[3]


cdef inline int alphabetical(int index) noexcept nogil:
    # Ruby, the first kind, is the last by name; aquamarine, the last kind, is the second.
    return AMETHYST if index == 0 else KINDS - index if index < 3 else RUBY


cdef inline void append(Pile* pile, int item) noexcept nogil:
    pile.items[pile.size] = item
    pile.size += 1


cdef inline int find(const Pile* pile, int item) noexcept nogil:
    cdef int index
    for index in range(pile.size):
        if pile.items[index] == item:
            return index
    return NONE


cdef inline uint32_t members(const Pile* pile) noexcept nogil:
    # Menus list a deck through this set, so that they do not reveal its order.
    cdef uint32_t bits = 0
    cdef int index
    for index in range(pile.size):
        bits |= bit(pile.items[index])
    return bits


cdef inline Frame* top(const State* state) noexcept nogil:
    return <Frame*>&state.stack[state.depth - 1]


cdef inline int slot_of(const State* state, int card) noexcept nogil:
    cdef int slot, found = NONE
    for slot in range(SLOTS):
        found = slot if state.row[slot].card == card else found
    return found if card else NONE


cdef inline int owner_of(const State* state, int support) noexcept nogil:
    cdef int seat
    for seat in range(state.rules.players):
        if has(state.seats[seat].support, support):
            return seat
    return NONE


cdef inline uint32_t owned(const State* state) noexcept nogil:
    return (
        state.seats[0].support | state.seats[1].support
        | state.seats[2].support | state.seats[3].support
    )


cdef inline uint32_t on_sale(const State* state) noexcept nogil:
    cdef uint32_t cards = members(&state.pinned)
    cdef int stall
    for stall in range(STALLS):
        if state.market[stall] != NONE:
            cards |= bit(state.market[stall])
    return cards


cdef inline uint32_t empty_cards(const State* state) noexcept nogil:
    cdef uint32_t cards = 0
    cdef int slot
    for slot in range(SLOTS):
        cards |= <uint32_t>(state.row[slot].total == 0) << state.row[slot].card
    return cards & ~bit(0)


cdef inline int decider(const State* state) noexcept nogil:
    return owner_of(state, WILD_CARD) if state.phase == BETWEEN_TURNS else state.active


cdef inline void lay_gem(Slot* slot, int gem) noexcept nogil:
    slot.gems[gem] += 1
    slot.total += 1


cdef inline void lift_gem(State* state, int card, int gem) noexcept nogil:
    cdef Slot* slot = &state.row[slot_of(state, card)]
    slot.gems[gem] -= 1
    slot.total -= 1


cdef int take(Pile* pile, int index) noexcept nogil
cdef int draw_gem(State* state, Purpose purpose) noexcept nogil
cdef void stock_card(State* state, int slot, int gems, Report* report) noexcept nogil
cdef int take_from_deck(State* state, int index, Report* report) noexcept nogil
cdef void place(State* state, int card, Report* report) noexcept nogil
cdef void push(State* state, int source) noexcept nogil
cdef void gain(State* state, int seat, int amount, Report* report) noexcept nogil
cdef int take_support(State* state, int index) noexcept nogil
cdef void fill_market(State* state, Report* report) noexcept nogil
cdef void acquire(State* state, int seat, int support, Report* report) noexcept nogil
cdef void give_back(State* state, int support, Report* report) noexcept nogil
cdef void finish(State* state, Ending ending, Report* report) noexcept nogil
