# What follows from an accepted action. The caller has already checked it.

from libc.stdint cimport int64_t

from matchlog.core.compiled cimport Report
from matchlog.games.magic_maze.state cimport State

cdef void arrive(State* state, int hero, int cell, int64_t now_ms, Report* report) noexcept nogil
cdef void lay_top_tile(State* state, int door, Report* report) noexcept nogil
cdef void draw_on_ball(State* state, Report* report) noexcept nogil
cdef void discard(State* state, int seat, int tile, Report* report) noexcept nogil
cdef void steal(State* state, Report* report) noexcept nogil
cdef void turn_next(State* state, Report* report) noexcept nogil
cdef void show_top(State* state, Report* report) noexcept nogil
cdef void end(State* state, int phase, int64_t now_ms) noexcept nogil
