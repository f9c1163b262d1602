"""The project's tiles against their table of contents, and what a user's set may not hold."""

import re
from collections import Counter
from statistics import mean

import pytest

from matchlog.core import InputError
from matchlog.games.magic_maze.tile_faces import CENTRE, ENTRY_AT, GAP, LOCALS, OPENING
from matchlog.games.magic_maze.tileset import built_in_tiles, read_tiles, write_tiles
from tests.libs.games.magic_maze.playing import deal
from tests.libs.games.magic_maze.rates import walls_itself_in

FACES = read_tiles(built_in_tiles())
DECK = [FACES[str(number)] for number in range(2, 25)]
SPECIAL = {
    **{tile: ["Ti"] for tile in ("1a", "1b", "3", "4", "5")},
    "2": ["Xp"],
    "10": ["Xg"],
    "11": ["Xy"],
    "12": ["Xo"],
    "6": ["Iy"],
    "7": ["Io"],
    "8": ["Ig"],
    "9": ["Ip"],
    "15": ["Ba"],
    "20": ["Ba"],
    "16": ["Ca"],
    "17": ["Ba", "Ca"],
    "18": ["Ca"],
    "19": ["Ca"],
}
ORANGE_WALLS = {"13", "14", "15", "16", "19", "21", "24"}

SAMPLE = '''
[[tile]]
id = "7"
escalators = [[[0, 0], [2, 1]]]
plan = """
+--+--+--+--+
|.. Io|##|Vg|
+--+--+--+  +
|##|##|.. ..|
+--+--+  +==+
|Vy .. .. Ep|
+--+  +--+--+
|##|^^|##|##|
+--+--+--+--+
"""
'''


def codes(face, letters):
    return sorted(code for code in face.cells if code[0] in letters)


def test_each_face_has_its_contents():
    assert len(FACES) == 25
    for tile, face in FACES.items():
        assert codes(face, "TIXBC") == SPECIAL.get(tile, []), tile
        assert "".join(face.sides).count(GAP) == 2 * (tile in ORANGE_WALLS), tile
    assert len(codes(FACES["3"], "E")) >= 2
    assert len(codes(FACES["3"], "V")) == 2


@pytest.mark.parametrize(("tile", "vortexes"), [("1a", ["Vg", "Vo", "Vp", "Vy"]), ("1b", [])])
def test_start_tiles(tile, vortexes):
    face = FACES[tile]
    assert codes(face, "E") == ["Eg", "Eo", "Ep", "Ey"]
    assert codes(face, "V") == vortexes
    assert len(face.escalators) == 1
    assert {face.feature(cell) for cell in CENTRE} <= {"corridor", "vortex"}


def test_doors_vortexes_and_escalators_are_evenly_spread():
    doors = [len(codes(face, "E")) for face in DECK]
    assert (min(doors), mean(doors), max(doors)) == (1, 2, 3)
    assert max(len(codes(face, "V")) for face in DECK) == 2
    assert sum(len(face.escalators) for face in DECK) == 8
    for last in (9, 12, 14, 19, 24):
        for letter in "EV":
            colours = Counter(code for face in DECK[: last - 1] for code in codes(face, letter))
            assert len(colours) == 4
            assert max(colours.values()) - min(colours.values()) <= 1, (last, colours)


@pytest.mark.parametrize("face", DECK, ids=lambda face: face.id)
def test_no_cell_needs_the_dwarfs_gap(face):
    reached = [ENTRY_AT]
    for cell in reached:
        ways = [face.beside(cell, way) for way in range(4) if face.side(cell, way) == OPENING]
        reached += {*ways, face.far_end(cell)} - {None, *reached}
    assert set(reached) == {cell for cell in LOCALS if face.feature(cell) != "shop"}


def test_no_two_faces_have_the_same_walls():
    assert len({face.sides for face in FACES.values()}) == len(FACES)


@pytest.mark.parametrize("scenario", range(1, 8))
def test_deals_seldom_wall_themselves_in(scenario):
    assert sum(walls_itself_in(scenario, seed) for seed in range(200)) <= 2


def test_a_set_is_written_as_it_is_read():
    assert read_tiles(write_tiles(FACES.values())) == FACES


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SAMPLE.replace("\n", "  \r\n"),
        SAMPLE.upper(),
        SAMPLE.lower(),
        SAMPLE.replace("\n", "\n    "),
        SAMPLE.replace('"7"', "7"),
    ],
)
def test_a_set_reads_the_same_however_it_is_saved(text):
    assert read_tiles(text) == read_tiles(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Vg", "Vq", "tile 7, cell 3,0: unknown code 'Vq'"),
        ("Vg", "Eg", "tile 7, cell 3,0: an explore space must be a door cell"),
        ("Vg", "^^", "tile 7, cell 3,0: the entry belongs at 1,3"),
        ("^^", "..", "tile 7, cell 1,3: it must be the entry"),
        ('"7"', '"1a"', "tile 1a, cell 1,1: a hero starts here"),
        ("escalators", "#", "tile 7, cell 0,0: it cannot be reached from the entry"),
        ("Ep", "Ti", "tile 7, cell 3,2: this timer has 2 ways in"),
        ("[0, 0]", "[1, 0]", "tile 7, cell 1,0: this item has 2 ways in"),
        ("[2, 1]", "[2, 0]", "tile 7, cell 2,0: an escalator ends in a shop"),
        ("[2, 1]", "[4, 1]", "tile 7, cell 4,1: an escalator ends outside the tile"),
        ("[2, 1]", "[0, 0]", "tile 7, cell 0,0: two escalator ends share it"),
        ("[2, 1]", "[2]", "tile 7: key escalators[0][1]"),
        ("Ep|", "Ep:", "tile 7, cell 3,2: the frame must be drawn closed on its east side"),
        ("+==+", "+=-+", "tile 7, cell 3,1: its south side is '=-'"),
        ("Io|", "Io!", "tile 7, cell 1,0: its east side is '!'"),
        ("+==+", "-==+", "tile 7: line 5 of its plan needs a +"),
        ("Vy ..", "Vy..", "tile 7: line 6 of its plan has 12 characters"),
        ("|##|^^|##|##|\n", "", "tile 7: its plan has 8 lines, not 9"),
        ("plan", "plam", "tile 7: unknown key 'plam'; did you mean plan?"),
        ('"7"', '"25"', "[[tile]] number 1: its id must be 1a, 1b or 2 to 24"),
        ("[[tile]]", SAMPLE + "[[tile]]", "tile 7: the set has it twice"),
        ("[[tile]]", "[[tile]", "not valid TOML"),
    ],
)
def test_an_error_names_the_tile_the_cell_and_the_reason(old, new, message):
    with pytest.raises(InputError, match=re.escape(f"option tiles: {message}")):
        deal(tiles=SAMPLE.replace(old, new))


def test_a_set_must_have_the_tiles_that_the_match_needs():
    with pytest.raises(InputError, match="the set lacks: 1a, 2, 3, 4, 5, 6, 8, 9"):
        deal(tiles=SAMPLE)
