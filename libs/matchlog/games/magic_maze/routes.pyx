# cython: boundscheck=False, wraparound=False, cdivision=True
"""Path-finding for the planner. Distances are counted in actions, not in cells.

A `DistanceMap` holds one hero's distance from every cell to some goals, ignoring the other heroes.
`Router.route` then searches the positions of all four heroes with A*, using that map as its guide,
so that a hero who is in the way steps aside. Each step along a shortest route leaves a shorter one,
so bots that share nothing but the view still work towards the same goal.
"""

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from matchlog.core.compiled cimport within
from matchlog.games.magic_maze.checks cimport list_journeys, wall_refusal
from matchlog.games.magic_maze.codes cimport (
    EXIT, EXPLORE, NO_GROUPS, NO_REFUSAL, NO_VORTEX, TIMER, TWO_MALLS, VORTEX,
)
from matchlog.games.magic_maze.engine cimport Engine, laid_cell, python_action, python_spot
from matchlog.games.magic_maze.layout cimport (
    CELLS, NOWHERE, TILE_CELLS, Cell, Layout, is_open, is_start, mall_of, tile_of,
)
from matchlog.games.magic_maze.state cimport HEROES, MAX_ACTIONS, Action, State

cdef enum:
    FAR = 255          # no way at all
    MAX_NODES = 20000  # a search that needs more gives up, so a bot's thinking is bounded
    SLOT_BITS = 16
    NO_NODE = 0

UNREACHABLE = FAR

cdef struct Node:
    int16_t heroes[HEROES]
    Action first      # the first action of the best known way here
    uint16_t slot     # its place in the hash table
    uint16_t queued   # the next node that has the same estimate
    uint8_t cost


cdef class DistanceMap:
    cdef readonly int hero
    cdef uint8_t distance[CELLS]
    cdef uint8_t is_goal[CELLS]


