# What passes between Python and a compiled step: checked numbers go in; effects, a refusal and the
# canonical encoding come out.

from libc.stdint cimport int32_t, int64_t

cdef extern from *:
    """
    enum { MATCHLOG_FACT_WIDTH = 8, MATCHLOG_MAX_FACTS = 2048 };
    typedef struct {
        int count;
        int32_t facts[MATCHLOG_MAX_FACTS][MATCHLOG_FACT_WIDTH];
    } matchlog_report;

    static inline int matchlog_add_fact(matchlog_report *report, const int32_t *fact) {
        if (report->count < MATCHLOG_MAX_FACTS)
            memcpy(report->facts[report->count], fact, sizeof report->facts[0]);
        return ++report->count;
    }

    /* Macros, so that callers pass any number of values and playouts skip computing them. */
    #define matchlog_emit(report, ...) ((void)((report) && \
        matchlog_add_fact((report), (int32_t[MATCHLOG_FACT_WIDTH]){__VA_ARGS__})))
    #define matchlog_refuse(report, ...) (matchlog_emit(report, __VA_ARGS__), 0)
    """
    enum:
        MAX_FACTS "MATCHLOG_MAX_FACTS"
    const int64_t MAX_TIME_MS "((int64_t)1 << 60)"  # so that no sum of a few times overflows

    ctypedef struct Report "matchlog_report":
        int count               # set it to 0 before a step
        int32_t facts[2048][8]  # a kind, then up to seven values

    # Adds an effect: its kind, then its values as C ints. `report` is NULL in playouts.
    void emit "matchlog_emit" (Report* report, int kind, ...) noexcept nogil
    # Adds a refusal in the same way, and is False: `return refuse(report, NOT_YOUR_TURN, seat)`.
    bint refuse "matchlog_refuse" (Report* report, int kind, ...) noexcept nogil

# These raise ValueError for a number that is out of range.
cdef int64_t within(object number, int64_t low, int64_t high) except? -1
cdef int64_t checked_time(object time_ms) except -1


cdef class ReportReader:
    cdef tuple effect_kinds   # for each kind: its code, how many values, whether it is private
    cdef tuple refusal_kinds
    cdef list effects(self, const Report* report)
    cdef object outcome(self, bint accepted, const Report* report)


cdef class Encoder:
    cdef bytearray data
    cdef int put(self, int64_t number) except -1
    cdef bytes finish(self)
