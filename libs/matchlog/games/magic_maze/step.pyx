# cython: boundscheck=False, wraparound=False, cdivision=True
"""The step. Each action is checked in full before anything changes or is reported."""

from matchlog.core.chance cimport quick_below
from matchlog.core.compiled cimport emit, refuse
from matchlog.games.magic_maze cimport consequences
from matchlog.games.magic_maze.checks cimport (
    conjure_refusal, discard_refusal, entry_refusal, explore_refusal, hero_off_item,
    list_actions, vortex_refusal, wall_refusal,
)
from matchlog.games.magic_maze.codes cimport (
    ALREADY_STARTED, ALREADY_STOLEN, CONJURED, DISCARD_FIRST, DO_DISCARD, DO_ESCALATOR, DO_EXPLORE,
    DO_EXPLORE_AT, DO_GESTURE, DO_MOVE, DO_NEXT, DO_SAY, DO_START, DO_STEAL, ELF, EXPLORED,
    HERO_GONE, HERO_MOVED, MATCH_OVER, MOVED, NO_ESCALATOR, NO_REFUSAL, NO_PILE, NOT_IN_HAND,
    NOT_ON_ITEM, NOT_STARTED, OUT_OF_SAND, RODE, RUNNING, SAND_RAN_OUT, SOLO_PILE, STARTED, WAITING,
    WARPED,
)
from matchlog.games.magic_maze.layout cimport NOWHERE, Spot, spot_of
from matchlog.games.magic_maze.state cimport (
    ALL_POWERS, ANYWHERE, GREEN, MAX_ACTIONS, NO_POWER, NOBODY, power_for,
)
from matchlog.games.magic_maze.talk cimport close_talk, communicate, open_talk

cdef enum:
    PLAYOUT_PACE_MS = 1000


cdef bint step(
    State* state, int seat, const Action* action, int64_t now_ms, Report* report
) noexcept nogil:
    cdef int verb = action.verb, power = power_for(action)
    if DO_SAY <= verb <= DO_GESTURE:
        return communicate(state, seat, action, report)
    if state.phase > RUNNING:
        return refuse(report, MATCH_OVER)
    if verb == DO_START:
        return start(state, seat, now_ms, report)
    if state.phase == WAITING:
        return refuse(report, NOT_STARTED)
    if verb > DO_GESTURE:
        return communicate(state, seat, action, report)
    if verb == DO_NEXT:
        return turn_next(state, report)
    if verb == DO_DISCARD:
        return discard(state, seat, action.number, report)
    if state.discards_due:
        return refuse(report, DISCARD_FIRST, state.discards_due)
    if verb == DO_STEAL:
        return steal(state, report)
    if not state.hands[seat] >> power & 1:
        return refuse(report, NOT_IN_HAND, seat, power)
    if verb == DO_EXPLORE_AT:
        return conjure(state, seat, action.target, report)
    if state.out >> action.hero & 1:
        return refuse(report, HERO_GONE, action.hero)
    if action.origin != ANYWHERE and action.origin != state.heroes[action.hero]:
        return refuse_at(state, HERO_MOVED, action.hero, state.heroes[action.hero], report)
    if verb == DO_MOVE:
        return move(state, seat, action, now_ms, report)
    if verb == DO_ESCALATOR:
        return ride(state, seat, action.hero, now_ms, report)
    if verb == DO_EXPLORE:
        return explore(state, seat, action.hero, report)
    return warp(state, seat, action.hero, action.target, now_ms, report)


cdef void run_out(State* state, Report* report) noexcept nogil:
    consequences.end(state, OUT_OF_SAND, state.deadline_ms)
    emit(report, SAND_RAN_OUT)


cdef int64_t play_out(State* state, int64_t now_ms, uint64_t* generator) noexcept nogil:
    # Plays one uniformly random legal action each second, and returns how many were played.
    cdef Action actions[MAX_ACTIONS]
    cdef const Action* action
    cdef int64_t steps = 0
    cdef int count
    while state.phase <= RUNNING:
        now_ms += PLAYOUT_PACE_MS
        count = list_actions(state, state.hands[0] if state.seats == 1 else ALL_POWERS, actions)
        if state.phase == RUNNING and (now_ms >= state.deadline_ms or count == 0):
            run_out(state, NULL)
            break
        action = &actions[quick_below(generator, count)]
        steps += step(state, first_holder(state, power_for(action)), action, now_ms, NULL)
    return steps


cdef inline int first_holder(const State* state, int power) noexcept nogil:
    # Seat 0 if the action needs no power.
    cdef int seat, holder = 0, wanted = 0 if power == NO_POWER else 1 << power
    for seat in reversed(range(state.seats)):
        holder = seat if state.hands[seat] & wanted else holder
    return holder


