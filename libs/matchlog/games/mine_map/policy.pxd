# Rules of thumb for playing well. They read nothing hidden: of a deck, only which cards it holds.

from matchlog.games.mine_map.state cimport Action, Menu, State

# Fills `ratings` with a number for each action of the menu: the greater, the better it looks.
cdef void rate_menu(const State* state, const Menu* menu, int* ratings) noexcept nogil
cdef Action best_rated(const State* state, const Menu* menu) noexcept nogil
