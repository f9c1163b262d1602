# cython: boundscheck=False, wraparound=False, cdivision=True
"""The checks of checks.pxd, and the list of legal actions. Nothing here changes a position."""

from libc.stdint cimport uint32_t

from matchlog.core.bits cimport lowest_bit, without_lowest
from matchlog.games.magic_maze.codes cimport (
    ALARM_ON, ALL_IN_ONE_MALL, BALL, CUTS_OFF, DECK_EMPTY, DECOYS, DO_DISCARD, DO_ESCALATOR,
    DO_EXPLORE, DO_EXPLORE_AT, DO_MOVE, DO_NEXT, DO_START, DO_STEAL, DO_VORTEX, EXIT, EXPLORE, ITEM,
    MAGE, NO_BALL, NO_DISCARD_DUE, NO_SECOND, NO_VORTEX, NOT_A_VORTEX, NOT_IN_MALL, NOT_ON_EXPLORE,
    NOT_ON_VORTEX, NOT_OPEN, OWN_EXITS, RUNNING, SAME_MALL, SOLO_PILE, START_TILE, TILE_IN_USE,
    TILE_TAKEN, TIMER, TIMER_WATCHED, TWO_MALLS, VORTEX, VORTEXES_OFF, WAITING,
)
from matchlog.games.magic_maze.layout cimport (
    EVERY_HERO, LEADS, LOOK, RIDE, TILE_CELLS, WARP, Cell, all_leads, door_of, holds_together,
    is_open, is_start, mall_of, place_in_order, tile_of,
)
from matchlog.games.magic_maze.state cimport (
    ANYWHERE, ESCALATOR_POWER, EXPLORE_POWER, NOBODY, PURPLE, VORTEX_POWER,
)


cdef int rule_refusal(const State* state, int hero, int cell) noexcept nogil:
    cdef int other
    if state.layout.cells[cell].feature == TIMER and timers_watched(state):
        return TIMER_WATCHED
    if state.rules & NO_GROUPS and not is_start(&state.layout, tile_of(cell)):
        for other in range(HEROES):
            if other != hero and tile_of(state.heroes[other]) == tile_of(cell):
                return TILE_TAKEN
    return NO_REFUSAL


cdef int vortex_refusal(const State* state, int hero, int target) noexcept nogil:
    cdef int refusal = NO_REFUSAL
    if state.rules & NO_VORTEX:
        return VORTEXES_OFF
    if state.stolen:
        return ALARM_ON
    if target == NOWHERE or not is_own(state, hero, target, VORTEX):
        return NOT_A_VORTEX
    if state.rules & TWO_MALLS:
        refusal = crossing_refusal(state, hero, mall_of(&state.layout, target))
    return entry_refusal(state, hero, target) if refusal == NO_REFUSAL else refusal


cdef int crossing_refusal(const State* state, int hero, int mall) noexcept nogil:
    cdef int other, there = 0
    if not is_own(state, hero, state.heroes[hero], VORTEX):
        return NOT_ON_VORTEX
    if mall_of(&state.layout, state.heroes[hero]) == mall:
        return SAME_MALL
    for other in range(HEROES):
        there += mall_of(&state.layout, state.heroes[other]) == mall
    return ALL_IN_ONE_MALL if there == HEROES - 1 else NO_REFUSAL


cdef int explore_refusal(const State* state, int hero) noexcept nogil:
    if not is_own(state, hero, state.heroes[hero], EXPLORE):
        return NOT_ON_EXPLORE
    return laying_refusal(state, state.heroes[hero])


cdef int conjure_refusal(const State* state, int target) noexcept nogil:
    return laying_refusal(state, target) if mage_on_ball(state) else NO_BALL


cdef inline int laying_refusal(const State* state, int door) noexcept nogil:
    if door == NOWHERE or not is_open(&state.layout, door):
        return NOT_OPEN
    return NO_REFUSAL if state.deck.count else DECK_EMPTY


cdef inline bint mage_on_ball(const State* state) noexcept nogil:
    cdef int cell = state.heroes[PURPLE]
    return (
        state.rules & MAGE
        and cell != NOWHERE
        and state.layout.cells[cell].feature == BALL
        and not state.layout.cells[cell].used
    )


cdef int discard_refusal(const State* state, int tile) noexcept nogil:
    if not state.discards_due:
        return NO_DISCARD_DUE
    if place_in_order(&state.layout, tile) == state.layout.count:
        return NOT_IN_MALL
    return removal_refusal(state, tile, 0, state.discards_due - 1)


cdef bint two_can_go(const State* state) noexcept nogil:
    return any_can_go(state, 0, 1)


cdef int removal_refusal(const State* state, int tile, unsigned gone, int more) noexcept nogil:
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
    return NO_SECOND if more and not any_can_go(state, gone, more - 1) else NO_REFUSAL


