from matchlog.games.mine_map.state cimport Menu, State


cdef class Engine:
    cdef State state
    cdef Menu menu    # always that of `state`
    cdef tuple faces  # the support cards as views show them, at this table's prices
    cdef int open_table(self, int players, object options, bytes deal) except -1
