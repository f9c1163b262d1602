# cython: boundscheck=False, wraparound=False, cdivision=True
"""The communication rules: talk windows, stares and the "Do something!" pawn."""

from matchlog.core.compiled cimport emit, refuse
from matchlog.games.magic_maze.codes cimport (
    DO_GESTURE, DO_NUDGE, DO_SAY, DO_STARE, FREE_TALK, GESTURED, GESTURES, GESTURES_ONLY, LEADER,
    LEADER_ONLY, NO_NUDGE, NO_REFUSAL, NO_OTHER_SEAT, NO_TALK, NO_TILE_THERE, NUDGED, NUDGES_OFF,
    POINTED, RUNNING, SAID, SILENCE, STARED, TALK_CLOSED, TALK_OPENED,
)
from matchlog.games.magic_maze.layout cimport NOWHERE, Spot, spot_of


cdef bint communicate(State* state, int seat, const Action* action, Report* report) noexcept nogil:
    if action.verb == DO_STARE or action.verb == DO_NUDGE:
        return prompt(state, seat, action.verb, action.number, report)
    cdef int refusal = talk_refusal(state, action.verb)
    cdef Spot spot
    if refusal != NO_REFUSAL:
        return refuse(report, refusal)
    if action.verb == DO_SAY:
        emit(report, SAID, seat)
    elif action.verb == DO_GESTURE:
        emit(report, GESTURED, seat, action.number)
    elif action.target == NOWHERE:
        return refuse(report, NO_TILE_THERE)
    else:
        spot = spot_of(&state.layout, action.target)
        emit(report, POINTED, seat, spot.x, spot.y, spot.mall)
    return True


cdef bint prompt(State* state, int seat, int verb, int other, Report* report) noexcept nogil:
    cdef int refusal = nudge_refusal(state, seat) if verb == DO_NUDGE else NO_REFUSAL
    if refusal != NO_REFUSAL:
        return refuse(report, refusal)
    if other == seat or other >= state.seats:
        return refuse(report, NO_OTHER_SEAT, other)
    if verb == DO_NUDGE:
        state.pawn = other
    emit(report, NUDGED if verb == DO_NUDGE else STARED, seat, other)
    return True


cdef int talk_refusal(const State* state, int verb) noexcept nogil:
    if state.phase != RUNNING or state.rules & FREE_TALK:
        return NO_REFUSAL
    if not state.talk:
        return SILENCE
    return GESTURES_ONLY if verb == DO_SAY and state.rules & GESTURES else NO_REFUSAL


cdef int nudge_refusal(const State* state, int seat) noexcept nogil:
    if state.rules & NO_NUDGE:
        return NUDGES_OFF
    return LEADER_ONLY if state.rules & LEADER and state.hands[seat] else NO_REFUSAL


cdef void open_talk(State* state, Report* report) noexcept nogil:
    if not state.rules & NO_TALK:
        state.talk = True
        emit(report, TALK_OPENED)


cdef void close_talk(State* state, Report* report) noexcept nogil:
    if state.talk:
        state.talk = False
        emit(report, TALK_CLOSED)