cdef bint any_can_go(const State* state, unsigned gone, int more) noexcept nogil:
    cdef int place, tile
    for place in range(state.layout.count):
        tile = state.layout.laid[place]
        if not gone & 1u << tile and removal_refusal(state, tile, gone, more) == NO_REFUSAL:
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
    cdef uint32_t leads = 0
    if state.phase != RUNNING:
        actions[0] = plain(DO_START, NOWHERE, 0)
        return state.phase == WAITING
    if state.rules & SOLO_PILE:
        actions[0] = plain(DO_NEXT, NOWHERE, 0)
        count = 1
    if state.discards_due:
        return count + list_discards(state, actions + count)
    for hero in range(HEROES):
        if not state.out >> hero & 1:
            leads |= leads_of(state, hero)
    count += follow(state, leads & leads_for(hand), actions + count)
    if hand >> EXPLORE_POWER & 1 and mage_on_ball(state):
        count += list_conjurings(state, actions + count)
    if not state.stolen and hero_off_item(state) == NOBODY:
        actions[count] = plain(DO_STEAL, NOWHERE, 0)
        count += 1
    return count


cdef int list_journeys(const State* state, int hero, Action* actions) noexcept nogil:
    return follow(state, leads_of(state, hero) & ~lead(hero, LOOK), actions)


cdef inline uint32_t leads_of(const State* state, int hero) noexcept nogil:
    return (state.layout.cells[state.heroes[hero]].leads | state.layout.warps) & all_leads(hero)


cdef inline uint32_t leads_for(int hand) noexcept nogil:
    return EVERY_HERO * <uint32_t>(
        hand & 0b1111
        | (hand >> ESCALATOR_POWER & 1) << RIDE
        | (hand >> VORTEX_POWER & 1) << WARP
        | (hand >> EXPLORE_POWER & 1) << LOOK
    )


cdef int follow(const State* state, uint32_t leads, Action* actions) noexcept nogil:
    # Lists the actions that these leads come to. Each `add_…` returns the list's new end.
    cdef Action* end = actions
    cdef bint barring = rules_bar_cells(state)
    cdef unsigned number
    cdef int hero, kind
    while leads:
        number, leads = lowest_bit(leads), without_lowest(leads)
        hero, kind = number // LEADS, number % LEADS
        if kind < RIDE:
            end = add_moves(state, hero, kind, barring, end)
        elif kind == RIDE:
            end = add_ride(state, hero, end)
        elif kind == WARP:
            end = add_warps(state, hero, end)
        elif explore_refusal(state, hero) == NO_REFUSAL:
            end = add(end, DO_EXPLORE, hero, NOWHERE)
    return end - actions


cdef inline Action* add_moves(
    const State* state, int hero, int direction, bint barring, Action* end
) noexcept nogil:
    cdef int cell = state.layout.cells[state.heroes[hero]].beside[direction], distance = 1
    while not is_occupied(state, cell):
        if barring and rule_refusal(state, hero, cell) != NO_REFUSAL:
            break
        end[0] = Action(DO_MOVE, hero, direction, cell, ANYWHERE, distance)
        end += 1
        if wall_refusal(state, hero, cell, direction) != NO_REFUSAL:
            break
        cell, distance = state.layout.cells[cell].beside[direction], distance + 1
    return end


cdef inline Action* add_ride(const State* state, int hero, Action* end) noexcept nogil:
    cdef int cell = state.layout.cells[state.heroes[hero]].escalator
    if entry_refusal(state, hero, cell) == NO_REFUSAL:
        end = add(end, DO_ESCALATOR, hero, cell)
    return end


cdef inline Action* add_warps(const State* state, int hero, Action* end) noexcept nogil:
    cdef int cell = state.layout.first_vortex[hero]
    while cell != NOWHERE:
        if vortex_refusal(state, hero, cell) == NO_REFUSAL:
            end = add(end, DO_VORTEX, hero, cell)
        cell = state.layout.cells[cell].next_vortex
    return end


cdef inline Action* add(Action* end, int verb, int hero, int target) noexcept nogil:
    end[0] = Action(verb, hero, 0, target, ANYWHERE, 0)
    return end + 1


cdef int list_conjurings(const State* state, Action* actions) noexcept nogil:
    cdef int count = 0, place, side, door
    for place in range(state.layout.count):
        for side in range(4):
            door = door_of(state.layout.laid[place], side)
            if laying_refusal(state, door) == NO_REFUSAL:
                actions[count] = plain(DO_EXPLORE_AT, door, 0)
                count += 1
    return count


cdef int list_discards(const State* state, Action* actions) noexcept nogil:
    cdef int count = 0, place
    for place in range(state.layout.count):
        if discard_refusal(state, state.layout.laid[place]) == NO_REFUSAL:
            actions[count] = plain(DO_DISCARD, NOWHERE, state.layout.laid[place])
            count += 1
    return count


cdef inline Action plain(int verb, int target, int number) noexcept nogil:
    return Action(verb, 0, 0, target, ANYWHERE, number)