cdef bint start(State* state, int seat, int64_t now_ms, Report* report) noexcept nogil:
    if state.phase == RUNNING:
        return refuse(report, ALREADY_STARTED)
    state.phase, state.started = RUNNING, True
    state.started_ms = now_ms
    state.deadline_ms = now_ms + state.sand_ms
    emit(report, STARTED, seat, <int>state.sand_ms)
    return True


cdef bint move(
    State* state, int seat, const Action* action, int64_t now_ms, Report* report
) noexcept nogil:
    cdef int hero = action.hero, cell = state.heroes[hero], refusal
    for _ in range(action.number):
        refusal = wall_refusal(state, hero, cell, action.direction)
        if refusal == NO_REFUSAL:
            cell = state.layout.cells[cell].beside[action.direction]
            refusal = entry_refusal(state, hero, cell)
        if refusal != NO_REFUSAL:
            return refuse_at(state, refusal, hero, cell, report)
    cdef Spot to = spot_of(&state.layout, cell)
    begin_action(state, report)
    emit(report, MOVED, seat, hero, action.direction, action.number, to.x, to.y, to.mall)
    consequences.arrive(state, hero, cell, now_ms, report)
    return True


cdef bint ride(State* state, int seat, int hero, int64_t now_ms, Report* report) noexcept nogil:
    cdef int cell = state.layout.cells[state.heroes[hero]].escalator
    if cell == NOWHERE:
        return refuse(report, NO_ESCALATOR, hero)
    cdef int refusal = entry_refusal(state, hero, cell)
    if refusal != NO_REFUSAL:
        return refuse_at(state, refusal, hero, cell, report)
    begin_action(state, report)
    emit_at(state, RODE, seat, hero, cell, report)
    consequences.arrive(state, hero, cell, now_ms, report)
    return True


cdef bint warp(
    State* state, int seat, int hero, int cell, int64_t now_ms, Report* report
) noexcept nogil:
    cdef int refusal = vortex_refusal(state, hero, cell)
    if refusal != NO_REFUSAL:
        return refuse_at(state, refusal, hero, cell, report)
    begin_action(state, report)
    emit_at(state, WARPED, seat, hero, cell, report)
    consequences.arrive(state, hero, cell, now_ms, report)
    return True


cdef bint explore(State* state, int seat, int hero, Report* report) noexcept nogil:
    cdef int refusal = explore_refusal(state, hero)
    if refusal != NO_REFUSAL:
        return refuse(report, refusal, hero)
    begin_action(state, report)
    emit_at(state, EXPLORED, seat, hero, state.heroes[hero], report)
    consequences.lay_top_tile(state, state.heroes[hero], report)
    if hero == GREEN and state.rules & ELF:
        open_talk(state, report)
    return True


cdef bint conjure(State* state, int seat, int door, Report* report) noexcept nogil:
    cdef int refusal = conjure_refusal(state, door)
    if refusal != NO_REFUSAL:
        return refuse(report, refusal)
    cdef Spot spot = spot_of(&state.layout, door)
    begin_action(state, report)
    emit(report, CONJURED, seat, spot.x, spot.y, spot.mall)
    consequences.lay_top_tile(state, door, report)
    consequences.draw_on_ball(state, report)
    return True


cdef bint steal(State* state, Report* report) noexcept nogil:
    if state.stolen:
        return refuse(report, ALREADY_STOLEN)
    cdef int hero = hero_off_item(state)
    if hero != NOBODY:
        return refuse(report, NOT_ON_ITEM, hero)
    consequences.steal(state, report)
    return True


cdef bint discard(State* state, int seat, int tile, Report* report) noexcept nogil:
    cdef int refusal = discard_refusal(state, tile)
    if refusal != NO_REFUSAL:
        return refuse(report, refusal, tile)
    consequences.discard(state, seat, tile, report)
    return True


cdef bint turn_next(State* state, Report* report) noexcept nogil:
    if not state.rules & SOLO_PILE:
        return refuse(report, NO_PILE)
    consequences.turn_next(state, report)
    return True


cdef inline void begin_action(State* state, Report* report) noexcept nogil:
    state.moves += 1
    close_talk(state, report)


cdef inline void emit_at(
    const State* state, int kind, int seat, int hero, int cell, Report* report
) noexcept nogil:
    cdef Spot spot = spot_of(&state.layout, cell)
    emit(report, kind, seat, hero, spot.x, spot.y, spot.mall)


cdef bint refuse_at(
    const State* state, int kind, int hero, int cell, Report* report
) noexcept nogil:
    # A refusal keeps only as many of these values as declarations.py names for it.
    if cell == NOWHERE:
        return refuse(report, kind, hero)
    cdef Spot spot = spot_of(&state.layout, cell)
    return refuse(report, kind, hero, spot.x, spot.y, spot.mall)