cdef class Router:
    cdef Engine engine
    cdef Node nodes[MAX_NODES]       # from 1 up
    cdef int node_count
    cdef uint16_t slots[1 << SLOT_BITS]
    cdef uint16_t queues[FAR]        # for each estimate, the latest node to expand

    def load(self, Engine engine not None):
        self.engine = engine

    def find(self, int feature, colour=None):
        cdef const Layout* layout = self.layout()
        cdef int place, cell, wanted = -1 if colour is None else colour
        spots = []
        for place in range(layout.count * TILE_CELLS):
            cell = layout.laid[place // TILE_CELLS] * TILE_CELLS + place % TILE_CELLS
            if layout.cells[cell].feature != feature or layout.cells[cell].used:
                continue
            if wanted in (-1, layout.cells[cell].colour):
                if feature != EXPLORE or is_open(layout, cell):
                    spots.append(python_spot(layout, cell))
        return spots

    def distance_map(self, hero, goals, bint on_foot=False, shunned=()):
        cdef const Layout* layout = self.layout()
        cdef DistanceMap guide = DistanceMap()
        cdef unsigned closed = closed_tiles(&self.engine.state)
        cdef uint8_t penalties[CELLS]
        cdef int cell
        guide.hero = within(hero, 0, HEROES - 1)
        for spot in shunned:
            closed |= 1u << tile_of(laid_cell(layout, spot))
        memset(penalties, FAR, CELLS)
        for spot, penalty in goals.items():
            penalties[laid_cell(layout, spot)] = within(penalty, 0, FAR - 1)
        memcpy(guide.distance, penalties, CELLS)
        flood(&self.engine.state, guide.hero, guide.distance, on_foot, closed)
        for cell in range(CELLS):
            guide.is_goal[cell] = penalties[cell] == guide.distance[cell] != FAR
        return guide

    def distance(self, DistanceMap guide not None, spot=None):
        cdef const Layout* layout = self.layout()
        cdef int cell = self.engine.state.heroes[guide.hero]
        if spot is not None:
            cell = laid_cell(layout, spot)
        return FAR if cell == NOWHERE else guide.distance[cell]

    def route(self, DistanceMap guide not None, limit=FAR, after=None):
        cdef int bound = min(within(limit, -1, FAR), FAR - 1), found
        cdef const Layout* layout = self.layout()
        cdef State* state = &self.engine.state
        cdef int16_t heroes[HEROES]
        if state.out >> guide.hero & 1:
            return None
        memcpy(heroes, state.heroes, sizeof(heroes))
        if after is not None:
            state.heroes[within(after[0], 0, HEROES - 1)] = laid_cell(layout, after[1])
        found = self.search(state, guide, bound)
        memcpy(state.heroes, heroes, sizeof(heroes))
        if found == NO_NODE:
            return None
        cdef Node* goal = &self.nodes[found]
        cost = goal.cost + guide.distance[goal.heroes[guide.hero]]
        if goal.cost == 0:
            return cost, None, None
        return cost, python_action(layout, &goal.first), python_spot(layout, goal.first.target)

    cdef const Layout* layout(self) except NULL:
        if self.engine is None:
            raise ValueError("load a position first")
        return &self.engine.state.layout

    cdef int search(self, State* state, DistanceMap guide, int bound) noexcept:
        # Returns the node at the end of a shortest route. It leaves `state.heroes` anywhere.
        cdef Action nothing
        cdef int estimate, index
        for index in range(1, self.node_count + 1):
            self.slots[self.nodes[index].slot] = NO_NODE
        memset(self.queues, NO_NODE, sizeof(self.queues))
        memset(&nothing, 0, sizeof(nothing))
        self.node_count = 0
        self.reach(state.heroes, 0, &nothing, guide, bound)
        for estimate in range(bound + 1):
            while self.queues[estimate] != NO_NODE:
                index = self.queues[estimate]
                self.queues[estimate] = self.nodes[index].queued
                if self.slots[self.nodes[index].slot] != index:
                    continue  # a shorter way to the same cells was found since
                if guide.is_goal[self.nodes[index].heroes[guide.hero]]:
                    return index
                if self.node_count >= MAX_NODES - HEROES * MAX_ACTIONS:
                    return NO_NODE
                self.expand(state, &self.nodes[index], guide, bound)
        return NO_NODE

    cdef void expand(self, State* state, const Node* node, DistanceMap guide, int bound) noexcept:
        cdef Action actions[MAX_ACTIONS]
        cdef const Action* action
        cdef int hero, place, count
        memcpy(state.heroes, node.heroes, sizeof(node.heroes))
        cdef int movers = crowd_around(state, guide.hero)
        for hero in range(HEROES):
            if not movers >> hero & 1:
                continue
            count = list_journeys(state, hero, actions)
            for place in range(count):
                action = &actions[place]
                if is_trap(state, action.target):
                    if hero != guide.hero or not guide.is_goal[action.target]:
                        continue
                state.heroes[hero] = action.target
                self.reach(
                    state.heroes, node.cost + 1, &node.first if node.cost else action, guide, bound
                )
            state.heroes[hero] = node.heroes[hero]

    cdef void reach(
        self, const int16_t* heroes, int cost, const Action* first, DistanceMap guide, int bound
    ) noexcept:
        cdef int estimate = cost + guide.distance[heroes[guide.hero]]
        if estimate > bound:
            return
        cdef uint64_t key = key_of(heroes)
        cdef uint16_t slot = key * 0x9E3779B97F4A7C15ULL >> 64 - SLOT_BITS
        while self.slots[slot] != NO_NODE and key_of(self.nodes[self.slots[slot]].heroes) != key:
            slot += 1
        if self.slots[slot] != NO_NODE and self.nodes[self.slots[slot]].cost <= cost:
            return
        self.node_count += 1
        cdef Node* node = &self.nodes[self.node_count]
        memcpy(node.heroes, heroes, sizeof(node.heroes))
        node.first, node.cost, node.slot, node.queued = first[0], cost, slot, self.queues[estimate]
        self.slots[slot] = self.queues[estimate] = self.node_count


cdef inline uint64_t key_of(const int16_t* heroes) noexcept nogil:
    cdef uint64_t key = 0
    cdef int hero
    for hero in range(HEROES):
        key = key << 16 | <uint16_t>heroes[hero]
    return key


cdef inline bint is_trap(const State* state, int cell) noexcept nogil:
    # Entering such a cell flips the sand or leaves the mall, so no hero may step aside onto it.
    cdef const Cell* floor = &state.layout.cells[cell]
    return floor.feature == TIMER and not floor.used or floor.feature == EXIT and state.stolen


cdef int crowd_around(const State* state, int leader) noexcept nogil:
    # The heroes that may move for the leader's sake. Leaving out those who are far from it keeps
    # the search small; they join in when it comes near.
    cdef int crowd = 1 << leader, hero, other
    cdef const Cell* floor
    for _ in range(HEROES - 1):
        for hero in range(HEROES):
            if (crowd | state.out) >> hero & 1:
                continue
            floor = &state.layout.cells[state.heroes[hero]]
            if floor.feature == VORTEX and floor.colour == leader and not state.stolen:
                crowd |= 1 << hero
            for other in range(HEROES):
                if crowd >> other & 1 and are_near(state, state.heroes[hero], state.heroes[other]):
                    crowd |= 1 << hero
    return crowd


cdef inline bint are_near(const State* state, int cell, int other) noexcept nogil:
    cdef int side
    for side in range(4):
        if state.layout.tiles[tile_of(cell)].beyond[side] == tile_of(other):
            return True
    return tile_of(cell) == tile_of(other)


cdef unsigned closed_tiles(const State* state) noexcept nogil:
    # A bit for each tile that a hero who has left blocks for good.
    cdef unsigned closed = 0
    cdef int hero, tile
    for hero in range(HEROES):
        if state.rules & NO_GROUPS and state.out >> hero & 1 and state.heroes[hero] != NOWHERE:
            tile = tile_of(state.heroes[hero])
            closed |= <unsigned>(not is_start(&state.layout, tile)) << tile
    return closed


cdef void flood(
    const State* state, int hero, uint8_t* distance, bint on_foot, unsigned closed
) noexcept nogil:
    # Spreads distances outwards from the goals. Moves and rides can be walked backwards.
    cdef const Layout* layout = &state.layout
    cdef bint warps = not (on_foot or state.stolen or state.rules & NO_VORTEX)
    cdef int level = 0, highest = 0, place, cell, direction, beyond
    for cell in range(CELLS):
        if closed >> tile_of(cell) & 1:
            distance[cell] = FAR
        elif distance[cell] != FAR:
            highest = max(highest, distance[cell])
    while level <= highest and level < FAR - 1:
        for place in range(layout.count * TILE_CELLS):
            cell = layout.laid[place // TILE_CELLS] * TILE_CELLS + place % TILE_CELLS
            if distance[cell] != level:
                continue
            highest = max(highest, level + 1)
            for direction in range(4):
                beyond = cell
                while wall_refusal(state, hero, beyond, direction) == NO_REFUSAL:
                    beyond = layout.cells[beyond].beside[direction]
                    if closed >> tile_of(beyond) & 1:
                        break
                    lower(distance, beyond, level + 1)
            if layout.cells[cell].escalator != NOWHERE:
                lower(distance, layout.cells[cell].escalator, level + 1)
            if warps and layout.cells[cell].feature == VORTEX and layout.cells[cell].colour == hero:
                flood_into_vortex(state, cell, distance)
        level += 1


cdef void flood_into_vortex(const State* state, int vortex, uint8_t* distance) noexcept nogil:
    cdef const Layout* layout = &state.layout
    cdef int cell, further = distance[vortex] + 1
    if not state.rules & TWO_MALLS:
        for cell in range(CELLS):
            lower(distance, cell, further)
        return
    cell = layout.first_vortex[layout.cells[vortex].colour]
    while cell != NOWHERE:
        if mall_of(layout, cell) != mall_of(layout, vortex):
            lower(distance, cell, further)
        cell = layout.cells[cell].next_vortex


cdef inline void lower(uint8_t* distance, int cell, int to) noexcept nogil:
    distance[cell] = min(distance[cell], to)
