# The tiles as they lie. A face is laid at most once, so a cell's number is its tile's number times
# 16, plus its place on the turned tile, row by row.

from libc.stdint cimport int8_t, int16_t, uint8_t, uint32_t

from matchlog.games.magic_maze.codes cimport ENTRY, EXPLORE

cdef enum:
    TILES = 25
    TILE_CELLS = 16
    CELLS = TILES * TILE_CELLS
    COLOURS = 4
    NOWHERE = -1  # no cell, and no tile

# A lead is a candidate action from a cell: the tiles allow it, but the other checks may refuse it.
# A set of leads is a bit mask with a byte for each hero, in the order of the legal actions.
cdef enum:  # after the four directions
    RIDE = 4
    WARP = 5
    LOOK = 6  # explore
    LEADS = 8
    EVERY_HERO = 0x01010101  # times one hero's leads, it gives the same to all four

cdef struct FaceCell:     # a cell as it is printed
    uint8_t feature
    uint8_t colour
    uint8_t ways          # a bit for each direction that leads to another cell of the face
    uint8_t gaps          # those of the ways that pass an orange wall
    int8_t escalator      # the place of its far end, or NOWHERE

cdef struct Cell:         # a cell as it lies
    uint32_t leads        # all but WARP, which no cell decides
    int16_t beside[4]     # the next cell in each direction, through doors too, or NOWHERE
    int16_t escalator
    int16_t next_vortex   # on a vortex: the next of its colour in the order laid, or NOWHERE
    uint8_t feature
    uint8_t colour
    uint8_t used          # a flipped timer, a spent ball or a destroyed camera

cdef struct Spot:
    int x
    int y
    int mall

cdef struct Tile:
    Spot corner           # the top left cell
    int turn              # quarters, clockwise
    int8_t beyond[4]      # the tile on each side, joined or not, or NOWHERE

cdef struct Layout:
    FaceCell faces[TILES][TILE_CELLS]
    Cell cells[CELLS]     # meaningful only on laid tiles
    Tile tiles[TILES]
    uint8_t laid[TILES]   # tile numbers in the order laid
    int count
    int starts            # how many of the first are start tiles
    int16_t first_vortex[COLOURS]  # or NOWHERE
    uint32_t warps        # WARP, for each hero with a vortex of its colour
    uint32_t squeezes     # the leads that no orange wall stops; set it before laying a tile
    int cameras           # how many are laid and working

cdef void lay_tile(Layout* layout, int tile, Spot corner, int turn) noexcept nogil
cdef void lay_beyond(Layout* layout, int tile, int door) noexcept nogil
cdef void remove_tile(Layout* layout, int tile) noexcept nogil
cdef void use_up(Layout* layout, int cell) noexcept nogil
cdef int place_in_order(const Layout* layout, int tile) noexcept nogil
cdef int cell_at(const Layout* layout, Spot spot) noexcept nogil
cdef bint holds_together(const Layout* layout, unsigned without) noexcept nogil


cdef inline uint32_t lead(int hero, int kind) noexcept nogil:
    return 1u << hero * LEADS + kind


cdef inline uint32_t all_leads(int hero) noexcept nogil:
    return 0xFFu << hero * LEADS


cdef inline int tile_of(int cell) noexcept nogil:
    return cell >> 4


cdef inline int mall_of(const Layout* layout, int cell) noexcept nogil:
    return layout.tiles[tile_of(cell)].corner.mall


cdef inline Spot spot_of(const Layout* layout, int cell) noexcept nogil:
    cdef Spot spot = layout.tiles[tile_of(cell)].corner
    spot.x += cell & 3
    spot.y += cell >> 2 & 3
    return spot


cdef inline bint is_start(const Layout* layout, int tile) noexcept nogil:
    return tile == layout.laid[0] or tile == layout.laid[layout.starts - 1]


cdef inline int door_of(int tile, int side) noexcept nogil:
    return tile * TILE_CELLS + (2 if side == 0 else 11 if side == 1 else 13 if side == 2 else 4)


cdef inline int side_of(int door) noexcept nogil:
    cdef int place = door & 15
    return 0 if place == 2 else 1 if place == 11 else 2 if place == 13 else 3


cdef inline bint is_door(const Layout* layout, int cell) noexcept nogil:
    return layout.cells[cell].feature == EXPLORE or layout.cells[cell].feature == ENTRY


cdef inline bint is_open(const Layout* layout, int cell) noexcept nogil:
    return (
        layout.cells[cell].feature == EXPLORE
        and layout.tiles[tile_of(cell)].beyond[side_of(cell)] == NOWHERE
    )
