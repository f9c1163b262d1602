# What a seat does in its turn, and what the support cards add to it.

from libc.stdint cimport uint32_t

from matchlog.core.compiled cimport Report
from matchlog.games.mine_map.state cimport Action, Menu, State

cdef uint32_t abilities(const State* state) noexcept nogil
cdef int sale_price(const State* state, int gem, uint32_t able) noexcept nogil
cdef int cost(const State* state, int support, uint32_t able) noexcept nogil

cdef void offer_turn(const State* state, Menu* menu) noexcept nogil
cdef void offer_use(const State* state, int support, Menu* menu) noexcept nogil
cdef void offer_seats(const State* state, Menu* menu) noexcept nogil
cdef void offer_cards(uint32_t cards, int verb, Menu* menu) noexcept nogil
cdef void offer_gems(const State* state, int verb, int but_card, Menu* menu) noexcept nogil
cdef uint32_t repeatable(const State* state) noexcept nogil
cdef Action in_menu_order(const State* state, Action action) noexcept nogil

cdef bint take_turn(State* state, Action action, Report* report) noexcept nogil
cdef void use(State* state, int support, Action action, Report* report) noexcept nogil
cdef void earn_extra_turn(State* state, Action answer, Report* report) noexcept nogil
cdef void move_gem(State* state, int card, int gem, int to_card, Report* report) noexcept nogil
cdef void destroy_gem(State* state, int card, int gem, Report* report) noexcept nogil
cdef void pay_interest(State* state, Report* report) noexcept nogil
cdef void fill_storehouse(State* state, Report* report) noexcept nogil
