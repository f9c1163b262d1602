"""Converts between a compiled step's C data and Python's numbers, effects, refusals and bytes."""

from libc.stdint cimport uint64_t

from matchlog.core.facts import Effect, Refusal


cdef int64_t within(object number, int64_t low, int64_t high) except? -1:
    if not low <= number <= high:
        raise ValueError(f"{number} is not from {low} to {high}")
    return number


cdef int64_t checked_time(object time_ms) except -1:
    return within(time_ms, 0, MAX_TIME_MS)


cdef class ReportReader:
    """Turns a step's report into effects or a refusal, by the game's `Declarations`."""

    def __init__(self, declarations, effect_enum, refusal_enum):
        self.effect_kinds = kinds(effect_enum, declarations.effects, declarations.private)
        self.refusal_kinds = kinds(refusal_enum, declarations.refusals, ())

    cdef list effects(self, const Report* report):
        if report.count > MAX_FACTS:
            raise OverflowError(f"one step had {report.count} effects")
        cdef int row
        effects = []
        for row in range(report.count):
            code, width, private = self.effect_kinds[report.facts[row][0]]
            values = values_of(report.facts[row], width)
            effects.append(Effect(code, values, "", values[0] if private else None))
        return effects

    cdef object outcome(self, bint accepted, const Report* report):
        if accepted:
            return self.effects(report)
        if report.count != 1:
            raise RuntimeError("a refused step must report its refusal and nothing else")
        code, width, _ = self.refusal_kinds[report.facts[0][0]]
        return Refusal(code, values_of(report.facts[0], width))


cdef tuple kinds(object enum, object fields, object private):
    codes = [enum(number).name.lower().replace("_", "-") for number in range(len(enum))]
    return tuple([(code, len(fields[code].split()), code in private) for code in codes])


cdef tuple values_of(const int32_t* fact, int width):
    return tuple([fact[column] for column in range(1, width + 1)])


cdef class Encoder:
    """Writes numbers as zigzag varints, so that no byte order or padding reaches a hash."""

    def __cinit__(self):
        self.data = bytearray()

    cdef int put(self, int64_t number) except -1:
        cdef uint64_t rest = ~(<uint64_t>number << 1) if number < 0 else <uint64_t>number << 1
        while rest >= 0x80:
            self.data.append(<unsigned char>(rest | 0x80))
            rest >>= 7
        self.data.append(<unsigned char>rest)
        return 0

    cdef bytes finish(self):
        return bytes(self.data)
