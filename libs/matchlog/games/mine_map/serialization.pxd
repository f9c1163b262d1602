# A position to and from Python: its view, and its canonical encoding.

from matchlog.games.mine_map.state cimport State

# `faces` holds the SupportCard of each support card, in the order of their numbers.
cdef object view_of(const State* state, tuple faces)
# Fills in a state that is zeroed but for its rules. Hidden piles come out sorted.
cdef int read_view(State* state, object view) except -1
cdef bytes encoding_of(const State* state)
