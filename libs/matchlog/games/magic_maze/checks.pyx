# cython: boundscheck=False, wraparound=False, cdivision=True
"""The checks of checks.pxd, and the list of legal actions. Nothing here changes a position."""

from matchlog.games.magic_maze.codes cimport (
    ALARM_ON, ALL_IN_ONE_MALL, BALL, CUTS_OFF, DECK_EMPTY, DECOYS, DO_DISCARD, DO_ESCALATOR,
    DO_EXPLORE, DO_EXPLORE_AT, DO_MOVE, DO_NEXT, DO_START, DO_STEAL, DO_VORTEX, EXIT, EXPLORE, ITEM,
    MAGE, NO_BALL, NO_DISCARD_DUE, NO_SECOND, NO_VORTEX, NOT_A_VORTEX, NOT_IN_MALL, NOT_ON_EXPLORE,
    NOT_ON_VORTEX, NOT_OPEN, OWN_EXITS, RUNNING, SAME_MALL, SOLO_PILE, START_TILE, TILE_IN_USE,
    TWO_MALLS, VORTEX, VORTEXES_OFF, WAITING,
)
from matchlog.games.magic_maze.layout cimport (
    TILE_CELLS, Cell, door_of, holds_together, is_open, mall_of, place_in_order,
)
from matchlog.games.magic_maze.state cimport (
    ANYWHERE, ESCALATOR_POWER, EXPLORE_POWER, NOBODY, PURPLE, VORTEX_POWER,
)


cdef int vortex_objection(const State* state, int hero, int target) noexcept nogil:
    cdef int objection = NO_OBJECTION
    if state.rules & NO_VORTEX:
        return VORTEXES_OFF
    if state.stolen:
        return ALARM_ON
    if target == NOWHERE or not is_own(state, hero, target, VORTEX):
        return NOT_A_VORTEX
    if state.rules & TWO_MALLS:
        objection = crossing_objection(state, hero, mall_of(&state.layout, target))
    return entry_objection(state, hero, target) if objection == NO_OBJECTION else objection


cdef int crossing_objection(const State* state, int hero, int mall) noexcept nogil:
    cdef int other, there = 0
    if not is_own(state, hero, state.heroes[hero], VORTEX):
        return NOT_ON_VORTEX
    if mall_of(&state.layout, state.heroes[hero]) == mall:
        return SAME_MALL
    for other in range(HEROES):
        there += mall_of(&state.layout, state.heroes[other]) == mall
    return ALL_IN_ONE_MALL if there == HEROES - 1 else NO_OBJECTION


cdef int explore_objection(const State* state, int hero) noexcept nogil:
    if not is_own(state, hero, state.heroes[hero], EXPLORE):
        return NOT_ON_EXPLORE
    return laying_objection(state, state.heroes[hero])


cdef int conjure_objection(const State* state, int target) noexcept nogil:
    return laying_objection(state, target) if mage_on_ball(state) else NO_BALL


cdef inline int laying_objection(const State* state, int door) noexcept nogil:
    if door == NOWHERE or not is_open(&state.layout, door):
        return NOT_OPEN
    return NO_OBJECTION if state.deck.count else DECK_EMPTY


cdef inline bint mage_on_ball(const State* state) noexcept nogil:
    cdef int cell = state.heroes[PURPLE]
    return (
        state.rules & MAGE
        and cell != NOWHERE
        and state.layout.cells[cell].feature == BALL
        and not state.layout.cells[cell].used
    )


cdef int discard_objection(const State* state, int tile) noexcept nogil:
    if not state.discards_due:
        return NO_DISCARD_DUE
    if place_in_order(&state.layout, tile) == state.layout.count:
        return NOT_IN_MALL
    return removal_objection(state, tile, 0, state.discards_due - 1)


cdef bint two_can_go(const State* state) noexcept nogil:
    return any_can_go(state, 0, 1)


cdef int removal_objection(const State* state, int tile, unsigned gone, int more) noexcept nogil:
    # Whether a tile can go after those whose bits are in `gone`, with `more` still to follow it.
    cdef int hero, cell
    if is_start(&state.layout, tile):
        return START_TILE
    for hero in range(HEROES):
        if tile_of(state.heroes[hero]) == tile:
            return TILE_IN_USE
    for cell in range(tile * TILE_CELLS, (tile + 1) * TILE_CELLS):
        if state.layout.cells[cell].used:
            return TILE_IN_USE
    gone |= 1u << tile
    if not holds_together(&state.layout, gone):
        return CUTS_OFF
    return NO_SECOND if more and not any_can_go(state, gone, more - 1) else NO_OBJECTION


