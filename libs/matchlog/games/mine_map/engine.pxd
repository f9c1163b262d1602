from matchlog.games.mine_map.state cimport Menu, State


cdef class Engine:
    cdef State state
    cdef Menu menu    # the legal actions in `state`, kept up to date
    cdef tuple faces  # the support cards as views show them, at this table's prices
    cdef int configure(self, int players, object options, bytes deal) except -1
