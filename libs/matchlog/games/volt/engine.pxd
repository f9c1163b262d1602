from matchlog.games.volt.state cimport Program, Rules, State


cdef class Engine:
    cdef Rules rules
    cdef State state
    cdef object board

    cdef int checked_seat(self, object seat) except -1
    cdef int load_robot(self, int seat, object shown) except -1
    cdef object seat_view(self, int seat)


cdef int pack(Program* program, object panels) except -1
cdef tuple unpack(const Program* program)