cdef bint any_can_go(const State* state, unsigned gone, int more) noexcept nogil:
    cdef int place, tile
    for place in range(state.layout.count):
        tile = state.layout.laid[place]
        if not gone & 1u << tile and removal_objection(state, tile, gone, more) == NO_OBJECTION:
            return True
    return False


cdef bint is_exit_for(const State* state, int hero, int cell) noexcept nogil:
    cdef const Cell* door = &state.layout.cells[cell]
    if door.feature != EXIT or not state.stolen:
        return False
    if state.rules & DECOYS:
        return door.colour != hero
    return door.colour == hero or not state.rules & OWN_EXITS


cdef int hero_off_item(const State* state) noexcept nogil:
    # The first hero that is not on an item it may steal, or NOBODY. Only asked before the theft.
    cdef int hero
    cdef const Cell* cell
    for hero in range(HEROES):
        cell = &state.layout.cells[state.heroes[hero]]
        if cell.feature != ITEM or (cell.colour != hero) != (state.rules & DECOYS != 0):
            return hero
    return NOBODY


cdef inline bint is_own(const State* state, int hero, int cell, int feature) noexcept nogil:
    return state.layout.cells[cell].feature == feature and state.layout.cells[cell].colour == hero


cdef int list_actions(const State* state, int hand, Action* actions) noexcept nogil:
    cdef int count = 0, hero
    if state.phase != RUNNING:
        actions[0] = plain(DO_START, NOWHERE, 0)
        return state.phase == WAITING
    if state.rules & SOLO_PILE:
        actions[0] = plain(DO_NEXT, NOWHERE, 0)
        count = 1
    if state.discards_due:
        return count + list_discards(state, actions + count)
    for hero in range(HEROES):
        if state.out >> hero & 1:
            continue
        count += list_journeys(state, hero, hand, actions + count)
        if hand >> EXPLORE_POWER & 1 and explore_objection(state, hero) == NO_OBJECTION:
            actions[count] = Action(DO_EXPLORE, hero, 0, NOWHERE, ANYWHERE, 0)
            count += 1
    if hand >> EXPLORE_POWER & 1 and mage_on_ball(state):
        count += list_conjurings(state, actions + count)
    if not state.stolen and hero_off_item(state) == NOBODY:
        actions[count] = plain(DO_STEAL, NOWHERE, 0)
        count += 1
    return count


cdef int list_journeys(const State* state, int hero, int hand, Action* actions) noexcept nogil:
    # The moves, rides and vortexes of one hero that is in the mall.
    cdef int count = 0, direction, distance, cell, place
    for direction in range(4):
        if not hand >> direction & 1:
            continue
        cell, distance = state.heroes[hero], 0
        while wall_objection(state, hero, cell, direction) == NO_OBJECTION:
            cell, distance = state.layout.cells[cell].beside[direction], distance + 1
            if entry_objection(state, hero, cell) != NO_OBJECTION:
                break
            actions[count] = Action(DO_MOVE, hero, direction, cell, ANYWHERE, distance)
            count += 1
    cell = state.layout.cells[state.heroes[hero]].escalator
    if hand >> ESCALATOR_POWER & 1 and cell != NOWHERE:
        if entry_objection(state, hero, cell) == NO_OBJECTION:
            actions[count] = Action(DO_ESCALATOR, hero, 0, cell, ANYWHERE, 0)
            count += 1
    if hand >> VORTEX_POWER & 1:
        for place in range(state.layout.vortex_count):
            cell = state.layout.vortexes[place]
            if state.layout.cells[cell].colour != hero:
                continue
            if vortex_objection(state, hero, cell) == NO_OBJECTION:
                actions[count] = Action(DO_VORTEX, hero, 0, cell, ANYWHERE, 0)
                count += 1
    return count


cdef int list_conjurings(const State* state, Action* actions) noexcept nogil:
    cdef int count = 0, place, side, door
    for place in range(state.layout.count):
        for side in range(4):
            door = door_of(state.layout.laid[place], side)
            if laying_objection(state, door) == NO_OBJECTION:
                actions[count] = plain(DO_EXPLORE_AT, door, 0)
                count += 1
    return count


cdef int list_discards(const State* state, Action* actions) noexcept nogil:
    cdef int count = 0, place
    for place in range(state.layout.count):
        if discard_objection(state, state.layout.laid[place]) == NO_OBJECTION:
            actions[count] = plain(DO_DISCARD, NOWHERE, state.layout.laid[place])
            count += 1
    return count


cdef inline Action plain(int verb, int target, int number) noexcept nogil:
    return Action(verb, 0, 0, target, ANYWHERE, number)
